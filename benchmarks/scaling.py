"""Ten times the citations should cost about ten times as much, and no more."""

from collections import defaultdict
from pathlib import Path

from . import corpus
from .measure import Cost, c2s, least, require
from .report import Goal, Report

SMALL, LARGE = 1_000, 10_000
# One citation pays for start-up and imports, which would otherwise flatter the ratios.
BASE = 1
REPEATS = 3
# Linear cost gives 10 and quadratic 100. The room above 10 is for noise in the small run.
MOST_GROWTH = 20


def run(folder: Path) -> Report:
    samples: dict[str, dict[int, list[Cost]]] = defaultdict(lambda: defaultdict(list))
    for repeat in range(REPEATS):
        for size in (BASE, SMALL, LARGE):
            for name, cost in _round(folder / f"{size}-{repeat}", size).items():
                samples[name][size].append(cost)
    rows, goals = [], []
    for name, sizes in samples.items():
        costs = {size: least(each) for size, each in sizes.items()}
        rows += [[name, f"{n:,}", f"{c.wall:.2f}", f"{c.cpu:.2f}", f"{c.mebibytes:.0f}"] for n, c in costs.items()]
        base, small, large = costs[BASE], costs[SMALL], costs[LARGE]
        goals += [
            Goal(f"{name}: CPU growth", large.cpu / small.cpu, LARGE / SMALL),
            _growth(f"{name}: net CPU growth", base.cpu, small.cpu, large.cpu),
            _growth(f"{name}: net memory growth", base.mebibytes, small.mebibytes, large.mebibytes),
        ]
    return Report("Cost against work", ["Command", "Citations", "Wall s", "CPU s", "Peak MiB"], rows, goals)


def _growth(name: str, base: float, small: float, large: float) -> Goal:
    # A difference under a tenth of the start-up cost is lost in that cost's noise.
    noise = base / 10
    remark = " (lower estimate)" if small - base < noise else ""
    return Goal(name + remark, (large - base) / max(small - base, noise), MOST_GROWTH)


def _round(folder: Path, size: int) -> dict[str, Cost]:
    request = corpus.request(folder, corpus.make(folder, size))
    c2s(folder, "init")
    runs = {"cite-batch": c2s(folder, "cite-batch", "--request", request), "check, untouched": c2s(folder, "check")}
    corpus.shift(folder)
    runs["check, all shifted"] = c2s(folder, "check")
    records = c2s(folder, "status").answer["citations"]
    shifted = sum(record["status"] == "resolved" and "shifted" in record["flags"] for record in records)
    require(shifted == size, f"{shifted} of {size} citations were found shifted.")
    return {name: each.cost for name, each in runs.items()}
