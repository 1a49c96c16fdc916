"""The commands that cite."""

import sys
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from ..answers import BatchAnswer, CiteAnswer
from ..errors import C2SError
from ..requests import BatchMode
from .options import Artifact, DryRun, Selecting, Snapshot, Writer, file_bytes, input_bytes
from .output import call, emit, say, say_rejected
from .render import count, quotation, where


@dataclass
class Describing:
    handle: Annotated[str | None, Option(metavar="NAME", help="A name for it.")] = None
    handle_from_first_line: Annotated[
        bool, Option("--handle-from-first-line", help="Name it after its first line, which publishes those words.")
    ] = False
    tag: Annotated[list[str] | None, Option(metavar="TEXT", help="A tag; may be repeated.")] = None
    label: Annotated[str | None, Option(metavar="TEXT", help="A short description.")] = None
    note: Annotated[str | None, Option(metavar="TEXT", help="A remark.")] = None


def cite_selection(
    artifact: Artifact,
    selecting: Selecting,
    about: Describing,
    writer: Writer,
    snapshot: Snapshot = None,
    dry_run: DryRun = False,
) -> None:
    """Cite a passage by quote, address or offsets.

    The file is never written to. Citing the same passage again returns its citation.

    \b
    Example:
      c2s cite-selection --artifact notes.md --quote "The gate closes at six." --handle gate
      c2s cite-selection --artifact app.py --lines 12-15 --tag auth
    """
    answer = call.open(writer).cite_selection(
        artifact,
        dry_run=dry_run,
        snapshot=file_bytes(snapshot),
        handle=about.handle,
        handle_from_first_line=about.handle_from_first_line,
        tags=about.tag or (),
        label=about.label,
        note=about.note,
        **selecting.args,
    )
    emit(answer, _cited)


def preflight_selection(
    artifact: Artifact, selecting: Selecting, about: Describing, writer: Writer, snapshot: Snapshot = None
) -> None:
    """Show what would be cited, and write nothing.

    \b
    Example:
      c2s preflight-selection --artifact notes.md --lines 3-4
    """
    cite_selection(artifact, selecting, about, writer, snapshot, dry_run=True)


def _cited(answer: CiteAnswer) -> None:
    verb = "Already cited as" if answer.existing else "Would cite" if answer.dry_run else "Cited"
    name = " ".join(filter(None, [answer.citation_id, answer.preferred_handle and f"({answer.preferred_handle})"]))
    say(f"{verb} ", (name or "the passage", "bold"), f" at {where(answer.current)}")
    quotation(answer.text)
    if answer.dry_run:
        say((f"Content hash: {answer.content_hash}", "dim"))


def cite_batch(
    request: Annotated[str, Option(metavar="FILE", help="JSON, JSON Lines or CSV; - is standard input.")] = "-",
    mode: Annotated[BatchMode | None, Option(help="Default: the request's, or all_or_nothing.")] = None,
    dry_run: DryRun = False,
    *,
    writer: Writer,
) -> None:
    """Cite many passages as one operation.

    Rows have the names of cite-selection's flags. JSON is a list of rows, or {"mode": …, "items": […]}.

    \b
    Example:
      c2s cite-batch --request quotes.csv --mode partial
      echo '{"artifact": "notes.md", "quote": "closes at six"}' | c2s cite-batch
    """
    repository = call.open(writer)
    if request == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise C2SError("usage", "There is no request.", "Give --request FILE, or pipe the rows in.")
    data = input_bytes(request, "batch_invalid", "batch_too_large")
    emit(repository.cite_batch(data, mode=mode, dry_run=dry_run), _batch)


def _batch(answer: BatchAnswer) -> None:
    old = sum(row.existing for row in answer.created)
    say(
        f"{'Would cite' if answer.dry_run else 'Cited'} {count(len(answer.created) - old, 'passage')}",
        f" as batch {answer.batch_id}" if answer.batch_id else "",
        f"; {old} already cited" if old else "",
        (f"; {len(answer.rejected)} rejected" if answer.rejected else "", "red"),
        ".",
    )
    sys.stdout.flush()
    say_rejected(answer.rejected)
