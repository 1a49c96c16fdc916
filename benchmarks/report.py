"""What a benchmark returns, and how it is printed."""

import os
import platform
from collections.abc import Sequence
from typing import NamedTuple


class Goal(NamedTuple):
    name: str
    value: float
    most: float

    @property
    def met(self) -> bool:
        return self.value <= self.most


class Report(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    goals: Sequence[Goal]


def compared(title: str, pairs: Sequence[tuple[str, tuple[float, float], float | None]]) -> Report:
    """Each pair has a name, our seconds and the other's, and the highest ratio if it has a goal."""
    rows = [[name, f"{ours:.3f}", f"{theirs:.3f}"] for name, (ours, theirs), _ in pairs]
    goals = [Goal(name, ours / theirs, most) for name, (ours, theirs), most in pairs if most]
    return Report(title, ["Work", "Seconds", "Against"], rows, goals)


def print_machine() -> None:
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{system}, load {os.getloadavg()[0]:.1f}, Python {platform.python_version()}", flush=True)


def print_report(report: Report) -> None:
    print(f"\n## {report.title}\n")
    _table(report.header, report.rows)
    print()
    goals = [
        [goal.name, f"{goal.value:.3g}", f"{goal.most:g}", "met" if goal.met else "MISSED"] for goal in report.goals
    ]
    _table(["Goal", "Measured", "At most", "Result"], goals)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Markdown, so that the figures can go into the docs as they are."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in [header, ["-" * width for width in widths], *rows]:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|", flush=True)
