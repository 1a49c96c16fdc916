"""Real prose in Git with a tenth of its citations edited, at two sizes."""

from pathlib import Path

from . import corpus, prose
from .measure import C2S, Cost, c2s, least, require, timed
from .report import Goal, Report

USUAL, LARGE = 1_000, 10_000
_EXPLAINING = [("status",), ("review",), ("check", "--format", "github")]
_OTHERS = [
    ("citations", "--status", "changed"),
    ("show", "first"),
    ("log",),
    ("diff", f"HEAD~{prose.COMMITS + 1}"),
    ("search", "file descriptor"),
    ("coverage",),
    ("relocate", "--moved", "--dry-run"),
    ("renew", "--dry-run"),
    ("export",),
    ("tag", "first", "--tag", "seen"),
]


def _cost(folder: Path, command: tuple[str, ...], repeats: int = 1) -> Cost:
    as_json = "--format" not in command
    return least([c2s(folder, *command, as_json=as_json, failing=command[0] == "check").cost for _ in range(repeats)])


def _costs(folder: Path, size: int) -> dict[str, Cost]:
    rows = prose.start(folder, size)
    rows[0]["handle"] = "first"
    costs = {"cite-batch": c2s(folder, "cite-batch", "--request", corpus.request(folder.parent, rows)).cost}
    prose.commit(folder)
    edited = prose.edit(folder, rows)
    require(b"%d changed" % edited in timed(folder, C2S, "status")[1], "Not all the edits were found.")
    for place, where in (folder, ""), (prose.clone(folder, folder.with_name(f"clone{size}")), ", in a clone"):
        costs |= {" ".join(each) + where: _cost(place, each, 2) for each in [("check",), *_EXPLAINING]}
    return costs | {each[0]: _cost(folder, each) for each in _OTHERS}


def run(folder: Path) -> Report:
    usual, large = (_costs(folder / f"manual{size}", size) for size in (USUAL, LARGE))
    goals = [
        Goal(f"{name}{where} / check, in CPU", large[name + where].cpu / large["check" + where].cpu, 3)
        for where in ("", ", in a clone")
        for name in map(" ".join, _EXPLAINING)
    ]
    growth = {
        name: (large[name].cpu / cost.cpu, large[name].mebibytes / cost.mebibytes) for name, cost in usual.items()
    }
    for index, measure in enumerate(["CPU", "memory"]):
        worst = max(growth, key=lambda name: growth[name][index])
        goals.append(Goal(f"ten times the size: {measure} of {worst}, which grows most", growth[worst][index], 12))
    rows = [
        [name, f"{usual[name].cpu:.2f}", f"{cost.cpu:.2f}", f"{usual[name].mebibytes:.0f}", f"{cost.mebibytes:.0f}"]
        for name, cost in large.items()
    ]
    header = ["Command", f"CPU s, {USUAL:,}", f"CPU s, {LARGE:,}", f"MiB, {USUAL:,}", f"MiB, {LARGE:,}"]
    return Report("Real prose in Git, a tenth edited", header, rows, goals)
