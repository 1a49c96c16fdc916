"""The sentences that rest on some citations, each held against the note as the branch found it."""

import re
from collections import defaultdict, deque
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from cite2site_adapters import Span

from ..ledger.events import ClaimLinked
from ..notes.claims import Claim, as_citations
from ..notes.note import MARKER_RUN, Marker, Note
from ..notes.syntax import parse_note, syntax_of
from ..replay.outcome import Unreadable
from ..replay.problems import root_of
from ..replay.projection import resolve
from ..replay.state import State
from ..workspace.artifacts import open_bytes
from ..workspace.notes import note_matcher
from ..workspace.snapshot import Snapshot
from ..workspace.survey import survey
from .answers import DiffClaim, SentenceChange
from .base import Base
from .words import Words


class _Old(NamedTuple):
    """A sentence that rested on a citation at the merge base."""

    path: str
    text: str
    claim_id: str | None
    marked: bool


def _plain(text: str) -> str:
    """Without what rewrapping or renumbering changes."""
    return " ".join(MARKER_RUN.sub("", re.sub(r"\n[ \t>]+", "\n", text)).split()).rstrip(" .:;。")


def _split(note: Note, span: Span) -> Iterator[str]:
    for block in note.paragraphs(span):
        for start, end in note.each_sentence(block, span):
            yield _plain(note.text[start:end])


