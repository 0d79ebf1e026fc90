"""Declaring, registering and reflecting types."""

import copy
import dataclasses
import enum
import pickle
import typing

import game
import numpy as np
import pytest
import worldbit as wb
from game import Damaged, Enemy, Health, Inventory, Item, Name, Position, Rarity, Route, Velocity


def test_a_component_is_a_dataclass():
    assert Position(1, y=2) == Position(x=1, y=2)
    assert repr(Position(1, 2)) == "Position(x=1, y=2)"
    assert dataclasses.asdict(Health()) == {"points": 100}


def test_fields_without_a_default_start_at_zero_and_are_not_shared():
    first, second = Inventory(), Inventory()
    first.items.append(Item())
    assert second == Inventory([], Item(), [], [0, 0, 0], 0, False)


def test_a_world_is_made_step_by_step():
    world = wb.World.create(seed=4)
    assert world.state is wb.WorldState.CREATED
    with pytest.raises(wb.StateError):
        world.spawn()
    world.register_all(Position).initialize(5000)
    assert (world.state, world.info.seed) == (wb.WorldState.INITIALIZED, 4)
    assert world.info.capacity >= 5000
    with pytest.raises(wb.StateError):
        world.register_all(Velocity)
    with pytest.raises(wb.StateError):
        world.initialize()
    world.register_all(Damaged, Position)
    world.close()
    assert world.state is wb.WorldState.NOT_CREATED


def test_open_types_allows_late_registration():
    world = wb.World(open_types=True)
    world.register_all([Position, Enemy])
    assert world.get(world.spawn(Position(1, 2), Enemy), Position) == Position(1, 2)


@pytest.mark.parametrize(
    ("annotation", "low", "high"),
    [
        (wb.i8, -128, 127),
        (wb.u8, 0, 255),
        (wb.i16, -(2**15), 2**15 - 1),
        (wb.u16, 0, 2**16 - 1),
        (wb.i32, -(2**31), 2**31 - 1),
        (np.uint32, 0, 2**32 - 1),
        (int, -(2**63), 2**63 - 1),
        (wb.u64, 0, 2**64 - 1),
        (bool, False, True),
    ],
)
def test_integers_keep_their_range_and_refuse_what_is_outside(annotation, low, high):
    @wb.component
    class Number:
        value: annotation

    world = wb.World(Number)
    assert [world.get(world.spawn(Number(n)), Number).value for n in (low, high)] == [low, high]
    for outside in (low - 1, high + 1):
        with pytest.raises(wb.RangeError, match=r"Number\.value"):
            world.spawn(Number(outside))
    assert len(world) == 2


@pytest.mark.parametrize(
    ("value", "error", "culprit"),
    [
        (Position("far", 0), TypeError, "Position.x"),
        (Position(0, 1e300), OverflowError, "Position.y"),
        (Position(0, None), TypeError, "Position.y"),
        (Name(5), TypeError, "Name.text"),
        (Name("\ud800"), TypeError, "Name.text"),
        (Inventory(items=[Item("kept"), Item(count=1.5)]), TypeError, "Item.count"),
        (Inventory(items="abc"), TypeError, "Inventory.items"),
        (Inventory(items=[Item("kept")], slots=[1, 2]), ValueError, "Inventory.slots"),
    ],
)
def test_a_bad_value_names_its_field_and_changes_nothing(world, value, error, culprit):
    with pytest.raises(error, match=culprit) as caught:
        world.spawn(Name("first"), value) if not isinstance(value, Name) else world.spawn(value)
    assert isinstance(caught.value, wb.Error)
    assert len(world) == 0


def test_strings_lists_structs_and_enums_come_back_as_they_went_in(world):
    given = Inventory([Item("剑\0🗡", 2, Rarity.RARE), Item()], Item("best"), [[1, -2], [], [3]], (4, 5, 6), 77, True)
    got = world.get(world.spawn(given), Inventory)
    assert got == given
    assert got.items[0].rarity is Rarity.RARE


