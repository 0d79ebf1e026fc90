"""The `worldbit` command."""

import json
import os
import subprocess
import sys

import pytest
import worldbit as wb
from game import Bullet, Enemy, Health, Inventory, Item, Likes, Name, Position, Rarity, Weather
from worldbit._command import main


@pytest.fixture
def saved(world, tmp_path, monkeypatch):
    """Saves a.wb in the current folder, and returns the ids of its hero and its bullet."""
    monkeypatch.chdir(tmp_path)
    world.register_cluster(3)
    hero = world.spawn(
        Position(0.1, float("nan")),
        Health(5),
        Name('Åsa "\n=1'),
        Inventory(items=[Item("ring", 2, Rarity.RARE)], grid=[[1], []]),
    )
    bullet = world.spawn(Position(1, 2), Enemy, wb.Disabled, kind=Bullet, cluster=3)
    world.link(hero, Likes, bullet)
    world.set_enabled(hero, Health, False)
    world.unload(world.spawn())
    world.set_resource(Weather(wind=3))
    world.save("a.wb")
    return hero, bullet


@pytest.fixture
def command(capsys):
    def run(*arguments):
        status = main([str(each) for each in arguments])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def test_inspect_lists_types_counts_and_sizes(saved, command):
    status, output = command("inspect", "a.wb")
    assert status == 0
    assert f"Format 1, {os.path.getsize('a.wb'):,} bytes\nScope: world\nEntities: 2 loaded, 1 unloaded" in output
    rows = [line.split() for line in output.splitlines()]
    assert ["Position", "component", "0", "2", "16", "x:", "f32,", "y:", "f32"] in rows
    assert ["Health", "component", "2", "1", "4", "points:", "f32"] in rows


def test_inspect_shows_one_entity(saved, command):
    status, output = command("inspect", "a.wb", "--entity", saved[1])
    assert status == 0
    assert json.loads(output) == {
        "id": saved[1],
        "kind": "Bullet",
        "cluster": 3,
        "components": {"Position": {"x": 1, "y": 2}},
        "tags": ["Disabled", "Enemy"],
    }
    assert json.loads(command("inspect", "a.wb", "--entity", saved[0] + 1)[1])["unloaded"] is True
    status, output = command("inspect", "a.wb", "--entity", 77)
    assert status == 2
    assert "77" in output


def test_export_is_strict_json_with_every_sort_of_field(saved, command):
    assert command("export", "a.wb", "-o", "a.json") == (0, "")
    with open("a.json", encoding="utf-8") as file:
        text = file.read()
    assert text == command("export", "a.wb")[1]
    document = json.loads(text, parse_constant=pytest.fail)
    hero, bullet = document["entities"]
    assert hero["components"]["Position"] == {"x": 0.1, "y": "NaN"}
    assert hero["components"]["Name"] == {"text": 'Åsa "\n=1'}
    assert hero["components"]["Inventory"]["items"] == [{"label": "ring", "count": 2, "rarity": "RARE"}]
    assert hero["components"]["Inventory"]["grid"] == [[1], []]
    assert (hero["links"], hero["disabled"]) == ({"Likes": [bullet["id"]]}, ["Health"])
    assert document["resources"] == {"Weather": {"wind": 3, "warnings": []}}
    assert document["types"]["Health"] == {"category": "component", "version": 2, "fields": {"points": "f32"}}
    assert document["unloaded_count"] == 1


def test_export_never_overwrites_its_input(saved, command):
    status, output = command("export", "a.wb", "-o", "./a.wb")
    assert status == 2
    assert "the snapshot itself" in output
    assert command("verify", "a.wb")[0] == 0


@pytest.mark.parametrize("part", [{"cluster": 3}, {"chunk": 0}, {"ids_only": True}, {"compress": True}])
def test_every_scope_can_be_inspected_verified_and_exported(world, saved, command, part):
    world.save("part.wb", **part)
    assert [command(name, "part.wb")[0] for name in ("inspect", "verify", "export")] == [0, 0, 0]


def test_diff_names_the_first_difference_or_all(world, saved, command):
    hero, bullet = saved
    world.save("same.wb", compress=True)
    assert command("diff", "a.wb", "same.wb") == (0, "The snapshots hold equal worlds.\n")
    world.mut(hero, Inventory).items[0].count = 3
    world.mut(bullet, Position).y = 9
    newcomer = world.spawn()
    world.save("b.wb")
    first = f"Inventory.items[0].count of entity {hero} is 2 in the first world and 3 in the second\n"
    assert command("diff", "a.wb", "b.wb") == (1, first)
    assert command("diff", "a.wb", "b.wb", "--all")[1].splitlines()[1:] == [
        f"{hero}.components.Inventory.items[0].count: 2 -> 3",
        f"{newcomer}: loaded only in the second",
        f"{bullet}.components.Position.y: 2.0 -> 9.0",
    ]


def test_verify_goes_on_after_a_damaged_file(world, saved, command, tmp_path):
    (tmp_path / "cut.wb").write_bytes(world.save()[:-9])
    status, output = command("verify", "cut.wb", "missing.wb", "a.wb")
    cut, missing, whole = output.splitlines()
    assert status == 1
    assert cut.startswith("cut.wb: FAILED")
    assert missing.startswith("missing.wb: FAILED")
    assert whole == f"a.wb: ok, 2 entities loaded, hash {world.hash():016x}"


def test_verify_applies_deltas_to_a_base(world, saved, command, tmp_path):
    mark = world.checkpoint()
    world.destroy(saved[1])
    (tmp_path / "1.wbd").write_bytes(world.diff(mark))
    assert command("verify", "--base", "a.wb", "1.wbd") == (
        0,
        f"1.wbd: ok, 1 entities loaded, hash {world.hash():016x}\n",
    )
    assert command("verify", "--base", "a.wb", "1.wbd", "1.wbd")[0] == 1


def test_a_file_that_is_no_snapshot_is_named_without_a_traceback(saved, command, tmp_path):
    (tmp_path / "notes.txt").write_text("hello, this is no snapshot at all")
    status, output = command("diff", "a.wb", "notes.txt")
    assert status == 2
    assert output.startswith("worldbit: ")
    assert "notes.txt" in output


@pytest.mark.slow
def test_it_writes_utf8_whatever_the_locale(saved):
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONPATH": os.path.dirname(wb.__path__[0])}
    result = subprocess.run([sys.executable, "-m", "worldbit", "export", "a.wb"], capture_output=True, env=environment)
    assert result.returncode == 0, result.stderr
    assert "Åsa".encode() in result.stdout
