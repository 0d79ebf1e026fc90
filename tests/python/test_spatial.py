"""The Spatial plugin gives the answers of SciPy's cKDTree, as arrays."""

import numpy as np
import pytest
import worldbit as wb
from scipy.spatial import cKDTree


@wb.component
class Place:
    x: float = 0
    y: float = 0
    z: float = 0


@wb.tag
class Hunter: ...


@pytest.fixture(params=[(2, None), (3, None), (2, 40), (3, 40)], ids=str)
def scene(request):
    """Half of the points are spread out, and half are in tight clusters. Every tenth hunts."""
    dimensions, period = request.param
    rng = np.random.default_rng(1)
    points = rng.random((3000, 3)) * 40
    points[:1500] = (points[rng.integers(1500, 1510, 1500)] + rng.normal(0, 0.3, (1500, 3))) % 40
    app = wb.App(Place, Hunter)
    ids = app.world.spawn_many(len(points), {Place: points})
    app.world.add_many(ids[::10], Hunter)
    spatial = app.resource(wb.Spatial)
    options = {"field": "x, y" if dimensions == 2 else "", "wrap": period and [period] * dimensions}
    spatial.add_index("all", Place, **options)
    spatial.add_index("hunters", Place, with_=Hunter, **options)
    yield spatial, ids, cKDTree(points[:, :dimensions], boxsize=period), rng.random((500, dimensions)) * 60 - 10
    app.close()


def test_pairs(scene):
    spatial, ids, tree, _ = scene
    first, second = spatial.pairs("all", 0.5)
    assert np.array_equal(np.stack([first, second], 1), ids[sorted(tree.query_pairs(0.5))])
    around = tree.query_ball_point(tree.data[::10], 0.5, return_sorted=True)
    hunts = [(10 * i, j) for i, row in enumerate(around) for j in row if j != 10 * i]
    assert np.array_equal(np.stack(spatial.pairs("hunters", 0.5, "all"), 1), ids[hunts])


def test_radius(scene):
    spatial, ids, tree, probes = scene
    found, offsets = spatial.radius_many("all", probes, 3)
    expected = tree.query_ball_point(probes, 3, return_sorted=True)
    assert [each.tolist() for each in np.split(spatial.rows("all", found), offsets[1:-1])] == list(expected)
    assert np.array_equal(spatial.radius("all", tree.data[0], 3), ids[sorted(tree.query_ball_point(tree.data[0], 3))])


@pytest.mark.parametrize("count", [1, 5, 100])
def test_nearest(scene, count):
    spatial, ids, tree, probes = scene
    found, distances = spatial.nearest_many("all", probes, count, max_distance=9)
    expected_distances, expected = tree.query(probes, range(1, count + 1), distance_upper_bound=9)
    assert np.array_equal(found, np.append(ids, np.uint64(0))[expected])
    assert np.allclose(distances, expected_distances)
    found, _ = spatial.neighbors("hunters", count, other="all")
    assert np.array_equal(spatial.rows("all", found), tree.query(tree.data[::10], range(2, count + 2))[1])


def test_rows_of_the_wrong_length_are_refused(scene):
    spatial, _, tree, _ = scene
    with pytest.raises(wb.Error, match=f"{5 - tree.m} numbers in a row"):
        spatial.nearest_many("all", np.zeros((6, 5 - tree.m)))
