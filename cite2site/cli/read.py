"""The commands that show citations and their history."""

from typing import Annotated, Literal

from typer import Option

from ..answers import LogAnswer, LookupAnswer, ShowAnswer, StatusAnswer
from ..ledger import events
from ..replay.outcome import Status
from .accept import show_candidate
from .options import Artifact, Named, PrivacyOption, Selecting
from .output import call, emit, print_json, say
from .render import citation_table, quotation, status_piece, summary, table, where


def status(privacy: PrivacyOption = None) -> None:
    """Show every citation's state. Exits 0 whatever it finds.

    \b
    Example:
      c2s status
    """
    emit(call.open().status(privacy=privacy), _status)


def _status(answer: StatusAnswer) -> None:
    citation_table(answer.citations)
    say(*summary(answer.summary))


def citations(
    artifact: Annotated[str | None, Option(metavar="PATH", help="Only of this file or folder.")] = None,
    handle: Annotated[str | None, Option(metavar="NAME", help="Only with this handle or alias.")] = None,
    tag: Annotated[str | None, Option(metavar="TEXT", help="Only with this tag.")] = None,
    status: Annotated[Status | None, Option("--status", metavar="STATUS", help="Only with this status.")] = None,
    batch: Annotated[str | None, Option(metavar="ID", help="Only from this batch.")] = None,
    format: Annotated[Literal["json", "jsonl"] | None, Option(help="jsonl prints one citation a line.")] = None,
    privacy: PrivacyOption = None,
) -> None:
    """List the citations that match every filter.

    \b
    Example:
      c2s citations --artifact docs --status changed --format jsonl
    """
    call.json = call.json or format is not None
    answer = call.open().citations(
        artifact=artifact, handle=handle, tag=tag, status=status, batch=batch, privacy=privacy
    )
    if format == "jsonl":
        print_json(answer.citations)
    else:
        emit(answer, _listed)


def _listed(answer: StatusAnswer) -> None:
    citation_table(answer.citations)
    if not answer.citations:
        say("No citation matches.", error=True)


def show(named: Named) -> None:
    """Show one citation: words, place, receipts and names.

    \b
    Example:
      c2s show gate
    """
    emit(call.open().show(named.ref), _show)


def _show(answer: ShowAnswer) -> None:
    record = answer.citation
    title = record.citation_id + (f" ({record.preferred_handle})" if record.preferred_handle else "")
    say((title, "bold"), "  ", status_piece(record.status), f"  {where(record.current or record.locator)}")
    if record.reason:
        say(f"{record.reason[0].upper()}{record.reason[1:].rstrip('.')}.")
    if answer.text:
        quotation(answer.text)
    else:
        say(("The accepted words are not stored on this machine.", "dim"))
    for candidate in answer.candidates if record.current is None else ():
        say(("Candidate", "bold"), f" at {where(candidate.place)}", (f"  --token {candidate.token}", "dim"))
        show_candidate(answer.text, candidate)
    facts = {
        "Also in": [where(place) for place in record.elsewhere],
        "Flags": record.flags,
        "Label": [record.label] if record.label else [],
        "Names": [f"{name.handle} ({name.role})" for name in answer.names],
        "Tags": record.tags,
    }
    for name, values in facts.items():
        if values:
            say((f"{name:8} ", "dim"), ", ".join(values))
    for note in record.notes or ():
        say((f"{'Note':8} ", "dim"), f"{note.time}  {_who(note.actor)}: {note.text}")
    for each in answer.receipts:
        what = f"{each.action} {where(each.receipt.place)} by {_who(each.actor)}"
        say((f"{'Receipt':8} ", "dim"), f"{each.time}  {what}", f": {each.result}" if each.result else "")


def _who(actor: events.Actor | None) -> str:
    return "someone" if actor is None else f"{actor.id} ({actor.kind})" if actor.id else actor.kind


def log(
    named: Named,
    at: Annotated[
        str | None, Option("--at", "--as-of", metavar="EVENT", help="Stop here, and show the state then.")
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", min=0, help="Only the newest events.")] = None,
) -> None:
    """Show the history, or the state as of an event.

    \b
    Example:
      c2s log gate
      c2s log --at 4f1c9a2e
    """
    emit(call.open().log(named.given, at=at, limit=limit), _log)


def _log(answer: LogAnswer) -> None:
    table(
        ["EVENT", "TIME", "ACTOR", "TYPE", "CITATION", "WHAT"],
        [
            [
                (event.id[:12], "yellow"),
                event.time,
                _who(event.actor),
                str(event.__struct_config__.tag),
                getattr(event, "citation_id", ""),
                _what(event),
            ]
            for event in answer.events
        ],
    )
    if answer.citations is not None:
        say("\nThe citations as they then stood, against the files as they are now:")
        citation_table(answer.citations)


def _what(event: events.AnyEvent) -> str:
    match event:
        case events.CitationAccepted():
            return f"{event.action} {where(event.receipt.place)}"
        case events.Rechecked():
            return f"{event.result} {event.receipt.place.artifact}"
        case events.HandleBound():
            return f"{event.action} {event.handle}"
        case events.HandleRetired():
            return event.handle
        case events.Retracted() | events.Restored():
            return event.reason or ""
        case events.Noted():
            return "; ".join(filter(None, [event.note, None if event.label is None else f"label: {event.label}"]))
        case events.Tagged():
            return " ".join([*(f"+{tag}" for tag in event.add), *(f"-{tag}" for tag in event.remove)])
        case events.SourceAdded():
            return f"{event.key} {event.fields.title}"
        case events.SourceAmended() | events.SourceWithdrawn() | events.SourceRestored():
            return event.key
        case events.ClaimLinked():
            return f"{event.claim_id} {where(event.receipt.place)} {event.judgement or ''}"
        case events.ClaimUnlinked():
            return event.claim_id
        case events.FactSet() | events.FactRemoved():
            return event.name
        case events.LossRecorded():
            return " ".join([*(lost[:12] for lost in event.events), *event.segments])


def lookup_actions(artifact: Artifact, selecting: Selecting) -> None:
    """Show what is cited at a range, and its actions.

    \b
    Example:
      c2s lookup-actions --artifact notes.md --start 20 --end 20
    """
    emit(call.open().lookup_actions(artifact, **selecting.args), _lookup)


def _lookup(answer: LookupAnswer) -> None:
    table(
        ["MATCH", "CITATION", "STATUS", "PLACE", "ACTIONS"],
        [
            [
                m.match_kind,
                m.preferred_handle or m.citation_id,
                status_piece(m.status),
                where(m.place),
                ", ".join(m.actions),
            ]
            for m in answer.matches
        ],
    )
    if not answer.matches:
        say(f"Nothing is cited at {where(answer.range)}.")
    if answer.actions:
        say(f"For the range itself: {', '.join(answer.actions)}")
