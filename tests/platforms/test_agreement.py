"""x86-64, arm64 and Windows play the same games to the same hashes and the same bytes."""

import pytest
from builds import BUILD, output_of

FILES = ["world.wb", "packed.wb", "delta.wb"]
REFERENCE = [BUILD / "linux-x64/platform_scenario"]
OTHERS = {
    "arm64": [
        "qemu-aarch64",
        "-cpu",
        "cortex-a72",
        "-L",
        "/usr/aarch64-linux-gnu",
        BUILD / "linux-arm64/platform_scenario",
    ],
    "windows": ["wine", BUILD / "win-x64/platform_scenario.exe"],
    "x86-64 without AVX": ["qemu-x86_64", "-cpu", "core2duo", *REFERENCE],
}


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("référence 道")
    played = output_of(*REFERENCE, "play", cwd=folder).split()
    resumed = output_of(*REFERENCE, "resume", cwd=folder).split()
    # The world moves on in every stretch, and the load gives back where it stood.
    assert resumed[0] == played[-1]
    assert len({*played, *resumed}) == 11
    return folder, played, resumed


@pytest.mark.parametrize("platform", OTHERS)
def test_a_game_gives_the_same_hashes_and_files(reference, platform, tmp_path):
    folder, played, _ = reference
    assert output_of(*OTHERS[platform], "play", cwd=tmp_path).split() == played
    assert [name for name in FILES if (tmp_path / name).read_bytes() != (folder / name).read_bytes()] == []


@pytest.mark.parametrize("platform", OTHERS)
def test_a_game_saved_on_x86_64_goes_on_alike(reference, platform):
    folder, _, resumed = reference
    assert output_of(*OTHERS[platform], "resume", cwd=folder).split() == resumed
