"""The classes of the standard plugins, beside a user's own of the same names."""

import enum
import pickle
import subprocess
import sys

import pytest
import worldbit as wb


@wb.component
class Transform:
    x: float = 0


@wb.resource
class Input:
    jump: bool = False


class Timers:
    """A live object."""


@wb.tag
class Tween:
    pass


def test_own_types_do_not_meet_the_plugins():
    seen = []

    def system(
        mine: "wb.Res[Input]", timers: "wb.Res[Timers]", theirs: wb.Res[wb.Transform], rows: "wb.Query[Transform]"
    ):
        seen.extend((mine.jump, timers, theirs.position(entity), *rows))

    with wb.App() as app:
        assert isinstance(app.resource("Input"), wb.Input)
        assert isinstance(app.resource("Transform"), wb.Transform)
        app.register_all(Transform, Input, Tween)
        app.insert_resource(Input(jump=True))
        app.insert_resource(timers := Timers())
        entity = app.world.spawn(Transform(1), Tween, wb.LocalTransform(position=(1, 2, 3)))
        app.add_system(wb.Last, system)
        app.update(0)
        assert seen == [True, timers, (1, 2, 3), (Transform(1),)]
        assert app.resource("Input").jump
        assert isinstance(app.resource("wb.Input"), wb.Input)
        assert app.resource("Transform").position(entity) == (1, 2, 3)
        assert app.world.get(entity, "Transform") == Transform(1)


def test_a_class_that_is_not_registered_is_not_taken_for_a_plugins():
    @wb.component
    class LocalTransform:
        position: tuple[wb.f32, wb.f32, wb.f32]

    with wb.App() as app:
        for use in (lambda: app.resource(Input), lambda: app.world.spawn(LocalTransform())):
            with pytest.raises(wb.UnknownTypeError, match=r"^\w+ is not registered"):
                use()
        assert not app.resource_inserted(Timers)


def test_the_hooks_of_an_own_type_are_installed():
    added = []

    @wb.component(on_add=added.append)
    class Transform:
        x: float = 0

    with wb.App(Transform) as app:
        app.world.spawn(Transform())
        assert len(added) == 1


def test_a_plugins_resource_cannot_be_exchanged_under_it():
    with wb.App() as app:
        for change in (
            lambda: app.insert_resource(object(), "Transform"),
            lambda: app.insert_resource(wb.Transform()),
            lambda: app.remove_resource(wb.Transform),
            lambda: app.define_resource(wb.Transform),
        ):
            with pytest.raises(wb.StateError, match="belongs to the plugin 'Transform'"):
                change()
        app.resource(wb.Transform).update()


@pytest.mark.parametrize(
    ("args", "keywords", "words"),
    [
        ((), {}, "missing a required argument: 'control'"),
        (("a", "b"), {}, "too many positional"),
        (("a",), {"control": "b"}, "multiple values"),
        (("a",), {"key": "b"}, "unexpected keyword argument 'key'"),
    ],
)
def test_a_call_that_does_not_fit_is_explained(args, keywords, words):
    with wb.App() as app, pytest.raises(wb.ArgumentTypeError, match=f"Input.down: .*{words}"):
        app.resource(wb.Input).down(*args, **keywords)


def test_a_missing_plugin_and_a_resource_of_no_app_are_explained():
    with wb.App(standard_plugins=False) as app, pytest.raises(wb.UnknownTypeError, match="add or load the plugin"):
        app.resource(wb.Transform)
    with pytest.raises(wb.StateError, match=r"app\.resource\(Transform\)"):
        wb.Transform().update()


def test_a_plain_world_takes_the_classes_and_a_snapshot_gives_them():
    with wb.App() as app:
        entity = app.world.spawn(wb.LocalTransform(scale=(2, 2, 2)))
        saved = app.world.save()
        with wb.World(wb.LocalTransform) as world:
            assert world.describe_type(wb.LocalTransform).flags == app.world.describe_type("LocalTransform").flags
        for world in (wb.World.open(saved), pickle.loads(pickle.dumps(app.world))):
            assert world.get(entity, "LocalTransform") == wb.LocalTransform(scale=(2, 2, 2))


def test_no_generated_name_is_hidden_by_another():
    names = wb.plugins.__all__
    assert len({*names, *wb.__all__}) == len(names) + len(wb.__all__)
    assert set(names) <= set(dir(wb))


def test_the_import_leaves_the_classes_for_later():
    probe = "import sys, worldbit as wb; wb.App().update(0); print('worldbit.plugins' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "False\n"


def test_an_enum_goes_by_name_in_a_field():
    class Mood(enum.IntEnum):
        VERY_CALM = 3

    @wb.component
    class Temper:
        mood: Mood

    with wb.World(Temper) as world:
        entity = world.spawn(Temper("very_calm"))
        assert world.get(entity, Temper).mood is Mood.VERY_CALM
        with pytest.raises(
            wb.RangeError, match=r"Temper\.mood: Mood has no value 'verycool': did you mean 'very_calm'"
        ):
            world.mut(entity, Temper).mood = "verycool"
