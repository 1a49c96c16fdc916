"""Against Cite2Site 1.0.6, on the same files and requests."""

import json
import shutil
from pathlib import Path

from . import corpus, peer
from .measure import C2S, require, side_by_side, timed
from .report import Report, compared


def _batch(folder: Path, *program: str) -> float:
    shutil.rmtree(folder / ".c2s", ignore_errors=True)
    timed(folder, *program, "init")
    seconds, printed = timed(folder, *program, "cite-batch", "--request", "batch.json")
    require(len(json.loads(printed)["created"]) == 1000, "The batch was not recorded.")
    return seconds


def _status(folder: Path, citations: int, *program: str) -> float:
    seconds, printed = timed(folder, *program, "status")
    statuses = [each["status"] for each in json.loads(printed)["citations"]]
    require(statuses == ["resolved"] * citations, f"{program[0]} did not resolve them all.")
    return seconds


def _statuses(folder: Path, citations: int) -> tuple[float, float]:
    ours, theirs = folder / f"ours{citations}", folder / f"theirs{citations}"
    corpus.cited(ours, citations)
    peer.fill(theirs, corpus.by_offsets(theirs, corpus.make(theirs, citations)))
    return side_by_side(
        lambda _: _status(ours, citations, C2S, "--json"), lambda _: _status(theirs, citations, peer.C2S)
    )


def run(folder: Path) -> Report:
    peer.install()
    items = corpus.by_offsets(project := folder / "batch", corpus.make(project, 1000))
    (project / "batch.json").write_text(json.dumps({"mode": "all_or_nothing", "items": items}))
    batch = side_by_side(lambda _: _batch(project, C2S, "--json"), lambda _: _batch(project, peer.C2S), 3)
    pairs = [
        ("cite-batch of 1,000 / peer", batch, 1 / 50),
        ("status of 10,000 / peer", _statuses(folder, 10_000), 1 / 5),
        ("status of 10 / peer", _statuses(folder, 10), 2),
    ]
    return compared("Against Cite2Site 1.0.6", pairs)
