"""Show findings: to people, or as a report for CI."""

import os
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Annotated, Literal, TypeVar

from typer import Option

from ..answers import CheckAnswer, VerifyAnswer
from ..errors import C2SError
from ..findings import Finding
from ..repository import Repository
from .call import call
from .output import Piece, say, tell
from .render import path_of

Format = Literal["github", "sarif", "junit"]
FormatOption = Annotated[
    Format | None,
    Option(metavar="NAME", help="github, sarif or junit: print a report for CI in place of text or JSON."),
]
STYLES = {"error": "red bold", "warning": "yellow bold", "info": "cyan"}
_Answer = TypeVar("_Answer", CheckAnswer, VerifyAnswer)


def place_of(path: str | None, line: int | None) -> str:
    return f"{path_of(path)}{f':{line}' if line else ''}: " if path else ""


def show_finding(finding: Finding, hint: bool = True) -> None:
    severity, code = (finding.severity, STYLES[finding.severity]), (f" [{finding.code}]", "dim")
    tell(place_of(finding.path, finding.line), severity, code, f": {finding.message}")
    if hint and finding.hint:
        tell((finding.hint, "dim"), indent="  ")


def print_report(
    format: Format,
    open_repository: Callable[[], Repository],
    ask: Callable[[Repository], _Answer],
    verdict: Callable[[_Answer], Sequence[Piece]],
    name: str,
    shard: str | None = None,
) -> int:
    """Standard output gets a report whatever happens, and the log one line. Returns the exit status."""
    from ..integrations.reports import Report, printable

    call.json, folder = False, PurePosixPath()
    try:
        repository = open_repository()
        folder = PurePosixPath(repository.project.relative_to(repository.checkout).as_posix())
        answer = ask(repository)
    except C2SError as error:
        report, status = Report.of_refusal(error, folder, shard), error.exit_status
        remarks = [f"error [{error.code}]: {error.message} {error.hint}"]
    else:
        line = "".join(piece if isinstance(piece, str) else piece[0] for piece in verdict(answer))
        report, status = Report(answer.findings, line, folder, shard), 0 if answer.ok else 1
        remarks = [f"warning: {warning}" for warning in getattr(answer, "warnings", ())]
    call.quiet()
    print((report := report._replace(command=name)).render(format))
    if format == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")) and (summary := report.summary()):
        with open(path, "a", encoding="utf-8") as file:
            file.write(summary)
    for remark in remarks + [report.verdict] * (format != "github"):
        say(printable(remark), error=True)
    return status
