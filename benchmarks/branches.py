"""`adopt` and `diff`, against a tenth as many references and events."""

import shutil
from collections.abc import Callable
from pathlib import Path

from cite2site import Repository

from .measure import Cost, c2s, require, timed
from .report import Report, compared

SIZE = 300
_GIT = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0")


def _commit(folder: Path) -> None:
    timed(folder, *_GIT, "add", "-A")
    timed(folder, *_GIT, "commit", "-qm", "work")


def _function(number: int, times: int = 3) -> str:
    return f"def job_{number}(queue):\n    return queue.run('job {number}', times={times})\n\n\n"


def _documented(folder: Path, size: int, each_file: int, each_commit: int) -> None:
    """Half of the references are blocks. At the end every line shifts, and every sentence is reworded."""
    folder.mkdir()
    timed(folder, *_GIT, "init", "-q")
    for number in range(size):
        name, line = f"m{number // each_file}", number % each_file * 4 + 2
        said = f"is set at `{name}.py:{line}`." if number % 2 else f"is so:\n\n```python\n{_function(number)}```"
        with open(folder / f"{name}.py", "a") as code, open(folder / f"{name}.md", "a") as doc:
            code.write(_function(number))
            doc.write(f"The count of job {number} {said}\n\n")
        if (number + 1) % each_commit == 0:
            _commit(folder)
    for path in folder.glob("m*"):
        text = path.read_text()
        path.write_text(f"import os\n\n\n{text}" if path.suffix == ".py" else text.replace("The count", "The limit"))
    _commit(folder)
    Repository.init(folder)


def _costs(folder: Path, size: int, each_file: int, each_commit: int) -> dict[str, Cost]:
    _documented(folder, size, each_file, each_commit)
    first, again = c2s(folder, "adopt", ".", "--write"), c2s(folder, "adopt", ".")
    resolved = [row for row in first.answer["adopted"] if row["status"] == "resolved"]
    require(len(resolved) == size and not again.answer["batch_id"], "The references were not all adopted at once.")
    _commit(folder)
    repository = Repository(folder)
    for path in folder.glob("*.py"):
        path.write_text(path.read_text().replace("times=3", "times=9"))
    for row in resolved[::25]:
        repository.accept_current(row["citation_id"], lines=str(row["current"]["line"] + (row["kind"] == "block")))
    _commit(folder)
    shutil.rmtree(folder / ".c2s" / "quotes")
    whole, accepted = c2s(folder, "diff", "HEAD~2"), c2s(folder, "diff", "HEAD~")
    events = [event for citation in accepted.answer["citations"] for event in citation["events"]]
    require(len(whole.answer["citations"]) == size, "The diff lacks some citations.")
    require(sum("times=3" in event["old"]["text"] for event in events) == size // 25, "The diff lacks some words.")
    runs = {"adopt --write": first, "adopt again": again, "diff of all": whole, "diff of acceptances": accepted}
    return {name: run.cost for name, run in runs.items()}


def run(folder: Path) -> Report:
    pairs: list[tuple[str, tuple[float, float], float | None]] = []
    shapes: dict[str, Callable[[int], tuple[int, int]]] = {
        "many files and commits": lambda size: (20, 10),
        "one file, ten commits": lambda size: (size, size // 10),
        "one file, many commits": lambda size: (size, 10),
    }
    for shape, counts in shapes.items():
        few, many = (_costs(folder / f"{shape} {size}", size, *counts(size)) for size in (SIZE, 10 * SIZE))
        for name in few:
            # There, ten times the versions of a file ten times as long are a hundred times the text to read.
            goal = None if (shape, name) == ("one file, many commits", "adopt --write") else 12
            pairs.append((f"{name}, {shape}", (many[name].cpu, few[name].cpu), goal))
    return compared(f"CPU for {10 * SIZE:,} references against {SIZE}, Git's included", pairs)
