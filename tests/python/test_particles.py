"""wb.particles, the Particles plugin from Python, and `worldbit bake` and `worldbit preview`."""

import gc
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import worldbit as wb
from worldbit._command import main

EFFECTS = Path(__file__).parents[2] / "examples" / "effects"

pytestmark = pytest.mark.skipif(len(wb.particles.backends()) < 2, reason="needs WB_SPARK and WB_EFFEKSEER")


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("запечено")
    wb.particles.bake(EFFECTS, folder, strict=True)
    return folder


@pytest.fixture(params=["fire.wbefk", "fireworks.wbspk"])
def effect(request, baked):
    return wb.particles.load(baked / request.param)


@pytest.fixture
def sources(tmp_path):
    return Path(shutil.copytree(EFFECTS, tmp_path / "effects"))


def test_an_effect_plays_and_replays(effect):
    fx = effect.play(seed=1)
    assert fx.positions.shape == (0, 3)
    assert fx.live_bounds is None
    for _ in range(60):
        fx.update(1 / 60)
    first = fx.positions
    assert first.shape == (fx.count, 3) == (len(fx.radii), 3)
    assert fx.count > 10
    assert fx.live_bounds == fx.bounds == effect.bounds
    fx.respawn(2)
    fx.prewarm(1)
    assert not np.array_equal(fx.positions, first)
    assert np.array_equal(effect.play(seed=1, prewarm=1).positions, first)


def test_a_transform_has_its_translation_in_the_last_column(effect):
    transform = np.eye(4)
    transform[:3, 3] = 10, 20, 30
    fx = effect.play(seed=1, scale=2)
    fx.setup(transform)
    fx.prewarm(0.6)
    np.testing.assert_allclose(fx.positions, 2 * effect.play(seed=1, prewarm=0.6).positions + (10, 20, 30), atol=1e-3)
    frame = fx.sprite_frame(32)
    assert frame.transform[0, 3] * 32 == frame.origin[0]
    assert frame.width == frame.view_size[0] * 32


def test_a_mesh_is_read_in_place_and_outlives_everything(effect):
    fx = effect.play(seed=1, prewarm=True)
    mesh = fx.draw(wb.particles.Camera(forward=(1, 0, 0)))
    vertices, copy = mesh.vertices["position"], mesh.vertices["position"].copy()
    assert not mesh.vertices.flags.owndata
    assert not mesh.vertices.flags.writeable
    assert np.ptp(vertices[:4, 0]) == 0
    assert [(batch.texture, batch.blend, batch.index_count) for batch in mesh.batches] == [
        ("glow.png", wb.particles.Blend.ADD, len(mesh.indices))
    ]
    del mesh
    for _ in range(10):
        fx.update(0.1)
        fx.draw()
    effect.stage.close()
    gc.collect()
    assert np.array_equal(vertices, copy)
    with pytest.raises(wb.HandleError):
        fx.update(0.1)


def test_a_dropped_system_plays_to_its_end_on_a_shared_stage(baked):
    with wb.particles.Stage(max_systems=1) as stage:
        fire = stage.load("packed.wbefk", (baked / "fire.wbefk").read_bytes())
        fire.play(prewarm=True).stop()
        stage.update(0.1)
        assert len(stage.draw().vertices) == 4 * stage.info.particle_count > 0
        with pytest.raises(wb.FullError, match="budget"):
            fire.play()
        stage.update(1)
        assert fire.play().playing


def test_a_dropped_system_goes_at_once_from_an_effects_own_stage(effect):
    for _ in range(3):
        effect.play()
    assert effect.stage.info.system_count == 0


def test_misuse_raises(effect, tmp_path):
    fx = effect.play()
    for call, error in [
        (lambda: fx.update(float("nan")), wb.RangeError),
        (lambda: fx.update("soon"), TypeError),
        (lambda: fx.setup(np.eye(3)), ValueError),
        (lambda: fx.draw((0, 0, 1)), TypeError),
        (lambda: effect.play(scale=0), wb.RangeError),
        (lambda: effect.play(seed=-1), wb.RangeError),
        (lambda: pickle.dumps(fx), TypeError),
        (lambda: wb.particles.load(EFFECTS / "fire.efkproj"), ValueError),
        (lambda: wb.particles.load(tmp_path / "none.wbspk"), FileNotFoundError),
        (lambda: wb.particles.bake(tmp_path / "none", tmp_path / "out"), FileNotFoundError),
    ]:
        with pytest.raises(error) as raised:
            call()
        assert isinstance(raised.value, wb.Error)


def test_a_bad_source_raises_after_the_rest_are_baked(sources, tmp_path):
    (sources / "bad.spark").write_text("<SPARK>\n<Tornado/></SPARK>")
    with pytest.raises(wb.particles.BakeError, match=r"bad\.spark:2: .*Tornado") as raised:
        wb.particles.bake(sources, tmp_path / "out")
    assert raised.value.report.baked == ["fire.efkproj", "fireworks.spark", "portal.efkproj"]
    report = wb.particles.bake(sources, tmp_path / "out", check=False)
    assert (list(report.failed), len(report.unchanged)) == (["bad.spark"], 3)


