"""Each page's Python samples run, as one program."""

import pytest
from pages import having
from programs import program

# The pages whose samples go on from those of other pages.
FOLLOWS = {
    "worlds": ["types"],
    "observers": ["types", "worlds", "entities"],
    **{
        page: ["types", "worlds"]
        for page in ("entities", "queries", "relations", "clusters", "events", "threads", "snapshots")
    },
}


def run(page):
    names = {"__name__": __name__}
    for part in [*FOLLOWS.get(page, []), page]:
        for block in program(part, "python"):
            exec(compile("\n" * (block.line - 1) + block.code, block.path, "exec"), names)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", having("python"))
def test_the_samples_run(page, folder):
    run(page)


def test_the_observers_hear_what_the_page_says(capsys):
    run("observers")
    assert capsys.readouterr().out.endswith("Health(points=50.0) Health(points=40.0)\n[5.0]\n")
