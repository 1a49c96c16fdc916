"""Retractions, notes, labels and tags: the events that leave a citation's words alone."""

import unicodedata
from collections.abc import Iterable

from ..answers import ChangeAnswer
from ..errors import C2SError
from ..ledger.events import AnyEvent, HandleBound, Noted, Restored, Retracted, Tagged
from ..replay.problems import standings_disagree
from ..replay.state import Citation, in_force
from ..workspace.snapshot import Session

_LONGEST_TAG = 100


def record(session: Session, citation: Citation, events: list[AnyEvent]) -> ChangeAnswer:
    session.add(*events)
    return ChangeAnswer(
        citation_id=citation.id,
        recorded=bool(events),
        preferred_handle=citation.preferred_handle,
        aliases=[name for name in citation.handles(HandleBound) if name != citation.preferred_handle],
        tags=citation.tags,
        retracted=citation.retracted,
    )


def standing(citation: Citation, retract: bool, reason: str | None) -> list[AnyEvent]:
    if citation.retracted == retract and not standings_disagree(citation):
        return []
    seen = tuple(event.id for event in in_force(citation.standings))
    return [(Retracted if retract else Restored)(citation.id, reason or None, seen)]


def noting(citation: Citation, note: str | None, label: str | None) -> list[AnyEvent]:
    """A note that repeats the last one is a retry."""
    if note is not None and (not note.strip() or (citation.notes and citation.notes[-1].note == note)):
        note = None
    if label is not None and label.strip() == (citation.label or ""):
        label = None
    return [] if note is None and label is None else [Noted(citation.id, note, label and label.strip())]


def tagging(citation: Citation, add: Iterable[str], remove: Iterable[str] = ()) -> list[AnyEvent]:
    added, removed = clean_tags(add), clean_tags(remove)
    if both := added & removed:
        raise C2SError("tag_invalid", f"The tag {min(both)!r} is both added and removed.", "Choose one.")
    added, removed = added - set(citation.tags), removed & set(citation.tags)
    return [Tagged(citation.id, tuple(sorted(added)), tuple(sorted(removed)))] if added or removed else []


def clean_tags(tags: Iterable[str]) -> set[str]:
    clean = {unicodedata.normalize("NFC", " ".join(tag.split())) for tag in ([tags] if isinstance(tags, str) else tags)}
    for tag in clean:
        if not 0 < len(tag) <= _LONGEST_TAG or any(unicodedata.category(char) in ("Cc", "Cs") for char in tag):
            raise C2SError("tag_invalid", f"{tag!r} cannot be a tag.", f"Use 1 to {_LONGEST_TAG} printable characters.")
    return clean