def test_a_class_stands_for_its_defaults():
    @wb.component
    class Start:
        path: list[int] = wb.field(default_factory=lambda: [1, 2])
        item: Item = Item("sword", 3)
        pair: tuple[float, float] = (0.5, 2)

    world = wb.World(Start, Name, Health)
    entity = world.spawn(Start, Name, Health)
    assert [world.get(entity, cls) for cls in (Start, Name, Health)] == [Start(), Name("nobody"), Health(100)]
    assert isinstance(world.get(entity, Start).pair, tuple)


def test_containers_nest_in_every_way():
    @wb.component
    class Nest:
        matrix: wb.Array[wb.Array[wb.f32, 2], typing.Literal[2]]
        buckets: tuple[list[str], list[str]]
        points: list[tuple[wb.i8, wb.i8]]
        deep: list[list[list[str]]]

    world = wb.World(Nest)
    given = Nest([[1, 2], [3, 4]], (["a"], []), [(1, 2)], [[["x", "y"], []]])
    entity = world.spawn(given)
    assert world.get(entity, Nest) == given
    world.mut(entity, Nest).deep[0][1].append("z")
    assert world.get(entity, Nest).deep == [[["x", "y"], ["z"]]]
    assert world.get_many([entity], Nest).matrix.tolist() == [[[1, 2], [3, 4]]]
    world.validate()


def test_enums_take_a_stored_width_and_flags_combine():
    @wb.enum(underlying=wb.u8, name="Sides")
    class Side(enum.IntFlag):
        LEFT = 1
        RIGHT = 2

    @wb.component
    class Wall:
        sides: Side

    world = wb.World(Wall)
    assert world.get(world.spawn(Wall(Side.LEFT | Side.RIGHT)), Wall).sides == Side.LEFT | Side.RIGHT
    assert (world.describe_type(Wall).size, world.describe_type("Sides").enumerators) == (1, {"LEFT": 1, "RIGHT": 2})


def test_string_annotations_resolve_inside_functions_and_forwards():
    @wb.struct
    class Earlier:
        n: "wb.i32" = 1

    @wb.component
    class Outer:
        a: "Earlier"
        b: "list[Later]"

    @wb.struct
    class Later:
        n: int = 2

    world = wb.World(Outer, Later)
    assert world.get(world.spawn(Outer(b=[Later(5)])), Outer) == Outer(Earlier(1), [Later(5)])


def test_types_work_in_a_namespace_that_is_no_module():
    cell = {"__name__": "__main__", "wb": wb}
    exec("from __future__ import annotations\n@wb.struct\nclass A:\n  n: wb.u8 = 3", cell)
    exec("from __future__ import annotations\n@wb.component\nclass B:\n  a: A", cell)
    world = wb.World(cell)
    assert world.get(world.spawn(cell["B"]), cell["B"]).a.n == 3


def test_inheritance_methods_and_class_variables():
    @wb.component
    class Position3(Position):
        z: wb.f32 = 0
        dimensions: typing.ClassVar[int] = 3

        def length(self):
            return (super().length() ** 2 + self.z**2) ** 0.5

    world = wb.World(Position3)
    entity = world.spawn(Position3(2, 3, 6))
    assert world.get(entity, Position3).length() == world.mut(entity, Position3).length() == pytest.approx(7)
    assert [field.name for field in world.describe_type(Position3).fields] == ["x", "y", "z"]


def test_an_existing_dataclass_can_be_declared():
    @wb.component
    @dataclasses.dataclass(frozen=True)
    class Fixed:
        n: int
        tags: list[str] = dataclasses.field(default_factory=list)

    world = wb.World(Fixed)
    entity = world.spawn(Fixed(1))
    world.mut(entity, Fixed).n = 2
    assert world.get(entity, Fixed) == Fixed(2, [])


def test_classes_are_resolved_by_name_whatever_their_spelling(world):
    @wb.component(name="Position")
    class Other:
        Y: wb.f32 = 0
        X_: wb.f32 = 0

    entity = world.spawn(Position(1, 2))
    assert world.get(entity, Other) == Other(Y=2, X_=1)
    assert world.get(entity, "Position") == Position(1, 2)


