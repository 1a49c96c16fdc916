"""A manual of real prose to cite: the docstrings of Python's standard library, a page for each module."""

import ast
import random
import re
import sysconfig
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path

from .corpus import Row
from .measure import C2S, timed

_SKIPPED = {"site-packages", "test", "tests", "idle_test"}
_DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
_SENTENCE = re.compile(r"(?:(?<=\n\n)|(?<=\. )|(?<=\.  ))[A-Z](?:[A-Za-z0-9 ,'()-]|\n(?=\w)){39,300}\.(?=\s)")
_GIT = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0")
COMMITS = 10


@cache
def _pages() -> dict[str, str]:
    library, pages = Path(sysconfig.get_path("stdlib")), {}
    for path in sorted(library.rglob("*.py")):
        if not _SKIPPED & set((name := path.relative_to(library)).parts):
            nodes = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, _DOCUMENTED))
            texts = [(getattr(node, "name", path.stem), ast.get_docstring(node)) for node in nodes]
            pages[name.with_suffix(".md").as_posix()] = "".join(f"## {n}\n\n{text}\n\n" for n, text in texts if text)
    return pages


def _sentences(folder: Path) -> Iterator[Row]:
    """Writes each page as it is reached. The library has some thousands of sentences, so it is used more than once."""
    for edition in count(1):
        for name, text in _pages().items():
            flat = " ".join(text.split())
            if once := [each for each in _SENTENCE.findall(text) if flat.count(" ".join(each.split())) == 1]:
                (path := folder / f"v{edition}" / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, "utf-8")
                yield from ({"artifact": f"v{edition}/{name}", "quote": sentence} for sentence in once)


def commit(folder: Path) -> None:
    timed(folder, *_GIT, "add", "--all")
    timed(folder, *_GIT, "commit", "--quiet", "--message", "Revise")


def start(folder: Path, citations: int) -> list[Row]:
    """Commit the pages and an empty ledger, and return the rows of a batch."""
    rows = list(islice(_sentences(folder), citations))
    timed(folder, *_GIT, "init", "--quiet")
    timed(folder, C2S, "init")
    commit(folder)
    return rows


def edit(folder: Path, rows: list[Row]) -> int:
    """Change a word in a tenth of the cited sentences, over several commits. Returns how many."""
    chosen = random.Random(1).sample(rows, len(rows) // 10)
    for first in range(COMMITS):
        for row in chosen[first::COMMITS]:
            path, edited = folder / row["artifact"], row["quote"].replace(" ", " never ", 1)
            path.write_text(path.read_text("utf-8").replace(row["quote"], edited), "utf-8")
        commit(folder)
    return len(chosen)


def clone(folder: Path, to: Path) -> Path:
    """It has no `quotes/`."""
    timed(folder, *_GIT, "clone", "--quiet", ".", str(to))
    return to
