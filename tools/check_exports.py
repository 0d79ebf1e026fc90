"""Checks that a library exports exactly the functions of the public headers. Usage: check_exports.py NM LIBRARY"""

import subprocess
import sys

import public_api


def exported_names(nm: str, library: str) -> set[str]:
    mach_o = library.endswith(".dylib")
    command = [nm, "-P", *(["-g", "-U"] if mach_o else ["-D", "--defined-only"]), library]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {line.split()[0].removeprefix("_" if mach_o else "") for line in listing.splitlines()}


def differences(declared: set[str], exported: set[str]) -> list[str]:
    return [
        *(f"{name} is declared in the public headers and not exported" for name in sorted(declared - exported)),
        *(f"{name} is exported and not declared in the public headers" for name in sorted(exported - declared)),
    ]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    names = public_api.read().names
    if faults := differences(names, exported_names(sys.argv[1], sys.argv[2])):
        sys.exit("\n".join(faults))
    print(f"The library exports the {len(names)} public functions and nothing else.")
