"""A second reader of snapshots, written from docs/snapshot-format.md with nothing but `msgpack`."""

import io
import struct
from pathlib import Path

import msgpack
import pytest
from game import Bullet, Enemy, Inventory, Item, Likes, Name, Position, Rarity, Route, Targets

CODES = dict(zip("bool i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 entity".split(), "?bBhHiIqQfdQ", strict=True))  # noqa: SIM905


def records(data):
    objects = msgpack.Unpacker(io.BytesIO(data))
    assert next(objects) == ["Worldbit", 1]
    joined = []
    for _size, kind, flags, keys, data_size, part in objects:
        assert not flags & 2, "this reader has no LZ4"
        assert len(part) == data_size
        if kind == "more":
            joined[-1][2] += part
        else:
            joined.append([kind, keys, bytearray(part)])
    return joined


def rows(data):
    if len(data) == 512:
        return [row for row in range(4096) if data[row // 8] >> row % 8 & 1]
    listed = []
    for (number,) in struct.iter_unpack("<H", data):
        listed += range(listed[-1] + 1, (number & 0x7FFF) + 1) if number & 0x8000 else [number]
    return listed


def read_value(data, name, types):
    if name in CODES:
        return struct.unpack("<" + CODES[name], data.read(struct.calcsize("<" + CODES[name])))[0]
    if name == "string":
        return data.read(read_value(data, "u32", types)).decode()
    described = types[name]
    if described["category"] == "enum":
        return read_value(data, described["underlying"], types)
    if described["category"] == "relation":
        return read_field(data, {"type": "entity", "list": described.get("flags", 0) & 4}, types)
    return {field["name"]: read_field(data, field, types) for field in described.get("fields", [])}


def read_field(data, field, types):
    def element():
        if not field.get("list"):
            return read_value(data, field["type"], types)
        return [read_value(data, field["type"], types) for _ in range(read_value(data, "u32", types))]

    return [element() for _ in range(field["count"])] if field.get("count") else element()


def read_entities(snapshot):
    """From each loaded entity's id to its kind, its cluster and its values by type."""
    types, entities, ids = {}, {}, {}
    for kind, keys, data in records(snapshot):
        if kind == "type":
            types[keys["name"]] = keys
        elif kind == "chunk":
            pairs = keys.get("kinds", [])
            kinds = [number for count, number in zip(pairs[::2], pairs[1::2], strict=True) for _ in range(count)]
            used = rows(keys.get("rows", b""))
            stamps = [stamp for (stamp,) in struct.iter_unpack("<I", data)]
            for row, stamp in zip(used, stamps * len(used) if len(stamps) == 1 else stamps, strict=True):
                if stamp & 3 == 1:
                    ids[row] = stamp >> 2 << 32 | keys.get("index", 0) * 4096 + row
                    entities[ids[row]] = {"kind": list(types)[kinds[row // 64]], "cluster": keys["cluster"]}
        elif kind == "column":
            name, values = list(types)[keys.get("type", 0)], io.BytesIO(data)
            for row in rows(keys["rows"]):
                entities[ids[row]][name] = read_value(values, name, types)
            assert values.read() == b""
    return entities


def test_entities_can_be_read_with_msgpack_alone(world):
    world.register_cluster(2)
    crowd = world.spawn_many(5000, {Position: [Position(i, -i) for i in range(5000)]}).tolist()
    world.destroy_many(crowd[::3])
    story = "å" * 700_000  # More than one record holds.
    hero = world.spawn(Name(story), Inventory(items=[Item("ring", 2, Rarity.RARE)], slots=[1, 2, 3], open=True))
    bullet = world.spawn(Enemy, Route([Position(1, 2)]), kind=Bullet, cluster=2)
    world.link(bullet, Targets, hero)
    world.link_many([bullet, bullet], Likes, [crowd[2], crowd[1]])

    entities = read_entities(world.save())

    assert sorted(entities) == sorted(world.query().entities().tolist())
    assert all(entities[crowd[i]]["Position"] == {"x": i, "y": -i} for i in range(5000) if i % 3)
    assert entities[hero]["Name"] == {"text": story}
    assert entities[hero]["Inventory"] == {
        "items": [{"label": "ring", "count": 2, "rarity": 7}],
        "best": {"label": "", "count": 1, "rarity": 0},
        "grid": [],
        "slots": [1, 2, 3],
        "owner": 0,
        "open": True,
    }
    assert entities[bullet] == {
        "kind": "Bullet",
        "cluster": 2,
        "Enemy": {},
        "Route": {"stops": [{"x": 1, "y": 2}]},
        "Targets": hero,
        "Likes": [crowd[1], crowd[2]],
    }


@pytest.mark.parametrize("scope", ["world", "cluster", "chunk", "entities"])
def test_the_golden_files_read_as_the_library_reads_them(world, scope):
    path = Path(__file__).parents[1] / "core" / "snapshot" / "golden" / f"format1-{scope}.wb"
    opened = type(world).open(path)
    everything = opened.query(include_disabled=True, include_abstract=True, include_inactive=True)
    entities = read_entities(path.read_bytes())
    assert entities
    assert sorted(entities) == sorted(everything.entities().tolist())
