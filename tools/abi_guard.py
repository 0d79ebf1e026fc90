"""Compares the ABI with its baseline, or renews the baseline. docs/compatibility.md says what counts as a break.

abidiff reads a model of the library: its public headers, compiled with debug information and an empty body for each
function. Unlike the library itself, the model is the same at any optimisation, holds nothing internal, and reaches the
structs that no function mentions. The compiler ties the library to those headers, and nm to the list of exports.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import check_exports
import public_api

BASELINE = Path(__file__).resolve().parent.parent / "tests" / "abi" / "baseline"
COMPILER = (os.environ.get("CC", "cc"), "-std=c11", "-w")
ABIDW = ("abidw", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed", "--no-architecture")
ABIDW_FORMAT = ("--no-parameter-names", "--no-write-default-sizes", "--type-id-style", "hash")
# What abidiff calls harmless, such as a renamed member, still breaks a program's source.
ABIDIFF = ("abidiff", "--no-added-syms", "--harmless", "--no-default-suppression", "--no-show-locs")
PARAMETER_NAME = re.compile(r" ?\b\w+(?=(\[\w*\])*(,|$))")
SHOW_CONSTANT = r"""
#include <stdio.h>
static void integer(const char *name, long long value) { printf("%s %lld\n", name, value); }
static void real(const char *name, double value) { printf("%s %.17g\n", name, value); }
static void text(const char *name, const char *value) { printf("%s \"%s\"\n", name, value); }
#define SHOW(name) _Generic((name), char *: text, float: real, double: real, default: integer)(#name, name);
"""


class GuardError(Exception):
    """The comparison could not be made."""


def output_of(*command: str | Path, source: str | None = None) -> str:
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if result.returncode:
        raise GuardError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def compile_with(headers: Path, source: str, *options: str | Path) -> str:
    """Runs the compiler on all the headers, followed by `source`."""
    includes = "".join(f"#include <{path.relative_to(headers.parent)}>\n" for path in sorted(headers.rglob("*.h")))
    return output_of(*COMPILER, f"-I{headers.parent}", *options, "-x", "c", "-", source=includes + source)


def build_model(headers: Path, library: Path, debug: str = "-g") -> Path:
    bodies = []
    for function in public_api.read(headers).functions:
        parameters = ", ".join(f"{parameter.type} {parameter.name}" for parameter in function.parameters)
        bodies.append(f"{function.result} {function.name}({parameters or 'void'}) {{}}\n")
    structs = set(re.findall(r"\bstruct (wb_\w+) *\{", compile_with(headers, "", "-E")))
    bodies += [f"void struct_{name}(struct {name} *unused) {{}}\n" for name in sorted(structs)]
    compile_with(headers, "".join(bodies), debug, "-shared", "-fPIC", "-o", library)
    return library


def describe(library: Path) -> Element:
    """What abidw finds in a library."""
    corpus = ElementTree.fromstring(output_of(*ABIDW, *ABIDW_FORMAT, library))
    symbols = {symbol.get("name") for symbol in corpus.iter("elf-symbol")}
    # abidiff would compare the names alone, and pass.
    if not symbols or symbols - {function.get("name") for function in corpus.iter("function-decl")}:
        raise GuardError(f"{library.name} has no debug information, so its types cannot be compared: compile with -g")
    return corpus


def constants(headers: Path, scratch: Path) -> dict[str, str]:
    """The value of every enumerator, and of every macro that is a number or a string. abidiff sees neither."""
    enumerators = re.findall(r"\bWB_\w+", re.sub(r'"(\\.|[^"\\])*"', "", compile_with(headers, "", "-E", "-P")))
    macros = re.findall(r'^#define (WB_\w+) (?:[-\d"(]|WB_)', compile_with(headers, "", "-E", "-dM"), re.MULTILINE)
    calls = "".join(f"SHOW({name})\n" for name in sorted({*enumerators, *macros}))
    compile_with(headers, f"{SHOW_CONSTANT}int main(void) {{\n{calls}}}\n", "-o", scratch / "constants")
    return parse_list(output_of(scratch / "constants"))


def exports(headers: Path) -> dict[str, str]:
    """Each function's types as they are spelt. abidiff takes every handle for the integer that it is."""
    return {
        function.name: f"({', '.join(parameter.type for parameter in function.parameters)}) -> {function.result}"
        for function in public_api.read(headers).functions
    }


def wrappers(headers: Path) -> dict[str, str]:
    """The types of each inline function. Those of a plugin follow its reflected methods, which no symbol stands for."""
    text = " ".join(compile_with(headers, "", "-E", "-P").split())
    return {
        name: f"({PARAMETER_NAME.sub('', parameters.strip())}) -> {result.strip()}"
        for result, name, parameters in re.findall(r"static inline ([\w *]+?)\b(wb_\w+)\(([^{]*)\) \{", text)
    }


def lists(headers: Path, scratch: Path) -> dict[str, dict[str, str]]:
    """What each text file of a baseline should hold."""
    return {
        "constants.txt": constants(headers, scratch),
        "exports.txt": exports(headers),
        "wrappers.txt": wrappers(headers),
    }


