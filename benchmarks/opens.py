"""Each artifact and each segment should be opened once, however many citations it serves."""

from pathlib import Path

from . import corpus
from .measure import c2s
from .report import Goal, Report

CITATIONS = 10_000
BATCHES = 4


def run(folder: Path) -> Report:
    folder /= "project"
    rows = corpus.make(folder, CITATIONS)
    c2s(folder, "init")
    # Every batch touches every artifact, and the last one meets a ledger of several segments.
    for batch in range(BATCHES - 1):
        c2s(folder, "cite-batch", "--request", corpus.request(folder, rows[batch::BATCHES]))
    last = corpus.request(folder, rows[BATCHES - 1 :: BATCHES])
    counts = {
        "cite-batch": _count(folder, "cite-batch", "--request", last),
        "check, untouched": _count(folder, "check"),
    }
    corpus.shift(folder)
    counts["check, all shifted"] = _count(folder, "check")
    table = [
        [name, kind, str(len(opens)), str(sum(opens))]
        for name, kinds in counts.items()
        for kind, opens in kinds.items()
    ]
    goals = [
        Goal(f"{name}: files not opened exactly once", sum(n != 1 for opens in kinds.values() for n in opens), 0)
        for name, kinds in counts.items()
    ]
    return Report("Files opened", ["Command", "Kind", "Files", "Opens"], table, goals)


def _count(folder: Path, *args: str) -> dict[str, list[int]]:
    files = {"artifacts": corpus.artifacts(folder), "segments": list(folder.glob(".c2s/events/*.jsonl"))}
    opened = c2s(folder, *args, audit=True).opened
    return {kind: [opened[path] for path in paths] for kind, paths in files.items()}
