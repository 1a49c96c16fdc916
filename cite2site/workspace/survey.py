"""Read the notes, and join them to the ledger."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..findings import Finding
from ..ledger.events import FactSet, SourceEvent
from ..notes import may_hold_markers
from ..notes.claims import Survey, as_citations
from ..notes.findings import writing_findings
from ..notes.note import Note
from ..notes.parse import parse_note
from ..replay.outcome import Outcome, Unreadable
from ..replay.projection import project
from .notes import note_names, note_text
from ..operations.filters import covers
from .snapshot import Session
from ..check.shards import Part

_POINTER = re.compile(r"\[(?:src:|cite:|\^kb-)", re.IGNORECASE)
_SOURCES = re.compile(r"## +sources\b|\nsources *\n---", re.IGNORECASE)


def named_notes(session: Session, paths: Sequence[str]) -> list[str]:
    """Each file as it is named, and the notes in each folder. No path means all the notes."""
    if not paths:
        return list(note_names(session.folder))
    found: list[str] = []
    for path in paths:
        name = session.files.roots.name_of(path)
        folder = name == "." or session.files.roots.path_of(name).is_dir()
        found += filter(covers(session, path), note_names(session.folder)) if folder else [name]
    return list(dict.fromkeys(found))


def text_of(session: Session, name: str) -> str:
    text = session.buffers.get(name, session.files.markdown.get(name))
    return note_text(name, session.files.roots.path_of(name)) if text is None else text


def read_note(session: Session, name: str, footnotes: bool = True) -> Note | None:
    """None for one that has no pointer, which is then not parsed."""
    if not may_hold_markers(text := text_of(session, name)):
        return None
    wanted = _POINTER.search(text) or (footnotes and "[^" in text) or _SOURCES.search(text)
    return parse_note(name, text) if wanted else None


def survey(
    session: Session,
    names: Iterable[str] | None = None,
    outcomes: Mapping[str, Outcome] | None = None,
    unreadable: dict[str, str] | None = None,
    part: Part | None = None,
) -> Survey:
    """Without `outcomes`, only the citations that claims stand on are replayed. Plain footnotes are then read too."""
    state = session.state
    anchors = project(as_citations(state.claims.values()), session.files, explaining=False)
    linked = {outcome.current.artifact for outcome in anchors.values() if outcome.current}
    footnotes = outcomes is None or bool(state.sources.by_key or state.claims)
    notes: list[Note] = []
    for name in dict.fromkeys([*note_names(session.folder), *sorted(linked)] if names is None else names):
        try:
            notes += filter(None, [read_note(session, name, footnotes)])
        except Unreadable as why:
            if unreadable is not None:
                unreadable[name] = why.message
            elif names is not None:
                raise
    outcomes = Replayed(session) if outcomes is None else outcomes
    return Survey(state, session.policy.check, outcomes, anchors, notes, session.files, part)


class Replayed(dict[str, Outcome]):
    """Replays an artifact when one of its citations is first asked about."""

    def __init__(self, session: Session) -> None:
        self._session, self._groups = session, session.state.by_artifact()

    def __missing__(self, key: str) -> Outcome:
        artifact = self._session.state.citations[key].artifact
        self.update(project({artifact: self._groups[artifact]}, self._session.files, explaining=False))
        return self[key]


def findings(session: Session, outcomes: Mapping[str, Outcome], part: Part | None = None) -> list[Finding]:
    """With a part, `outcomes` are its own, and only the findings that belong to it are to be believed."""
    state, names = session.state, None
    if part:
        # Another part's note concerns this one only through a record, or a pointer at a citation that fails or changed.
        records = state.sources.by_key or state.claims or state.facts
        reworded = any(event.outdates for key in outcomes for event in state.citations[key].acceptances)
        if not (records or reworded) and all(outcome.status == "resolved" for outcome in outcomes.values()):
            names = filter(part, note_names(session.folder))
        outcomes = defaultdict(lambda: Outcome("unavailable"), outcomes)
    unreadable: dict[str, str] = {}
    found = survey(session, names, outcomes, unreadable, part)
    homes = {}
    if session.state.sources.by_key or session.state.sources.orphans or session.state.facts:
        for segment in session.ledger.parts:
            for line, event in enumerate(segment.events, 1):
                if isinstance(event, SourceEvent | FactSet):
                    key = f"fact {event.name.lower()}" if isinstance(event, FactSet) else event.key
                    homes[key] = (f".c2s/events/{segment.name}", line)
    return writing_findings(found, unreadable, homes)