def parse_list(text: str) -> dict[str, str]:
    return dict(line.split(" ", 1) for line in text.splitlines())


def drop_growth(corpus: Element, baseline: Element) -> list[str]:
    """Takes out of `corpus` the members that its descriptors have gained at their ends, and lists the misplaced ones.

    abidiff's own suppression for this would hide every other change in the same struct.
    """
    faults = []
    known = {struct.get("name"): struct for struct in baseline.iter("class-decl") if len(struct)}
    for struct in corpus.iter("class-decl"):
        old = known.get(struct.get("name"))
        if old is None or len(struct) <= len(old):
            continue
        # A wrapper's options may grow too. Only inline code sees them, so their padding does not matter.
        is_descriptor = old[0][0].get("name") == "struct_size"
        if not is_descriptor and not old.attrib["name"].endswith("_options"):
            continue
        old_names = {member[0].get("name") for member in old}
        for member in struct[len(old) :]:
            if member[0].get("name") in old_names:
                continue
            if is_descriptor and int(member.attrib["layout-offset-in-bits"]) < int(old.attrib["size-in-bits"]):
                faults.append(
                    f"{struct.get('name')}.{member[0].get('name')} lies in what was padding, which an older program "
                    "leaves undefined: put a member of 8 bytes first"
                )
            struct.remove(member)
        struct.set("size-in-bits", old.attrib["size-in-bits"])
    return faults


def write_corpus(corpus: Element, path: Path) -> None:
    """Writes a line for each function and each member, without what never varies."""
    for element in corpus.iter():
        for attribute in ("access", "visibility", "binding", "mangled-name"):
            if element.tag != "elf-symbol":
                element.attrib.pop(attribute, None)
    text = ElementTree.tostring(corpus, encoding="unicode").replace(" />", "/>")
    text = re.sub(r"\s+(?=<(var-decl|parameter|return|/data-member|/function-decl|/function-type)\b)", "", text)
    path.write_text(re.sub(r"\n +", "\n", text) + "\n", encoding="utf-8")


def type_breaks(baseline: Path, model: Path) -> list[str]:
    corpus, current = describe(model), model.with_suffix(".abi")
    faults = drop_growth(corpus, ElementTree.parse(baseline / "worldbit.abi").getroot())
    write_corpus(corpus, current)
    result = subprocess.run([*ABIDIFF, baseline / "worldbit.abi", current], capture_output=True, text=True, check=False)
    if result.returncode & 1 or result.returncode < 0:
        raise GuardError(f"abidiff failed:\n{result.stdout}{result.stderr}")
    return [*faults, result.stdout] if result.returncode else faults


def breaks(baseline: Path, headers: Path) -> list[str]:
    """The ways in which the headers would break a program that was built when the baseline was."""
    with tempfile.TemporaryDirectory() as scratch:
        faults = type_breaks(baseline, build_model(headers, Path(scratch, "model.so")))
        for file, now in lists(headers, Path(scratch)).items():
            for name, value in parse_list((baseline / file).read_text(encoding="utf-8")).items():
                if now.get(name) != value:
                    faults.append(f"{name} was {value}, and is {now.get(name, 'gone')}")
    return faults


def export_faults(baseline: Path, exported: set[str]) -> list[str]:
    listed = set(parse_list((baseline / "exports.txt").read_text(encoding="utf-8")))
    return [
        *(f"{name} is no longer exported" for name in sorted(listed - exported)),
        *(f"{name} is new: if it is meant to stay, run `make abi-baseline`" for name in sorted(exported - listed)),
    ]


def renew(baseline: Path, headers: Path) -> None:
    baseline.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = describe(build_model(headers, Path(scratch, "model.so")))
        files = lists(headers, Path(scratch))
    write_corpus(corpus, baseline / "worldbit.abi")
    for file, values in files.items():
        (baseline / file).write_text("".join(f"{name} {values[name]}\n" for name in sorted(values)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Guards the ABI.")
    parser.add_argument("--baseline", type=Path, default=BASELINE)
    parser.add_argument("--headers", type=Path, default=public_api.HEADERS)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check", help="fail on a break").add_argument("library")
    renewal = commands.add_parser("renew", help="record the ABI as it is, unless that hides a break")
    renewal.add_argument("--accept-breaks", action="store_true")
    arguments = parser.parse_args()

    faults = [] if getattr(arguments, "accept_breaks", False) else breaks(arguments.baseline, arguments.headers)
    if arguments.command == "check":
        faults += export_faults(arguments.baseline, check_exports.exported_names("nm", arguments.library))
    if faults:
        sys.exit("\n".join(["The ABI differs from its baseline; see docs/compatibility.md.", *faults]))
    if arguments.command == "renew":
        renew(arguments.baseline, arguments.headers)
    print("The ABI agrees with its baseline.")


if __name__ == "__main__":
    try:
        main()
    except (GuardError, FileNotFoundError) as error:
        sys.exit(f"error: {error}")
