"""Retractions, notes, labels and tags: the events that leave a citation's words alone."""

from collections.abc import Callable, Sequence

from ..errors import C2SError
from ..ledger.events import AnyEvent, HandleBound, Restored, Retracted
from ..ledger.subjects.citations import in_force, noting, tagging
from ..replay.problems import standings_disagree
from ..replay.state import Citation, State
from ..workspace.snapshot import About, Workspace
from ..workspace.transaction import Transaction, begin
from .answers import ChangeAnswer
from .requests import Note, Restore, Retract, Tag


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


def change(workspace: Workspace, about: About, events: Callable[[State, Citation], Sequence[AnyEvent]]) -> ChangeAnswer:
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
