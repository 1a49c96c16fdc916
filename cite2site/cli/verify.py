"""`check` and `repair`."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from ..answers import CheckAnswer, PackAnswer, RepairAnswer
from ..errors import C2SError
from .options import DryRun, Writer
from .output import Piece, call, emit, say, tell
from .render import count, path_of, summary

if TYPE_CHECKING:
    from ..integrations.reports import Format
    from ..repository import Repository

_Since = Annotated[str | None, Option(metavar="GIT_REF", help="Every event at this commit must still be here.")]
_STYLES = {"error": "red bold", "warning": "yellow bold", "info": "cyan"}


def check(
    since: _Since = None,
    expect_head: Annotated[list[str] | None, Option(metavar="EVENT", help="This event must be here.")] = None,
    changed_since: Annotated[
        str | None, Option(metavar="GIT_REF", help="Leave out what was already wrong at the merge base with it.")
    ] = None,
    shard: Annotated[str | None, Option(metavar="K/N", help="Check only the Kth of N parts, split by file.")] = None,
    format: Annotated[
        Literal["github", "sarif", "junit"] | None,
        Option(metavar="NAME", help="github, sarif or junit: print a report for CI in place of text or JSON."),
    ] = None,
) -> int:
    """Verify the ledger and every citation. Exits 1 on a problem.

    \b
    Example:
      c2s check --since origin/main
      c2s check --changed-since origin/main --format github
    """

    def ask(repository: "Repository") -> CheckAnswer:
        return repository.check(
            since=since,
            expect_heads=expect_head or (),
            changed_since=changed_since,
            shard=shard,
            current_lines=format is not None,
        )

    if format:
        return _report(ask, format, shard)
    answer = ask(call.open())
    emit(answer, lambda answer: _checked(answer, shard))
    return 0 if answer.ok else 1


def _report(ask: Callable[["Repository"], CheckAnswer], format: "Format", shard: str | None) -> int:
    """Standard output gets a report whatever happens, and the log one line."""
    from ..integrations.reports import Report, printable

    call.json, folder = False, PurePosixPath()
    try:
        repository = call.open()
        folder = PurePosixPath(repository.project.relative_to(repository.checkout).as_posix())
        answer = ask(repository)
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


def repair(
    writer: Writer,
    since: _Since = None,
    no_restore: Annotated[bool, Option("--no-restore", help="Record the loss even where Git has a copy.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Restore segments from Git, and record what is lost.

    A damaged segment is kept in .c2s/local/damaged, and its intact events stay in the ledger.

    \b
    Example:
      c2s repair --dry-run
    """
    emit(call.open(writer).repair(since=since, restore=not no_restore, dry_run=dry_run), _repaired)


def _repaired(answer: RepairAnswer) -> None:
    steps = {
        ("Restored from Git", "Would restore from Git"): answer.restored,
        ("Set aside, keeping its intact events", "Would set aside, keeping its intact events"): answer.set_aside,
        ("Recorded as lost", "Would record as lost"): answer.lost,
    }
    for verbs, names in steps.items():
        for name in names:
            say(f"{verbs[answer.dry_run]}: {name}")
    if not any(steps.values()):
        say("Nothing needs repair.")


def pack(dry_run: DryRun = False) -> None:
    """Gather many small segments into a few.

    No event changes. It is worth doing once there are thousands.

    \b
    Example:
      c2s pack
    """
    emit(call.open().pack(dry_run=dry_run), _packed)


def _packed(answer: PackAnswer) -> None:
    say(f"{'Would pack' if answer.dry_run else 'Packed'} {count(answer.packed, 'segment')} into {answer.packs}.")
    if answer.packs and not answer.dry_run:
        say("Under Git, run `git add .c2s`: `git commit -a` leaves new files out.")
