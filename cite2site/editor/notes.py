"""The notes as an editor holds them: their claims, and the names that a pointer can take."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cache
from itertools import islice

from ..errors import C2SError
from ..ledger.events import HandleBound
from ..notes.claims import Survey, as_citations
from ..notes.note import Note
from ..replay.outcome import Outcome
from ..replay.problems import root_of
from ..replay.projection import project
from ..workspace.notes import note_names
from ..workspace.tree import patterns
from .answers import Completion, CompletionsAnswer
from .text import Buffers, Lines, Point
from ..workspace.snapshot import Session
from ..workspace.survey import read_note

_MOST_COMPLETIONS = 100
_TYPING = re.compile(r"(?:\[(?:[^\[\]]*[,;] ?)?(src|cite):|\[\^kb-)([\w.-]*)$", re.IGNORECASE)


class Outcomes(dict[str, Outcome]):
    """Replays an artifact when one of its citations is first asked about."""

    def __init__(self, session: Session, buffers: Buffers) -> None:
        self._state, self._buffers = session.state, buffers
        self._groups = cache(session.state.by_artifact)

    def __missing__(self, key: str) -> Outcome:
        artifact = self._state.citations[key].artifact
        self.update(project({artifact: self._groups()[artifact]}, self._buffers, explaining=False))
        return self[key]


def is_note(session: Session, name: str) -> bool:
    settings = session.folder.config().notes
    included = patterns(settings.include).match_file(name) and not patterns(settings.exclude).match_file(name)
    return included and root_of(name) is None


def survey_of(session: Session, buffers: Buffers, only: str | None = None) -> Survey:
    """Of all the notes, or of one. The cost of one does not grow with the others."""
    state, groups = copy(session.state), as_citations(session.state.claims.values())
    if only is not None:
        # The claims of a note that is gone may have moved to this one.
        groups = {name: claims for name, claims in groups.items() if name == only or not _exists(session, name)}
    anchors = project(groups, buffers, explaining=False)
    state.claims = {key: session.state.claims[key] for key in anchors}
    linked = {anchor.current.artifact for anchor in anchors.values() if anchor.current}
    names = {*note_names(session.folder), *linked} if only is None else set()
    names.update(name for name in buffers.held if only in (None, name) and (name in linked or is_note(session, name)))
    notes: list[Note] = []
    for name in sorted(names):
        with suppress(C2SError):  # `check` reports a note that cannot be read
            notes += filter(None, [read_note(session, name)])
    named = {marker.name.lower() for note in notes for marker in note.markers if marker.kind == "fact"}
    state.facts = {name: state.facts[name] for name in named & state.facts.keys()}
    return Survey(state, session.policy.check, Outcomes(session, buffers), anchors, notes, buffers)


def _exists(session: Session, name: str) -> bool:
    with suppress(C2SError):
        return session.files.exists(name)
    return False


def completions(session: Session, path: str, lines: Lines, at: Point) -> CompletionsAnswer:
    end = lines.offset(at)
    typing = _TYPING.search(lines.text, max(lines.line(at[0])[0], end - 300), end)
    if not typing or not is_note(session, session.files.roots.name_of(path)):
        return CompletionsAnswer()
    found = list(islice(_names(session, (typing[1] or "fact").lower(), typing[2].lower()), _MOST_COMPLETIONS + 1))
    return CompletionsAnswer(
        range=lines.range(*typing.span(2)), completions=found[:_MOST_COMPLETIONS], more=len(found) > _MOST_COMPLETIONS
    )


def _names(session: Session, kind: str, typed: str) -> Iterator[Completion]:
    state = session.state
    if kind == "cite":
        for citation in state.citations.values():
            for name in citation.handles(HandleBound) or [citation.id]:
                if typed in name.lower() and not citation.retracted:
                    yield Completion(name, str(citation.receipt.place))
    elif kind == "src":
        for key, source in state.sources.by_key.items():
            # No one knows a key by heart.
            about = ", ".join([source.fields.title or "", *source.fields.authors])
            if typed in f"{key} {about}".lower() and not source.withdrawn:
                yield Completion(key, about)
    else:
        for name, fact in state.facts.items():
            if typed in name:
                yield Completion(fact.name, f"{fact.value} {fact.unit or ''}".strip() + f", as of {fact.as_of}")