def test_a_class_that_differs_points_to_redefine(world):
    @wb.component
    class Position:
        x: float = 0

    with pytest.raises(wb.DefinitionError, match="redefine"):
        world.spawn(Position())
    with pytest.raises(wb.Error, match="Position"):
        world.register_all(Position)


@pytest.mark.parametrize("annotation", [dict, object, list, tuple[int, str], wb.Array[int, 0], int | None, "1 +"])
def test_an_annotation_that_cannot_be_stored_is_refused_at_once(annotation):
    with pytest.raises(wb.DefinitionError, match=r"Bad\.thing"):
        wb.component(type("Bad", (), {"__annotations__": {"thing": annotation}}))


def test_bad_definitions_are_refused_when_registered():
    @wb.component
    class Default:
        n: wb.u8 = 300

    @wb.struct
    class Tree:
        children: "list[Tree]"

    @wb.component
    class Unknown:
        what: "Nowhere"  # noqa: F821

    @wb.tag
    class Heavy:
        n: int = 0

    @wb.component
    class Twice:
        max_hp: int = 0
        maxHp: int = 0

    for cls in (Default, Tree, Unknown, Heavy, Twice):
        world = wb.World.create()
        with pytest.raises(wb.DefinitionError, match=cls.__name__):
            world.register_all(Position, cls)
        assert "Position" not in [info.name for info in world.types()]


def test_bad_options_are_refused():
    with pytest.raises(wb.DefinitionError, match="on_target_destroyed"):
        wb.relation(on_target_destroyed="explode")
    with pytest.raises(wb.DefinitionError, match="keywords"):
        wb.component("Name")
    with pytest.raises(TypeError, match="int is not a Worldbit type"):
        wb.World(int)
    with pytest.raises(wb.ArgumentTypeError, match="thread"):
        wb.World(thread=2)
    with pytest.raises(wb.RangeError, match="thread count: -1 is not between"):
        wb.World(threads=-1)
    with pytest.raises(wb.ArgumentTypeError, match="seed: expected an integer"):
        wb.World(seed="lucky")


def test_reflection_gives_fields_offsets_and_defaults(world):
    health, item = world.describe_type(Health), world.describe_type("Item")
    assert (health.version, health.tracked, health.category) == (2, True, wb.Category.COMPONENT)
    assert [(f.name, f.type, f.default, f.was) for f in health.fields] == [("points", "f32", 100, ("hp",))]
    assert [(f.offset, f.type) for f in item.fields] == [(0, "string"), (8, "u8"), (12, "Rarity")]
    assert world.describe_type(Route).category is wb.Category.LIST
    assert {"ChildOf", "Position", "Rarity"} <= {info.name for info in world.types()}
    assert world.find_type("Position") is Position


def test_a_module_stands_for_its_types():
    assert wb.World(game).describe_type(game.Likes).many


def test_copies_of_what_the_world_hands_out_are_ordinary_values(world):
    entity = world.spawn(Inventory(items=[Item("a")]))
    for value in (world.get(entity, Inventory), world.mut(entity, Inventory)):
        for made in (copy.copy(value), copy.deepcopy(value), pickle.loads(pickle.dumps(value))):
            made.items[0].label = "b"
            made.items.append(Item())
            assert type(made) is Inventory
    assert world.get(entity, Inventory).items == [Item("a")]


@pytest.mark.slow
def test_classes_that_were_pickled_by_value_work_in_another_process(run_script, tmp_path):
    path = str(tmp_path / "types.pickle")
    run_script(f"""
        import cloudpickle, enum
        class Mood(enum.IntEnum):
            CALM = 0
            ANGRY = 3
        @wb.component
        class Ship:
            name: str = "Ran"
            mood: Mood = Mood.ANGRY
            crew: list[wb.Entity]
            open: bool = True
        wb.World(Ship).spawn(Ship())
        with open({path!r}, "wb") as file:
            cloudpickle.dump(Ship, file)
    """)
    printed = run_script(f"""
        import pickle
        with open({path!r}, "rb") as file:
            Ship = pickle.load(file)
        world = wb.World(Ship)
        print(world.get(world.spawn(Ship(crew=[5])), Ship) == Ship("Ran", 3, [5], True))
    """)
    assert printed == "True\n"
