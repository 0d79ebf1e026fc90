"""The Linux archive, unpacked anywhere, serves CMake, pkg-config, a static link and a host that links nothing."""

import shlex

import pytest
from users import LINUX, VERSION, attempt, cmake_build, promised, run, take, unpack


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return unpack(LINUX, tmp_path_factory.mktemp("prefix"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return take(tmp_path_factory.mktemp("project"), "examples/c", "tests/packages/consumer")


@pytest.fixture(scope="module")
def programs(prefix, project):
    return cmake_build(project, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DWANTED_VERSION={VERSION}")


def test_find_package_gives_the_shared_library_with_every_feature(programs):
    assert run(programs / "app") == promised("examples/c/app.c")
    assert "[libworldbit.so.1]" in run("readelf", "--dynamic", programs / "app")
    assert run(programs / "features") == f"{VERSION} SPARK Effekseer Physics\n"


def test_find_package_refuses_a_release_that_is_too_old(prefix, project, tmp_path):
    result = attempt("cmake", "-S", project, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", "-DWANTED_VERSION=999")
    assert result.returncode == 1
    assert f"version: {VERSION}" in result.stdout


def test_the_static_library_brings_its_dependencies_and_says_that_it_loads_no_module(programs):
    assert run(programs / "app_static") == promised("examples/c/app.c")
    needed = [line for line in run("readelf", "--dynamic", programs / "app_static").splitlines() if "NEEDED" in line]
    assert all(line.endswith(("[libc.so.6]", "[libm.so.6]", "[ld-linux-x86-64.so.2]")) for line in needed), needed
    assert "a program that links Worldbit statically" in run(programs / "features_static")


@pytest.mark.parametrize("module", ["worldbit", "worldbit-static"])
def test_pkg_config_gives_all_the_flags(prefix, project, tmp_path, module):
    only_ours = {"PKG_CONFIG_LIBDIR": prefix / "lib" / "pkgconfig"}
    assert run("pkg-config", "--modversion", module, **only_ours).strip() == VERSION
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", module, **only_ours))
    run("cc", project / "app.c", *flags, "-o", tmp_path / "app")
    search = {"LD_LIBRARY_PATH": prefix / "lib"} if module == "worldbit" else {}
    assert run(tmp_path / "app", **search) == promised("examples/c/app.c")


def test_the_dlopen_host_needs_the_headers_alone(prefix, project, programs, tmp_path):
    run("cc", "-std=c99", f"-I{prefix}/include", project / "host.c", "-ldl", "-o", tmp_path / "host")
    for host in (tmp_path / "host", programs / "host"):
        assert "libworldbit" not in run("readelf", "--dynamic", host)
        assert run(host, prefix / "lib" / "libworldbit.so.1") == promised("examples/c/host.c")
