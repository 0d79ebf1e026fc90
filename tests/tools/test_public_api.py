"""The header parser finds every public function, and refuses what it cannot read."""

from itertools import pairwise

import check_exports
import public_api
import pytest
from public_api import Function, Parameter


def read(folder, text):
    (folder / "sample.h").write_text(text)
    return public_api.read(folder)


def test_declarations_are_read_across_lines_and_comments(tmp_path):
    api = read(
        tmp_path,
        """
        #define WB_API \\
            __attribute__((visibility("default")))
        /// Unlike WB_API void wb_mentioned(void); this one is real.
        WB_API const char *wb_version(void);
        /* WB_API void wb_retired(void); */
        WB_API wb_status wb_spawn(wb_world world, // where
                                  const void *const *values);
        """,
    )
    spawn_parameters = (Parameter("wb_world", "world"), Parameter("const void *const *", "values"))
    assert api.functions == (
        Function("wb_version", "const char *", (), "sample.h"),
        Function("wb_spawn", "wb_status", spawn_parameters, "sample.h"),
    )


@pytest.mark.parametrize(
    "declaration",
    [
        "void wb_log(const char *format, ...)",
        "void wb_each(void (*visit)(void *user))",
        "void wb_unnamed(wb_world)",
        "void wb_unnamed(const char *)",
        "void wb_unspecified()",
        "void unprefixed(void)",
        "int wb_data",
    ],
)
def test_a_declaration_outside_the_abi_rules_is_refused_by_name(tmp_path, declaration):
    with pytest.raises(public_api.HeaderError) as error:
        read(tmp_path, f"WB_API {declaration};")
    assert f"sample.h: cannot read `{declaration}`" in str(error.value)


@pytest.mark.parametrize("header", sorted(public_api.HEADERS.glob("*.h")), ids=lambda header: header.name)
def test_every_public_function_has_a_contract(header):
    pairs = pairwise(header.read_text(encoding="utf-8").splitlines())
    assert [line for above, line in pairs if line.startswith("WB_API") and not above.startswith("/// ")] == []


def test_a_folder_without_functions_is_refused(tmp_path):
    with pytest.raises(public_api.HeaderError, match="no header"):
        public_api.read(tmp_path)


def test_the_export_check_names_what_is_missing_and_what_is_extra():
    missing, extra = check_exports.differences({"wb_a", "wb_b"}, {"wb_b", "wbi_c"})
    assert missing.startswith("wb_a is declared")
    assert extra.startswith("wbi_c is exported")
