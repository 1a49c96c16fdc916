"""Retractions, notes, labels and tags: the events that leave a citation's words alone."""

import unicodedata
from collections.abc import Callable, Iterable

from ..errors import C2SError
from ..ledger.events import AnyEvent, HandleBound, Noted, Restored, Retracted, Tagged
from ..replay.problems import standings_disagree
from ..replay.state import Citation, State, in_force
from ..workspace.snapshot import About, Workspace
from ..workspace.transaction import Transaction, begin
from .answers import ChangeAnswer
from .requests import Note, Restore, Retract, Tag

_LONGEST_TAG = 100


def retract(workspace: Workspace, request: Retract) -> ChangeAnswer:
    return change(workspace, About(request.ref), lambda _, citation: _retracting(citation, True, request.reason))


def restore(workspace: Workspace, request: Restore) -> ChangeAnswer:
    return change(workspace, About(request.ref), lambda _, citation: _retracting(citation, False, request.reason))


def note(workspace: Workspace, request: Note) -> ChangeAnswer:
    if not (request.note or "").strip() and request.label is None:
        raise C2SError("note_empty", "The note is empty.", "Give --note or --label.")
    return change(workspace, About(request.ref), lambda _, citation: noting(citation, request.note, request.label))


def tag(workspace: Workspace, request: Tag) -> ChangeAnswer:
    if not request.add and not request.remove:
        raise C2SError("tag_invalid", "No tag was given.", "Give --tag or --remove.")
    return change(workspace, About(request.ref), lambda _, citation: tagging(citation, request.add, request.remove))


def change(workspace: Workspace, about: About, events: Callable[[State, Citation], list[AnyEvent]]) -> ChangeAnswer:
    """Record some events of one citation."""
    with begin(workspace, about) as transaction:
        citation = transaction.state.find(about.ref or "")
        transaction.add(*events(transaction.state, citation))
        transaction.commit()
    return changed(transaction, citation)


def changed(transaction: Transaction, citation: Citation) -> ChangeAnswer:
    return ChangeAnswer(
        citation_id=citation.id,
        recorded=bool(transaction.events),
        preferred_handle=citation.preferred_handle,
        aliases=[name for name in citation.handles(HandleBound) if name != citation.preferred_handle],
        tags=citation.tags,
        retracted=citation.retracted,
    )


def _retracting(citation: Citation, retract: bool, reason: str | None) -> list[AnyEvent]:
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
