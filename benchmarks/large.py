"""100,000 citations in 2,000 files against the floor and against an empty ledger; and ten times as many."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from . import corpus
from .measure import C2S, c2s, require, side_by_side, timed
from .report import Goal, Report, compared

SIZE = 100_000
SPLINTERS = 20_000
_FLOOR = (sys.executable, "-P", str(Path(__file__).with_name("floor.py")))
_Pair = tuple[str, tuple[float, float], float | None]


def _check(folder: Path, citations: int = SIZE) -> Callable[[int], float]:
    def run(_: int) -> float:
        seconds, printed = timed(folder, C2S, "check")
        require(b"%d resolved" % citations in printed, f"Not all were found: {printed[-200:]!r}")
        return seconds

    return run


def _against_floor(name: str, folder: Path, most: float) -> _Pair:
    return name, side_by_side(_check(folder), lambda _: timed(folder, *_FLOOR)[0], 3), most


def _single(name: str, full: Path, empty: Path, first: int) -> list[_Pair]:
    """Each round cites a new line, names it and looks it up."""
    seconds: dict[tuple[str, Path], list[float]] = {}
    for number in range(first, first + 7):
        place = ("--artifact", "000500.md", "--lines", str(1 + 6 * number))
        commands = {
            "cite-selection": (*place, "--handle", f"first-{number}"),
            "set-handle": (f"first-{number}", "--handle", f"second-{number}"),
            "lookup-actions": place,
        }
        for command, args in commands.items():
            for folder in (full, empty):
                seconds.setdefault((command, folder), []).append(timed(folder, C2S, command, *args)[0])
    return [(f"{each}{name} / empty", (min(seconds[each, full]), min(seconds[each, empty])), 1.5) for each in commands]


def run(folder: Path) -> Report:
    corpus.cited(original := folder / "original", SIZE)
    shutil.rmtree(original / ".c2s" / "quotes")
    pairs: list[_Pair] = []
    for name in ("", f", {SPLINTERS:,} more segments"):
        project = shutil.copytree(original, folder / f"project{len(pairs)}")
        if name:
            corpus.splinter(project, SPLINTERS)
        pairs.append(_against_floor(f"check{name} / floor", project, 3))
        corpus.shift(project)
        pairs.append(_against_floor(f"check, all shifted{name} / floor", project, 8))
        corpus.make(empty := folder / f"empty{len(pairs)}", 1000)
        corpus.shift(empty)
        timed(empty, C2S, "init")
        # So many segments are what `pack` is for, so their cost before it is shown and is no goal.
        pairs += [(what, seconds, None if name else most) for what, seconds, most in _single(name, project, empty, 0)]
    timed(project, C2S, "pack")
    pairs += _single(f"{name}, packed", project, empty, 7)
    return compared(f"{SIZE:,} citations", pairs)


def million(folder: Path) -> Report:
    corpus.cited(small := folder / "small", SIZE)
    corpus.cited(large := folder / "large", 10 * SIZE)
    report = compared(
        f"{10 * SIZE:,} citations",
        [("check / check of a tenth", side_by_side(_check(large, 10 * SIZE), _check(small), 2), 12)],
    )
    return report._replace(
        goals=[*report.goals, Goal("check: peak GB", c2s(large, "check").cost.mebibytes * 2**20 / 1e9, 3)]
    )
