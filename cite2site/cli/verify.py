"""`check` and `repair`."""

from typing import Annotated

from typer import Option

from ..answers import CheckAnswer, RepairAnswer
from .options import DryRun, Writer
from .output import call, emit, say, tell
from .render import count, path_of, summary

_Since = Annotated[str | None, Option(metavar="GIT_REF", help="Every event at this commit must still be here.")]
_STYLES = {"error": "red bold", "warning": "yellow bold", "info": "cyan"}


def check(
    since: _Since = None,
    expect_head: Annotated[list[str] | None, Option(metavar="EVENT", help="This event must be here.")] = None,
) -> int:
    """Verify the ledger and every citation. Exits 1 on a problem.

    \b
    Example:
      c2s check --since origin/main
    """
    answer = call.open().check(since=since, expect_heads=expect_head or ())
    emit(answer, _checked)
    return 0 if answer.ok else 1


def _checked(answer: CheckAnswer) -> None:
    for finding in answer.findings:
        place = f"{path_of(finding.path)}{f':{finding.line}' if finding.line else ''}: " if finding.path else ""
        tell(
            place, (finding.severity, _STYLES[finding.severity]), (f" [{finding.code}]", "dim"), f": {finding.message}"
        )
        if finding.hint:
            tell((finding.hint, "dim"), indent="  ")
    say(
        ("Passed. ", "green bold") if answer.ok else ("Failed. ", "red bold"),
        *summary(answer.summary),
        f" ({answer.not_checked} not checked)" if answer.not_checked else "",
        f"; {count(answer.events, 'event')} verified.",
    )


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
