"""What the packages share: the version, installing a CMake tree, and archives whose bytes depend on the files alone."""

import gzip
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = (ROOT / "VERSION").read_text(encoding="utf-8").strip()
NOTICES = "THIRD-PARTY-NOTICES.txt"
# The earliest time that a zip file can hold.
EPOCH = 315_532_800


def install(tree: Path, prefix: Path, *components: str) -> Path:
    for component in components:
        command: list[str | Path] = ["cmake", "--install", tree, "--prefix", prefix, "--component", component]
        subprocess.run([*command, "--strip"], check=True, stdout=subprocess.DEVNULL)
    return prefix


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def stage_natives(tree: Path, scratch: Path, folder: Path) -> None:
    """Puts the library, under the name that .NET and Mono look for, and its side modules in a folder."""
    prefix = install(tree, scratch / tree.name, "runtime")
    for path in (*prefix.glob("bin/*"), *prefix.glob("lib/*")):
        copy(path, folder / (path.stem if ".so." in path.name else path.name))


def write_tar(folder: Path, archive: Path) -> Path:
    """Packs a folder, under its own name."""

    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        entry.mtime, entry.uid, entry.gid, entry.uname, entry.gname = EPOCH, 0, 0, "", ""
        return entry

    with gzip.GzipFile(archive, "wb", mtime=0) as stream, tarfile.open(fileobj=stream, mode="w") as tar:
        tar.add(folder, folder.name, filter=anonymous)
    return archive


def write_zip(folder: Path, archive: Path) -> Path:
    """Packs what a folder holds."""
    with zipfile.ZipFile(archive, "w") as packed:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            entry.external_attr = 0o100644 << 16
            packed.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return archive
