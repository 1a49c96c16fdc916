"""Show the history, or the state as of an event.

Example:
  c2s log gate
  c2s log --at 4f1c9a2e
"""

from ...answers import LogAnswer
from ...citations.requests import Log
from ...ledger import events
from ..options import plain
from ..output import say
from ..render import citation_table, table, where, who


def _log(answer: LogAnswer) -> None:
    table(
        ["EVENT", "TIME", "ACTOR", "TYPE", "CITATION", "WHAT"],
        [
            [
                (event.id[:12], "yellow"),
                event.time,
                who(event.actor),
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


run = plain(Log, _log)
