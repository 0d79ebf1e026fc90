"""The standard plugins Timers and Tween, through their wrappers."""

import numpy as np
import pytest
import worldbit as wb


@wb.component
class Glow:
    level: wb.f32 = 0
    pulse: wb.Entity = 0


@wb.event
class Ring: ...


def test_a_saved_game_goes_on_in_an_app_whose_types_have_other_ids():
    app, other = wb.App(Glow, Ring), wb.App(Ring, Glow)
    lamp = app.world.spawn(Glow())
    app.resource(wb.Tween).to(lamp, Glow, "level", 8, 4, event=Ring)
    timer = app.resource(wb.Timers).interval(1.5, entity=lamp, event=Ring)
    app.update(1)
    other.world.load(app.world.save())
    rings = []
    other.world.observe(Ring, callback=lambda event: rings.append(event.entity))
    other.update(3)
    assert other.world.get(lamp, Glow).level == 8
    assert rings == [lamp] * 3
    assert other.resource(wb.Timers).remaining(timer) == 0.5


def test_many_tweens_start_from_arrays():
    app = wb.App(Glow)
    lamps = app.world.spawn_many(4, {Glow: Glow()})
    tweens = app.resource(wb.Tween).to_many(lamps, Glow, "level", np.arange(4.0) * 8, 2, easing=wb.Easing.IN_QUAD)
    app.update(1)
    assert len(tweens) == 4
    assert list(app.world.get_many(lamps, Glow).level) == [0, 2, 4, 6]


def test_an_id_in_an_entity_field_names_the_copys_own_tween():
    app = wb.App(Glow)
    tween = app.resource(wb.Tween)
    lamp = app.world.spawn(Glow())
    app.world.mut(lamp, Glow).pulse = tween.to(lamp, Glow, "level", 4, 4)
    copy = app.world.load(app.world.save(), as_new=True).ids[lamp]
    tween.cancel(app.world.get(copy, Glow).pulse)
    app.update(1)
    assert [app.world.get(one, Glow).level for one in (lamp, copy)] == [1, 0]


def test_bad_arguments_are_named():
    app = wb.App(Glow)
    lamp = app.world.spawn(Glow())
    with pytest.raises(wb.Error, match="no field 'hue'"):
        app.resource(wb.Tween).to(lamp, Glow, "hue", 1, 1)
    with pytest.raises(wb.Error, match="`duration` is -1"):
        app.resource(wb.Timers).delay(-1)
