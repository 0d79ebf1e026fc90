"""The Transform plugin's poses agree with SciPy's rotations, and its bulk forms take arrays."""

import numpy as np
import worldbit as wb
from scipy.spatial.transform import Rotation


def test_a_chain_of_poses_agrees_with_scipy():
    rng = np.random.default_rng(1)
    app = wb.App()
    transform = app.resource(wb.Transform)
    turns, steps = Rotation.from_quat(rng.normal(size=(6, 4))), rng.normal(size=(6, 3))
    ids = app.world.spawn_many(6, {wb.LocalTransform: {"position": steps, "rotation": turns.as_quat()}})
    app.world.link_many(ids[1:], wb.ChildOf, ids[:-1])
    turn, places = Rotation.identity(), [np.zeros(3)]
    for i in range(6):
        places.append(places[-1] + turn.apply(steps[i]))
        turn = turn * turns[i]
    assert np.allclose(transform.position_many(ids), places[1:], atol=1e-5)
    assert Rotation.from_quat(transform.rotation(ids[-1])).approx_equal(turn, atol=1e-5)

    transform.set_position_many(ids[::-1], steps)
    assert np.allclose(transform.position_many(ids[::-1]), steps, atol=1e-5)
    transform.set_rotation(ids[-1], *turns[0].as_quat())
    assert np.allclose(transform.to_world(ids[-1], 1, 2, 3), steps[0] + turns[0].apply([1, 2, 3]), atol=1e-5)
