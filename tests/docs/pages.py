"""Reads the Markdown pages: their code blocks, headings and prose."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"\s*(?:```+|~~~+)\s*(.*)")
HEADING = re.compile(r"#+ (.+)")


@dataclass(frozen=True)
class Block:
    language: str
    anchor: str  # of the heading above it
    path: Path
    line: int  # of its first line of code
    code: str

    @property
    def place(self) -> str:
        return f"{self.path.relative_to(ROOT)}:{self.line}"


@dataclass(frozen=True)
class Page:
    name: str  # "queries" for docs/queries.md; otherwise its path, as "README"
    path: Path
    blocks: tuple[Block, ...]
    anchors: frozenset[str]
    prose: str  # the text with its blocks left blank

    def samples(self, language: str) -> list[Block]:
        return [block for block in self.blocks if block.language == language]


def read(path: Path) -> Page:
    blocks: list[Block] = []
    prose: list[str] = []
    anchors: set[str] = set()
    repeats: Counter[str] = Counter()
    anchor = ""
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    for number, line in lines:
        if fence := FENCE.fullmatch(line):
            code = []
            for _, inner in lines:
                if FENCE.fullmatch(inner):
                    break
                code.append(inner + "\n")
            else:
                raise ValueError(f"{path}:{number}: the block is never closed")
            blocks.append(Block(fence[1], anchor, path, number + 1, "".join(code)))
            prose += [""] * (len(code) + 2)
            continue
        if heading := HEADING.fullmatch(line):
            # As GitHub makes them.
            slug = re.sub(r"[^\w\- ]", "", heading[1].lower()).replace(" ", "-")
            anchor = f"{slug}-{repeats[slug]}" if repeats[slug] else slug
            repeats[slug] += 1
            anchors.add(anchor)
        prose.append(line)
    name = path.relative_to(ROOT).with_suffix("").as_posix().removeprefix("docs/")
    return Page(name, path, tuple(blocks), frozenset(anchors), "\n".join(prose))


PAGES = {
    page.name: page
    for pattern in ("*.md", "docs/**/*.md", "examples/**/*.md", "packaging/**/*.md")
    for page in map(read, sorted(ROOT.glob(pattern)))
}


def having(language: str) -> list[str]:
    """The names of the pages that have samples in a language."""
    return [name for name, page in PAGES.items() if page.samples(language)]


def text_of(*patterns: str) -> str:
    """All the text of the project's files that match."""
    return "".join(path.read_text(encoding="utf-8") for pattern in patterns for path in sorted(ROOT.glob(pattern)))
