"""Seeded files to cite, the same on every machine."""

import json
import random
import string
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .measure import C2S, timed

BATCH = 100_000
PASSAGES_A_FILE = 50
Row = dict[str, str]


def make(folder: Path, citations: int) -> list[Row]:
    """Write Markdown files in which every third paragraph is to be cited, and return the batch's rows."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(5000)]
    folder.mkdir(parents=True)
    rows = []
    for first in range(0, citations, PASSAGES_A_FILE):
        name, count = f"{first:06}.md", min(PASSAGES_A_FILE, citations - first)
        paragraphs = [" ".join(chance.choices(words, k=chance.randint(8, 30))) + "." for _ in range(3 * count)]
        (folder / name).write_text("\n\n".join(paragraphs) + "\n")
        rows += [{"artifact": name, "quote": quote} for quote in paragraphs[1::3]]
    return rows


def request(folder: Path, rows: Sequence[Row]) -> str:
    path = folder / "request.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def artifacts(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.md"))


def shift(folder: Path) -> None:
    """Move every passage, so that none is found at its recorded offset."""
    for path in artifacts(folder):
        path.write_text("A new opening paragraph pushes all the others down.\n\n" + path.read_text())


def by_offsets(folder: Path, rows: Sequence[Row]) -> list[dict[str, Any]]:
    """The rows in the one form that Cite2Site 1.0 takes too."""
    items = []
    for number, row in enumerate(rows):
        start = (folder / row["artifact"]).read_text().index(row["quote"])
        locator = {"start": start, "end": start + len(row["quote"])}
        items.append({"client_item_id": str(number), "artifact": {"uri": row["artifact"]}, "locator": locator})
    return items


def cited(folder: Path, citations: int) -> list[Row]:
    rows = make(folder, citations)
    timed(folder, C2S, "init")
    for first in range(0, citations, BATCH):
        timed(folder, C2S, "cite-batch", "--request", request(folder, rows[first : first + BATCH]))
    return rows


def splinter(folder: Path, events: int) -> None:
    """Give each of the last events a segment of its own, as if it had been cited alone."""
    last = max(folder.glob(".c2s/events/*.jsonl"))
    lines = last.read_bytes().splitlines(keepends=True)
    last.unlink()
    for part in [lines[:-events], *([line] for line in lines[-events:])]:
        name = f"{json.loads(part[0])['clock']:010}-{json.loads(part[-1])['id'][:24]}.jsonl"
        last.with_name(name).write_bytes(b"".join(part))
