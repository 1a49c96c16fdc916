"""Read the notes, and join them to the ledger."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache

from ..notes.claims import Survey, as_citations
from ..notes.markdown import may_name_works
from ..notes.note import Note
from ..notes.syntax import parse_note, syntax_of
from ..operation import StrPath, listed
from ..replay.outcome import Outcome, Unreadable
from ..replay.projection import project
from .notes import note_names
from .snapshot import Snapshot


def named_notes(snapshot: Snapshot, paths: StrPath | Sequence[StrPath]) -> list[str]:
    """Each file as it is named, and the notes in each folder. No path means all the notes."""
    if not paths:
        return list(note_names(snapshot.folder))
    found: list[str] = []
    for path in listed(paths):
        name = snapshot.files.roots.name_of(path)
        folder = name == "." or snapshot.files.roots.path_of(name).is_dir()
        found += filter(snapshot.files.roots.covers(path), note_names(snapshot.folder)) if folder else [name]
    return list(dict.fromkeys(found))


def read_note(snapshot: Snapshot, name: str, footnotes: bool = True) -> Note | None:
    """None for one that has no marker, which is then not parsed."""
    text = snapshot.files.note_text(name)
    return parse_note(name, text) if syntax_of(name).may_hold_markers(text, footnotes) else None


def naming_notes(snapshot: Snapshot, names: Iterable[str]) -> Iterator[Note]:
    """Those that may name a work, with or without a marker."""
    for name in names:
        if may_name_works(text := snapshot.files.note_text(name)):
            yield parse_note(name, text)


def survey(
    snapshot: Snapshot,
    names: Iterable[str] | None = None,
    outcomes: Mapping[str, Outcome] | None = None,
    unreadable: dict[str, str] | None = None,
    part: Callable[[str], bool] | None = None,
) -> Survey:
    """Without `outcomes`, only the citations that claims stand on are replayed. Plain footnotes are then read too."""
    state = snapshot.state
    anchors = project(as_citations(state.claims.values()), snapshot.files, explaining=False)
    linked = {outcome.current.artifact for outcome in anchors.values() if outcome.current}
    footnotes = outcomes is None or bool(state.sources.by_key or state.claims)
    notes: list[Note] = []
    unmarked: list[str] = []
    for name in dict.fromkeys([*note_names(snapshot.folder), *sorted(linked)] if names is None else names):
        try:
            if note := read_note(snapshot, name, footnotes):
                notes.append(note)
            else:
                unmarked.append(name)
        except Unreadable as why:
            if unreadable is not None:
                unreadable[name] = why.message
            elif names is not None:
                raise
    outcomes = Replayed(snapshot) if outcomes is None else outcomes
    others = naming_notes(snapshot, unmarked)
    return Survey(state, snapshot.policy.check, outcomes, anchors, notes, snapshot.files, part, others)


def survey_within(snapshot: Snapshot, anchors: dict[str, Outcome], notes: list[Note]) -> Survey:
    """Of just these linked claims and notes, and the facts that they name. Its cost does not grow with the others."""
    state = copy(snapshot.state)
    named = {marker.name.lower() for note in notes for marker in note.markers if marker.kind == "fact"}
    state.claims, state.facts = state.claims.only(anchors), state.facts.only(named & state.facts.keys())
    return Survey(state, snapshot.policy.check, Replayed(snapshot), anchors, notes, snapshot.files)


class Replayed(dict[str, Outcome]):
    """Replays an artifact when one of its citations is first asked about."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._groups = snapshot, cache(snapshot.state.by_artifact)

    def __missing__(self, key: str) -> Outcome:
        artifact = self._snapshot.state.citations[key].artifact
        self.update(project({artifact: self._groups()[artifact]}, self._snapshot.files, explaining=False))
        return self[key]
