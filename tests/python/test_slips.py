"""What newcomers write by guess or by mistake: it works, or the error says what to write."""

import io
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import worldbit as wb
from game import Enemy, Health, Name, Position, Velocity


@wb.struct
class Corner:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component
class Box:
    size: tuple[int, int] = (0, 0)
    centre: Corner
    ends: tuple[Corner, Corner]


@wb.resource
class Score:
    value: int = 0


def test_what_columns_gives_can_be_written_back():
    world = wb.World(Box, Name)
    box = Box((1, 2), Corner(3, 4), (Corner(5, 6), Corner(7, 8)))
    world.spawn(box, Name("first"))
    table = world.query(Box, Name).columns()
    (twin,) = world.spawn_many(1, {Box: table, Name: table})
    assert (world.get(twin, Box), world.get(twin, Name)) == (box, Name("first"))


def test_a_series_and_a_frame_without_names_are_arrays(world):
    ids = world.spawn_many(2, {Position: pd.DataFrame([[1, 2], [3, 4]]), Name: pd.Series(["a", "b"])})
    world.set_many(ids, Health, pd.Series([5, 6], index=[9, 3]))
    assert [world.get(ids[1], each) for each in (Position, Name, Health)] == [Position(3, 4), Name("b"), Health(6)]


@pytest.mark.parametrize("mask", [False, [True, False], np.array([True, False])])
def test_a_mask_for_a_tag_is_refused_rather_than_ignored(world, mask):
    with pytest.raises(wb.ArgumentTypeError, match="Enemy has no value"):
        world.spawn_many(2, {Enemy: mask})
    assert len(world) == 0


def test_a_value_in_place_of_its_class_is_not_dropped():
    with pytest.raises(wb.ArgumentTypeError, match="give the class Score"):
        wb.App(Score(3))


def test_fields_without_annotations_do_not_make_a_tag():
    with pytest.raises(wb.DefinitionError, match=r"`speed: float = 1\.5`"):

        @wb.component
        class Motor:
            speed = 1.5


def test_an_entity_in_place_of_a_type(world):
    first, second = world.spawn_many(2, Velocity)
    with pytest.raises(wb.UnknownTypeError, match="order of the arguments"):
        world.link(first, second, wb.ChildOf)


def test_a_text_stream(world):
    for call in (world.save, world.load):
        with pytest.raises(wb.ArgumentTypeError, match="'rb' or 'wb'"):
            call(io.StringIO())


def test_errors_of_an_app_speak_of_the_app(app):
    with pytest.raises(wb.UnknownTypeError, match=r"Score is not registered in this app: give it to wb\.App"):
        app.resource(Score)
    with pytest.raises(wb.MissingError, match="no option 'mode'"):
        app.url.options["mode"]
    with pytest.raises(wb.ArgumentTypeError, match="name first"):
        app.add_level(Path("arena.wb"))
    with pytest.raises(wb.ArgumentTypeError, match="seconds"):
        app.update(np.zeros(2))


def test_what_was_kept_past_a_travel_says_so(app):
    world, query = app.world, app.world.query(Position)
    app.add_level("arena")
    app.travel("arena")
    app.step()
    with pytest.raises(wb.HandleError, match=r"ask app\.world again"):
        world.spawn()
    with pytest.raises(wb.HandleError, match=r"the query is closed.*travel"):
        query.count()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_ctrl_c_ends_a_long_run_of_native_systems(app):
    app.step(130)
    assert app.resource(wb.Time).step == 130
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            app.step(50_000_000)
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert app.resource(wb.Time).step < 50_000_000


def test_a_component_may_be_called_transform():
    @wb.component
    class Transform:
        x: wb.f32 = 0

    with wb.App(Transform) as app:
        entity = app.world.spawn(Transform(1), "LocalTransform")
        app.step()
        assert app.world.get(entity, Transform).x == 1
        assert app.resource("Transform").position(entity) == (0, 0, 0)


@pytest.mark.parametrize("name", [5, True, 1.5, b"arena", Path("arena")])
def test_a_name_that_is_no_str(app, name):
    app.add_level("arena")
    calls = (app.remove_level, app.add_schedule, app.run_schedule, app.add_system_set, app.systems)
    for call in (
        *calls,
        lambda given: app.add_system(wb.Update, lambda: None, name=given),
        lambda given: app.travel("arena", transition=given),
        lambda given: wb.App(default_level=given),
    ):
        with pytest.raises(wb.ArgumentTypeError, match="expected a str"):
            call(name)


def test_an_array_is_no_count_app_world_or_resource(app):
    with wb.Engine() as engine:
        for call in (app.world.spawn_many, app.world.random, app.step, app.resource, engine.app_of, engine.remove):
            with pytest.raises(wb.ArgumentTypeError, match="array"):
                call(np.zeros(2))
