"""What a user does with a package: finds it, unpacks it, and runs programs that know nothing of the checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = (ROOT / "VERSION").read_text().strip()
PACKAGES = Path(os.environ["WB_PACKAGES"])
SDIST = PACKAGES / f"worldbit-{VERSION}.tar.gz"
WHEEL = PACKAGES / f"worldbit-{VERSION}-cp311-abi3-manylinux2014_x86_64.manylinux_2_17_x86_64.whl"
WINDOWS_WHEEL = PACKAGES / f"worldbit-{VERSION}-cp311-abi3-win_amd64.whl"
NUGET = PACKAGES / f"Worldbit.{VERSION}.nupkg"
UNITY = PACKAGES / f"com.worldbit.runtime-{VERSION}.tgz"
LINUX = PACKAGES / f"worldbit-{VERSION}-linux-x64.tar.gz"
WINDOWS = PACKAGES / f"worldbit-{VERSION}-win-x64.zip"
ROCK = PACKAGES / f"worldbit-{VERSION}-1.src.rock"

TOOLS = Path(sys.executable).parent
LEAKS = ("LD_LIBRARY_PATH", "PYTHONPATH", "LUA_PATH", "LUA_CPATH", "CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH")
# A build from source is here to prove a route, which takes no optimisation. Each route builds two folders below its
# source, so that the compiler's commands are alike and ccache answers all but the first.
CHEAPLY = {
    "CC": os.environ.get("CC", "cc"),
    "CMAKE_BUILD_TYPE": "None",
    "CMAKE_GENERATOR": "Ninja",
    "CMAKE_C_COMPILER_LAUNCHER": "ccache",
    "SKBUILD_CMAKE_BUILD_TYPE": "None",
    "SKBUILD_BUILD_DIR": "build/pip",
    "CCACHE_DIR": PACKAGES.parent / "package-tests" / "ccache",
    "CCACHE_BASEDIR": tempfile.gettempdir(),
}


def attempt(*command, cwd=None, **environment):
    own = {name: value for name, value in os.environ.items() if name not in LEAKS}
    own |= {name: str(value) for name, value in environment.items()}
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=cwd, env=own, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def unpack(package, folder):
    """Returns the package's one top folder, or else `folder`."""
    if zipfile.is_zipfile(package):
        shutil.unpack_archive(package, folder, "zip")
    else:
        run("tar", "--extract", "--file", package, "--directory", take(folder))
    top = list(folder.iterdir())
    return top[0] if len(top) == 1 else folder


def take(folder, *paths):
    """Copies files and folders of the checkout into a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        if (ROOT / path).is_dir():
            shutil.copytree(ROOT / path, folder, dirs_exist_ok=True)
        else:
            shutil.copy(ROOT / path, folder)
    return folder


def promised(example):
    """What the closing comment of an example says that it prints."""
    comment = (ROOT / example).read_text().split(" Output:\n")[1]
    return "".join(f"{line[3:]}\n" for line in comment.splitlines())


def run_python_example(programs, folder):
    take(folder, "examples/python/editor_and_play.py")
    assert run(programs / "python", "editor_and_play.py", cwd=folder).endswith("The editor's world is unchanged\n")


def cmake_build(source, *options, tree=None):
    tree = tree or source / "build"
    run("cmake", "-S", source, "-B", tree, *options, **CHEAPLY)
    run("cmake", "--build", tree, "--parallel", os.environ.get("JOBS", "2"), **CHEAPLY)
    return tree


def install_python(folder, requirement, *options):
    """Installs into a new virtual environment, and returns its folder of programs."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    run(*pip, "install", "--no-compile", "--no-cache-dir", *options, requirement, cwd=folder, **CHEAPLY)
    return folder / "bin"


def foreign_library(path, alone=True):
    """Builds a library of another ABI version. Preloaded, it stands `alone`, or else in front of the real one."""
    source = 'unsigned wb_abi_version(void) { return 99; }\nconst char *wb_version(void) { return "9.9.9"; }\n'
    path.with_suffix(".c").write_text(source)
    soname = ["-Wl,-soname,libworldbit.so.1"] if alone else []
    run("cc", "-shared", "-fPIC", *soname, path.with_suffix(".c"), "-o", path)
    return path
