"""pip builds the package from source."""

from users import SDIST, attempt, install_python, run, run_python_example, take, unpack

LOAD_PHYSICS = "import worldbit as wb; wb.App().load_plugin('physics')"


def use(programs, folder):
    run_python_example(programs, folder)
    include = run(programs / "worldbit", "config", "--include").strip()
    run("cc", "-fsyntax-only", "-I", include, take(folder, "examples/c/host.c") / "host.c")


def test_from_the_sdist_with_physics(tmp_path):
    programs = install_python(tmp_path / "environment", SDIST)
    use(programs, tmp_path)
    run(programs / "python", "-c", LOAD_PHYSICS)


def test_from_a_git_url_where_chipmunk_is_missing(tmp_path):
    repository = unpack(SDIST, tmp_path / "repository")
    (repository / "PKG-INFO").unlink()
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "--all"], ["commit", "--message", "Everything"]):
        run(*git, *step)
    # An empty value stops CMake's search, as if it had found nothing.
    no_chipmunk = "--config-settings=cmake.args=-DWB_chipmunk_LIBRARY="
    programs = install_python(tmp_path / "environment", f"git+{repository.as_uri()}", no_chipmunk)
    use(programs, tmp_path)
    assert "worldbit_physics.so: cannot open" in attempt(programs / "python", "-c", LOAD_PHYSICS).stdout
