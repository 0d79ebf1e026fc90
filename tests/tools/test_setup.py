"""The set-up script, on pretend systems whose PATH holds only stand-ins for the package managers."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "tools" / "setup.sh"


class System:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "log"
        self.log.touch()
        for tool in ("env", "tr", "grep", "cat", "mkdir"):
            (folder / tool).symlink_to(shutil.which(tool))

    def command(self, name, body=None):
        """Adds a command, which by default records how it was called."""
        body = body or f'echo "{name} $*" >> "{self.log}"'
        (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.folder / name).chmod(0o755)

    def become_debian(self, user_id):
        self.command("id", f"echo {user_id}")
        self.command("apt-get")
        self.command("apt-cache", 'case $2 in new-name) ;; *) echo "  Candidate: 1.0" ;; esac')

    def setup(self, *arguments, **environment):
        environment["PATH"] = str(self.folder)
        return subprocess.run(
            ["/bin/sh", SCRIPT, *arguments], env=environment, capture_output=True, text=True, check=False
        )

    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


def test_only_what_is_missing_is_installed_under_the_name_that_the_release_has(system):
    system.become_debian(user_id=0)
    system.command("cmake")
    result = system.setup("apt", "cmake:cmake", "ninja-build:ninja", "new-name,old-name:absent.h")
    assert result.returncode == 0, result.stderr
    assert "Installing with apt: ninja-build old-name" in result.stdout
    update, install = system.calls()
    assert update.endswith(" update")
    assert install.endswith(" --no-install-recommends ninja-build old-name")


def test_apt_is_left_alone_when_nothing_is_missing(system):
    system.become_debian(user_id=1000)
    system.command("cmake")
    result = system.setup("apt", "cmake:cmake")
    assert (result.returncode, result.stdout, system.calls()) == (0, "", [])


def test_an_ordinary_user_installs_through_sudo(system):
    system.become_debian(user_id=1000)
    system.command("sudo")
    assert system.setup("apt", "cmake:cmake").returncode == 0
    assert [call.split()[0] for call in system.calls()] == ["sudo", "sudo"]


def test_without_sudo_the_command_for_root_is_given(system):
    system.become_debian(user_id=1000)
    result = system.setup("apt", "ninja-build:ninja")
    assert result.returncode == 1
    assert "As root, run: apt-get install ninja-build" in result.stderr


def test_without_apt_what_is_missing_is_named(system):
    result = system.setup("apt", "ninja-build:ninja", "liblz4-dev:lz4.h")
    assert result.returncode == 1
    assert "ninja (Debian calls its package ninja-build)" in result.stderr
    assert "lz4.h (Debian calls its package liblz4-dev)" in result.stderr


def test_pip_is_asked_again_unless_the_last_request_covers_this_one(system):
    (system.folder / "bin").mkdir()
    system.command("bin/pip")
    system.command("bin/python")
    for request in (["a~=1.0", "b"], ["b"], ["a~=2.0", "b"], ["a~=1.0"]):
        assert system.setup("pip", system.folder, *request).returncode == 0
    assert [call.split("--no-index ")[1] for call in system.calls()] == ["a~=1.0 b", "a~=2.0 b", "a~=1.0"]


def test_conda_packages_are_installed_once(system):
    prefix = system.folder / "prefix"
    prefix.mkdir()
    system.command("micromamba")
    assert "Installing from conda-forge" in system.setup("conda", prefix, "entt").stdout
    assert system.setup("conda", prefix, "entt").stdout == ""
    assert len(system.calls()) == 1


@pytest.mark.parametrize(("environment", "status"), [({}, 0), ({"CI": "true"}, 1)])
def test_a_missing_conda_client_is_explained_and_fails_only_in_ci(system, environment, status):
    result = system.setup("conda", system.folder / "prefix", "entt", **environment)
    assert result.returncode == status
    assert "micromamba" in result.stderr