def test_an_exception_in_progress_stops_the_bake(sources, tmp_path):
    with pytest.raises(ZeroDivisionError):
        wb.particles.bake(sources, tmp_path / "out", progress=lambda file, done, total: 1 / (done - 2))
    assert wb.particles.bake(sources, tmp_path / "out").baked == ["portal.efkproj"]


def test_an_emitter_hangs_on_an_entity(baked):
    app = wb.App()
    world = app.world
    torch = world.spawn()
    world.set(torch, "LocalTransform", {"position": (100, 0, 0)})
    world.set(torch, "ParticleEmitter", {"effect": str(baked / "fire.wbefk"), "seed": 3})
    app.step(30)
    stage = wb.particles.Stage.of(app)
    alone = wb.particles.load(baked / "fire.wbefk").play(seed=3, offset=(100, 0, 0), prewarm=0.5)
    assert np.array_equal(stage.system_of(torch).positions, alone.positions)
    assert np.array_equal(stage.draw().vertices, alone.draw().vertices)


def test_the_reflected_methods_are_the_whole_facade(tmp_path):
    app = wb.App()
    particles = app.resource("Particles")
    assert particles.bake(str(EFFECTS), str(tmp_path)) == 3
    path = str(tmp_path / "portal.wbefk")
    system = particles.play(path)
    particles.setup(system, {"offset": (5, 0, 0)})
    particles.set_scale(system, 2)
    particles.respawn(system, 4)
    particles.prewarm(system)
    particles.update(system, 0.5)
    alone = wb.particles.load(path).play(seed=4, scale=2, offset=(5, 0, 0), prewarm=1.5)
    assert np.array_equal(particles.positions(system), alone.positions)
    assert (particles.describe(system).count, particles.describe(system).playing) == (alone.count, True)
    assert particles.bounds(system).radius == alone.bounds.radius
    assert tuple(particles.live_bounds(system).max) == alone.live_bounds.max
    assert particles.sprite_frame(system, 10).width == alone.sprite_frame(10).width
    vertices, indices, batch_count = particles.draw()
    assert (len(vertices), batch_count) == (len(alone.draw().vertices), 2)
    assert np.array_equal(indices, alone.draw().indices)
    particles.stop(system)
    particles.destroy(system)
    particles.invalidate()
    batch, texture, _ = particles.batch(1)
    assert (batch.first_index + batch.index_count, texture) == (len(indices), "glow.png")
    with pytest.raises(wb.RangeError, match="no batch 2"):
        particles.batch(2)
    particles.set_budget(max_particles=5)
    with pytest.raises(wb.FullError):
        particles.play(path)


def test_the_bake_command_shows_progress_and_errors(sources, tmp_path, capsys):
    command = ["bake", str(sources), str(tmp_path / "out")]
    assert main(command) == 0
    assert "[3/3] baked     portal.efkproj\n3 baked, 0 unchanged" in capsys.readouterr().out
    (sources / "old.efk").touch()
    assert main(command) == 1
    assert "error: old.efk:1: it is baked" in capsys.readouterr().err
    (tmp_path / "empty").mkdir()
    assert main(["bake", str(tmp_path / "empty"), str(tmp_path / "out")]) == 2


def test_a_contact_sheet_shows_the_effect_and_obeys_its_options(tmp_path):
    image = pytest.importorskip("PIL.Image")

    def sheet(*options):
        path = tmp_path / "sheet.png"
        fixed = ["-o", str(path), "--frames", "4", "--size", "48", "--seconds", "0.5"]
        assert main(["preview", str(EFFECTS / "fire.efkproj"), *fixed, *options]) == 0
        with image.open(path) as picture:
            return np.array(picture, int)

    def flames(picture):
        return (picture[..., 0] > picture[..., 2] + 40).sum()

    plain = sheet()
    assert plain.shape == (100, 100, 3)
    assert flames(plain) > 500
    assert np.array_equal(plain, sheet())
    assert not np.array_equal(plain, sheet("--seed", "5"))
    assert not np.array_equal(plain, sheet("--prewarm"))
    assert flames(sheet("--scale", "0.5")) < flames(plain) / 2


def test_a_gif_decodes_to_the_sheets_pictures(baked, tmp_path):
    image = pytest.importorskip("PIL.Image")
    for name in ("a.gif", "a.png"):
        made = wb.particles.preview(
            baked / "portal.wbefk", tmp_path / name, frames=2, seconds=1, size=200, root=EFFECTS
        )
        assert made.warnings == ()
    with image.open(tmp_path / "a.gif") as gif, image.open(tmp_path / "a.png") as sheet:
        gif.seek(1)
        assert np.abs(np.array(gif.convert("RGB"), int) - np.array(sheet)[1:-1, 203:-1]).max() < 32


def test_preview_says_what_is_wrong(baked, tmp_path, capsys):
    assert main(["preview", str(baked / "fire.wbefk"), "-o", str(tmp_path / "a.jpg")]) == 2
    assert "must end in .png" in capsys.readouterr().err
    assert main(["preview", str(baked / "fire.wbefk"), "-o", str(tmp_path / "a.png"), "--size", "16"]) == 0
    assert "a soft dot stands in for glow.png" in capsys.readouterr().err
