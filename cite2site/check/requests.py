"""What can be asked of checking and mending."""

from collections.abc import Sequence
from typing import Annotated

from ..citations.requests import Under
from ..operation import DryRun, Request, StrPath, about

_Since = Annotated[str | None, about("Every event at this commit must still be here.", "GIT_REF")]


class Check(Request, kw_only=True):
    """Verify the ledger and every citation. Problems are findings; damage raises `LedgerDamaged`."""

    since: _Since = None
    expect_heads: Annotated[Sequence[str], about("This event must be here.", "EVENT", "--expect-head")] = ()
    changed_since: Annotated[
        str | None, about("Leave out what was already wrong at the merge base with this commit.", "GIT_REF")
    ] = None
    shard: Annotated[str | None, about("Check only the Kth of N parts, split by file.", "K/N")] = None
    current_lines: Annotated[bool, about("Give a failing passage's present line, and the commit that changed it.")] = (
        False
    )
    paths: Annotated[
        StrPath | Sequence[StrPath],
        about("Only these files or folders: their citations, and their notes' evidence.", "PATHS", argument=True),
    ] = ()
    tags: Annotated[Sequence[str], about("Only citations that have one of these tags.", "TEXT", "--tag")] = ()
    brief: Annotated[bool, about("Report a failing citation once, with its claims.")] = False


class Review(Request):
    """The failing citations, with their words, and a token for each candidate that `accept_current` takes."""

    artifact: Under = None
    brief: Annotated[bool, about("Only the changed lines and a token of each, as `edits`.")] = False


class Repair(Request, kw_only=True):
    """Restore damaged and missing segments from Git, and record the rest as lost."""

    since: _Since = None
    restore: Annotated[bool, about("When off, record the loss even where Git has a copy.")] = True
    dry_run: DryRun = False


class Pack(Request):
    """Gather small segments into larger ones. No event changes."""

    dry_run: DryRun = False