class Sentences:
    def __init__(self, snapshot: Snapshot, base: Base, then: State, words: Words, citations: Container[str]) -> None:
        self._snapshot, self._base, self._then, self._words = snapshot, base, then, words
        self._survey = survey(snapshot)
        self._now: dict[str, dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        self._old: dict[str, dict[str, list[_Old]]] = defaultdict(lambda: defaultdict(list))
        """Both are by citation, then by the note's present name."""
        self._old_notes: dict[str, Note] = {}
        self._note, self._sentences = cache(self._read_note), cache(self._all_sentences)
        self._is_new = cache(self._absent_before)
        for claim in self._survey.claims:
            if claim.citation and claim.citation.id in citations:
                self._now[claim.citation.id][claim.path].append(claim)
        links, is_note = then.claims.by_note(), note_matcher(snapshot.folder)
        named = {path for notes in self._now.values() for path in notes}
        for path in base.blobs:
            wanted = [link for link in links.get(path, ()) if link.citation_id in citations]
            if wanted or is_note(path) or base.new_names.get(path, path) in named:
                with suppress(Unreadable):
                    self._read_old(path, wanted, citations)

    def _read_old(self, path: str, links: list[ClaimLinked], citations: Container[str]) -> None:
        document = open_bytes(path, self._base.read(path) or b"", None, {}).document
        text, name = document.text, self._base.new_names.get(path, path)
        note = parse_note(path, text) if syntax_of(path).may_hold_markers(text) else Note(path, text)
        self._old_notes[name] = note
        found: dict[tuple[str, str], deque[_Old]] = defaultdict(deque)
        for marker in note.markers:
            if (cited := self._cited_then(marker)) and cited in citations:
                words = text[slice(*note.claim_at(marker))]
                found[cited, _plain(words)].append(_Old(path, words, None, True))
        outcomes = resolve(path, document, as_citations(links).get(path, []), self._snapshot.files)
        for link, outcome in zip(links, outcomes, strict=True):
            if place := outcome.current:
                words = text[slice(*note.sentences_around((place.start, place.end)))]
                alike = found[link.citation_id, _plain(words)]
                # A link that confirms a pointer is the same claim.
                pointer = alike.popleft() if alike and not alike[0].claim_id else None
                alike.append(_Old(path, words, link.claim_id, bool(pointer)))
        for (cited, _), alike in found.items():
            self._old[cited][name] += alike

    def _cited_then(self, marker: Marker) -> str | None:
        if marker.kind == "fact" and (fact := self._then.facts.get(marker.name.lower())):
            return fact.citation_id
        if marker.kind != "cite":
            return None
        key = marker.name.upper()
        return key if key in self._then.citations else next(iter(self._then.owners(marker.name)), None)

    def _read_note(self, path: str) -> Note:
        with suppress(Unreadable):
            return self._survey.notes.get(path) or Note(path, self._snapshot.files.read(path, None, {}).document.text)
        return Note(path, "")

    def _all_sentences(self, path: str, old: bool) -> set[str]:
        note = self._old_notes.get(path) if old else self._note(path)
        return set(_split(note, (0, len(note.text)))) if note else set()

    def _absent_before(self, path: str) -> bool:
        """A file that Git ignores, or that lies under a root, may have been there all along."""
        base = self._base
        return path not in base.blobs and not root_of(path) and (path in base.later_blobs or not base.git.ignores(path))

    def _has(self, path: str, text: str, old: bool) -> bool:
        return self._sentences(path, old).issuperset(_split(Note(path, text), (0, len(text))))

    def on(self, citation_id: str) -> list[DiffClaim]:
        now, old = self._now[citation_id], self._old[citation_id]
        return [claim for path in sorted({*now, *old}) for claim in self._compared(path, now[path], old[path])]

    def _text(self, claim: Claim) -> str | None:
        note = self._note(claim.path)
        if claim.span:
            return note.text[slice(*note.sentences_around(claim.span))]
        return note.text[slice(*note.claim_at(claim.marker))] if claim.marker else None

    def _compared(self, path: str, claims: list[Claim], olds: list[_Old]) -> Iterator[DiffClaim]:
        texts = [self._text(claim) for claim in claims]
        partners = _paired(claims, texts, olds)
        for claim, text, partner in zip(claims, texts, partners, strict=True):
            old = None if partner is None else olds[partner]
            change = self._change(path, text, old)
            before = self._words.of_note(old.path, old.text, committed=True) if old and change == "edited" else None
            key = claim.link.claim_id if claim.link else None
            yield DiffClaim(path, claim.line, key, claim.state, change, self._words.of_note(path, text), before)
        taken = set(partners)
        for old in (old for at, old in enumerate(olds) if at not in taken):
            words = self._words.of_note(old.path, old.text, committed=True)
            if self._has(path, old.text, old=False):
                yield DiffClaim(path, None, old.claim_id, None, "untouched", words)
            else:
                yield DiffClaim(path, None, old.claim_id, None, "removed", None, words)

    def _change(self, path: str, text: str | None, old: _Old | None) -> SentenceChange:
        if old:
            if text is None:
                return "untouched" if self._has(path, old.text, old=False) else "edited"
            return "untouched" if _plain(text) == _plain(old.text) else "edited"
        if path not in self._old_notes:
            return "added" if text is not None and self._is_new(path) else "unknown"
        if text is None:
            return "untouched" if self._old_notes[path].text == self._note(path).text else "unknown"
        return "untouched" if self._has(path, text, old=True) else "added"


def _paired(claims: list[Claim], texts: list[str | None], olds: list[_Old]) -> list[int | None]:
    """For each claim, which old sentence it was: by its words, then by its ID, then by the order of the pointers."""
    alike: dict[str, deque[int]] = defaultdict(deque)
    for at, old in enumerate(olds):
        alike[_plain(old.text)].append(at)
    found = [same.popleft() if text and (same := alike[_plain(text)]) else None for text in texts]
    taken, by_id = set(found), {old.claim_id: at for at, old in enumerate(olds) if old.claim_id}
    pointers = deque(at for at, old in enumerate(olds) if old.marked and at not in taken)
    for at, claim in enumerate(claims):
        if found[at] is None and claim.link and claim.link.claim_id in by_id:
            found[at] = by_id[claim.link.claim_id]
        elif found[at] is None and claim.marker and pointers:
            found[at] = pointers.popleft()
    return found
