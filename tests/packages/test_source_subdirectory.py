"""The source, as a sub-directory of a user's project."""

from users import SDIST, cmake_build, promised, run, take, unpack


def project(folder):
    return take(folder, "examples/c", "tests/packages/consumer")


def test_it_gives_the_targets_of_an_installation_and_builds_no_test(tmp_path):
    source = unpack(SDIST, tmp_path / "source")
    options = (f"-DWORLDBIT_SOURCE={source}", "-DWB_STATIC=ON")
    programs = cmake_build(project(tmp_path / "game"), *options, tree=source / "build" / "game")
    assert run(programs / "app") == run(programs / "app_static") == promised("examples/c/app.c")
    assert run(programs / "host", programs / "worldbit" / "libworldbit.so") == promised("examples/c/host.c")
    assert not (programs / "worldbit" / "tests").exists()


def test_the_static_library_alone_needs_no_dlopen_and_can_be_installed(tmp_path):
    source = unpack(SDIST, tmp_path / "source")
    programs = cmake_build(project(tmp_path / "game"), f"-DWORLDBIT_SOURCE={source}", "-DWB_SHARED=OFF")
    assert run(programs / "app") == promised("examples/c/app.c")
    assert "dlopen" not in run("nm", programs / "worldbit" / "libworldbit.a")

    run("cmake", "--install", programs, "--prefix", tmp_path / "prefix")
    assert not list((tmp_path / "prefix").rglob("*.so*"))
    programs = cmake_build(project(tmp_path / "other"), f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}")
    assert run(programs / "app") == run(programs / "app_static") == promised("examples/c/app.c")
