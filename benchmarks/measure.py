"""Measure one `c2s` process, start-up included."""

import json
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

C2S = str(Path(sys.executable).with_name("c2s"))


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float


class Run(NamedTuple):
    cost: Cost
    answer: dict[str, Any]
    opened: Counter[Path]
    """Empty unless audited, as the hook costs time."""


def c2s(folder: Path, *args: str, audit: bool = False, as_json: bool = True, failing: bool = False) -> Run:
    """With `failing`, it must find problems."""
    usage = folder.parent / "usage.json"
    child = [sys.executable, "-P", str(Path(__file__).with_name("child.py")), str(usage), "audit" if audit else "time"]
    wall, cpu = time.perf_counter(), _children_cpu()
    done = subprocess.run([*child, *["--json"] * as_json, *args], cwd=folder, env=_environment(), capture_output=True)
    wall, cpu = time.perf_counter() - wall, _children_cpu() - cpu
    require(done.returncode == failing, f"c2s {' '.join(args)} failed: {(done.stdout + done.stderr)[:500]!r}")
    used = json.loads(usage.read_text())
    answer = json.loads(done.stdout) if as_json else {}
    return Run(Cost(wall, cpu, used["peak"] / 2**20), answer, Counter(map(Path, used["opened"])))


def timed(folder: Path, *command: str) -> tuple[float, bytes]:
    """The seconds that a program takes, and what it prints. It must succeed."""
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=_environment(), capture_output=True)
    seconds = time.perf_counter() - began
    require(done.returncode == 0, f"{' '.join(command)} failed: {(done.stdout + done.stderr)[:500]!r}")
    return seconds, done.stdout


def side_by_side(ours: Callable[[int], float], theirs: Callable[[int], float], repeats: int = 5) -> tuple[float, float]:
    """They take turns, so that a busy moment falls on both. Each is given the round's number."""
    rounds = [(ours(number), theirs(number)) for number in range(repeats)]
    return min(each[0] for each in rounds), min(each[1] for each in rounds)


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("C2S_")}


def least(costs: Sequence[Cost]) -> Cost:
    """Other work on the machine only ever adds to a figure."""
    return Cost(*map(min, zip(*costs, strict=True)))


def require(condition: bool, problem: str) -> None:
    """A quick wrong answer is no result."""
    if not condition:
        sys.exit(problem)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
