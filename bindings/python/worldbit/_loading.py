"""Loads the extension before anything uses it, and explains a library that the system cannot bind it to."""

import importlib
import re

# The extension checks the ABI version itself, but it never runs if the library lacks one of its functions. The system
# then says so, in these words on Linux, macOS and Windows.
_UNBOUND = re.compile(r"undefined symbol: wb_|not found.*_wb_|procedure could not be found")

try:
    importlib.import_module("._native", __package__)
except ImportError as error:
    if not _UNBOUND.search(str(error)):
        raise
    raise ImportError(
        "the libworldbit that was loaded has another ABI version than this worldbit package, or is an older release: "
        f"install the package again, or take the other library off the search path ({error})"
    ) from None
