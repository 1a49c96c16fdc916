"""Verify the ledger and every citation. Exits 1 on a problem.

Example:
  c2s check --since origin/main
  c2s check --changed-since origin/main --format github
"""

from pathlib import PurePosixPath
from typing import Annotated, Literal

from msgspec.structs import replace
from typer import Option

from ...answers import CheckAnswer
from ...check.requests import Check
from ...errors import C2SError
from ..call import call
from ..options import OMITTED
from ..output import Piece, emit, say, tell
from ..render import count, path_of, summary

_STYLES = {"error": "red bold", "warning": "yellow bold", "info": "cyan"}


def run(
    request: Annotated[Check, {"current_lines": OMITTED}],
    format: Annotated[
        Literal["github", "sarif", "junit"] | None,
        Option(metavar="NAME", help="github, sarif or junit: print a report for CI in place of text or JSON."),
    ] = None,
) -> int:
    if format:
        return _report(replace(request, current_lines=True), format)
    answer = call.ask(request)
    emit(answer, lambda answer: _checked(answer, request.shard))
    return 0 if answer.ok else 1


def _report(request: Check, format: Literal["github", "sarif", "junit"]) -> int:
    """Standard output gets a report whatever happens, and the log one line."""
    from ...integrations.reports import Report, printable

    call.json, folder, shard = False, PurePosixPath(), request.shard
    try:
        repository = call.open()
        folder = PurePosixPath(repository.project.relative_to(repository.checkout).as_posix())
        answer = call.ask(request)
    except C2SError as error:
        report, status = Report.of_refusal(error, folder, shard), error.exit_status
        remarks = [f"error [{error.code}]: {error.message} {error.hint}"]
    else:
        verdict = "".join(piece if isinstance(piece, str) else piece[0] for piece in _verdict(answer, shard))
        report, status = Report(answer.findings, verdict, folder, shard), 0 if answer.ok else 1
        remarks = [f"warning: {warning}" for warning in getattr(answer, "warnings", ())]
    call.quiet()
    print(report.render(format))
    for remark in remarks + [report.verdict] * (format != "github"):
        say(printable(remark), error=True)
    return status


def _checked(answer: CheckAnswer, shard: str | None) -> None:
    for finding in answer.findings:
        place = f"{path_of(finding.path)}{f':{finding.line}' if finding.line else ''}: " if finding.path else ""
        tell(
            place, (finding.severity, _STYLES[finding.severity]), (f" [{finding.code}]", "dim"), f": {finding.message}"
        )
        if finding.hint:
            tell((finding.hint, "dim"), indent="  ")
    say(*_verdict(answer, shard))


def _verdict(answer: CheckAnswer, shard: str | None) -> list[Piece]:
    left_out = getattr(answer, "left_out", None)
    return [
        ("Passed. ", "green bold") if answer.ok else ("Failed. ", "red bold"),
        f"Shard {shard.strip()}, " if shard else "",
        *summary(answer.summary),
        f" ({answer.not_checked} not checked)" if answer.not_checked else "",
        f"; {count(answer.events, 'event')} verified.",
        "" if left_out is None else f" Left out {count(left_out, 'finding')} that the merge base has too.",
    ]
