"""The ABI guard fails on each kind of break and passes on growth, as edited copies of the headers show."""

import re
import shutil
import subprocess
import sys

import abi_guard
import public_api
import pytest


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    abi_guard.renew(folder, public_api.HEADERS)
    return folder


@pytest.fixture
def edited(tmp_path):
    def edit(*changes):
        headers = shutil.copytree(public_api.HEADERS, tmp_path / "worldbit")
        for header, pattern, replacement in changes:
            text, count = re.subn(pattern, replacement, (headers / header).read_text(), count=1, flags=re.DOTALL)
            assert count == 1, f"{header} no longer has {pattern}"
            (headers / header).write_text(text)
        return headers

    return edit


ADD_FUNCTION = ("world.h", "WB_END_DECLS", "WB_API wb_status wb_novelty(wb_world world);\nWB_END_DECLS")
GROW = ("base.h", r"\} wb_allocator;", "uint64_t novelty; } wb_allocator;")
CHANGE_PARAMETER = ("base.h", r"wb_fail\(wb_status status", "wb_fail(int64_t status")
BREAKS = {
    "a changed parameter": ([CHANGE_PARAMETER], "'function wb_status wb_fail("),
    "another handle of the same size": ([("base.h", r"destroy\(wb_guest", "destroy(wb_world")], "wb_guest_destroy"),
    "a removed function": ([("base.h", r"WB_API wb_status wb_guest_destroy\(.*?;", "")], "wb_guest_destroy"),
    "a changed callback": ([("base.h", r"uint64_t size\);", "uint32_t size);")], "wb_allocate_fn"),
    "a changed member": ([("world.h", "uint64_t seed;", "double seed;")], "seed"),
    "reordered members of one type": (
        [("world.h", r"type_capacity;(.*?)cluster_capacity;", r"cluster_capacity;\1type_capacity;")],
        "cluster_capacity",
    ),
    "a renamed member": ([("base.h", r"void \*user;", "void *context;")], "context"),
    "a removed last member": ([("base.h", r"void \*user;", "")], "user"),
    "a member in the middle": ([("base.h", r"void \*user;", "void *novelty; void *user;")], "novelty"),
    "a member in the padding at the end": (
        [("query.h", r"\} wb_term;", "uint32_t novelty; } wb_term;")],
        "wb_term.novelty lies in what was padding",
    ),
    "a changed member of a grown descriptor": ([GROW, ("base.h", r"void \*user;", "char *user;")], "user"),
    "growth without a struct_size": ([("app.h", r"\} wb_time;", "double novelty; } wb_time;")], "wb_time"),
    "a changed method of a plugin": (
        [("plugins/timers.h", r"scale\(wb_app app, double scale", "scale(wb_app app, float scale")],
        "wb_timers_set_time_scale was (wb_app, double) -> wb_status",
    ),
    "a changed enum constant": ([("base.h", "WB_ERROR_DEAD = -6", "WB_ERROR_DEAD = -7")], "WB_ERROR_DEAD was -6"),
    "a removed enum constant": ([("base.h", "WB_ERROR_DEAD = -6,", "")], "WB_ERROR_DEAD was -6, and is gone"),
    "a changed macro": ([("system.h", '"Startup"', '"Start"')], 'WB_STARTUP was "Startup"'),
}


@pytest.mark.parametrize(("changes", "culprit"), BREAKS.values(), ids=BREAKS)
def test_a_break_is_found_and_named(baseline, edited, changes, culprit):
    assert culprit in "\n".join(abi_guard.breaks(baseline, edited(*changes)))


def test_a_new_function_constant_struct_and_last_member_are_no_break(baseline, edited):
    constant = ("base.h", "WB_OK = 0,", "WB_OK = 0, WB_NOVELTY = 99,")
    struct = ("base.h", r"\nWB_END_DECLS", "\ntypedef struct wb_novel { float x; } wb_novel;\nWB_END_DECLS")
    option = ("plugins/timers.h", r"\} wb_timers_delay_options;", "bool novelty; } wb_timers_delay_options;")
    assert abi_guard.breaks(baseline, edited(ADD_FUNCTION, GROW, constant, struct, option)) == []


def test_a_library_without_debug_information_is_refused(baseline, tmp_path):
    model = abi_guard.build_model(public_api.HEADERS, tmp_path / "bare.so", debug="-g0")
    with pytest.raises(abi_guard.GuardError, match="no debug information"):
        abi_guard.type_breaks(baseline, model)


def test_the_list_of_exports_is_exact(baseline):
    exported = public_api.read().names - {"wb_spawn"} | {"wb_novelty"}
    gone, new = abi_guard.export_faults(baseline, exported)
    assert gone == "wb_spawn is no longer exported"
    assert new.startswith("wb_novelty is new")


def test_a_renewal_does_not_hide_a_break_unless_told_to(baseline, edited, tmp_path):
    own, headers = shutil.copytree(baseline, tmp_path / "baseline"), edited(CHANGE_PARAMETER)
    command = [sys.executable, abi_guard.__file__, "--baseline", own, "--headers", headers, "renew"]
    refusal = subprocess.run(command, capture_output=True, text=True)
    assert (refusal.returncode, "wb_fail" in refusal.stderr) == (1, True)
    assert (own / "worldbit.abi").read_bytes() == (baseline / "worldbit.abi").read_bytes()
    subprocess.run([*command, "--accept-breaks"], check=True)
    assert abi_guard.breaks(own, headers) == []


def test_the_baseline_names_no_path():
    assert not re.search(r"""["'][^"'<>]*/[^"'<>]*["']""", (abi_guard.BASELINE / "worldbit.abi").read_text())
