"""Where a linked claim is in its note now, and whether its whole sentence is as it was."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from cite2site_adapters import Span

from ..anchoring.fingerprint import Which, context, side_matches
from ..anchoring.probes import probe16, window
from ..anchoring.stream import Stream, loosen
from ..ledger.events import ClaimLinked
from ..ledger.receipt import request_hash
from ..replay.outcome import Outcome
from .note import MARKER, REFERENCE, Marker, Note
from .pointing import sentence_hash

WORDS_CHANGED = "its own words have changed since it was linked"
SENTENCE_CHANGED = "its sentence has changed since it was linked"
FOOTNOTE_CHANGED = "its footnote has changed since it was linked"

# These bound the search for one claim, so that a definition with many markers does not cost their number squared.
_NEAREST = 4
_MOST_OCCURRENCES = 200
_STRUCK = re.compile(r"~~|<(?:del|s|strike)\b", re.IGNORECASE)


class Placed(NamedTuple):
    span: Span | None
    """Of its own words, where they still stand."""
    marker: Marker | None = None
    """Its footnote's."""
    change: str | None = None


def by_anchor(anchor: Outcome) -> Placed:
    """All that can be told without reading the note."""
    if not anchor.current:
        return Placed(None, None, WORDS_CHANGED)
    span = anchor.current.start, anchor.current.end
    return Placed(span, None, SENTENCE_CHANGED if "rest_changed" in anchor.flags else None)


def occurrence_of(link: ClaimLinked) -> int | None:
    """Which use of its marker was linked. None where its words were selected by a quote or by lines."""
    if link.v != 1:
        return link.occurrence
    # Format 1 kept only a hash of the request.
    path, asked = link.receipt.place.artifact, link.receipt.request_hash
    numbers = (None, *range(1, _MOST_OCCURRENCES))
    return next((number or 1 for number in numbers if request_hash(path, {}, occurrence=number) == asked), None)


class Placer:
    def __init__(self, note: Note) -> None:
        self._note = note
        self._starts = [marker.start for marker in note.markers]
        self._hashes = {label: definition.hash for label, definition in note.definitions.items()}
        self._openings: dict[tuple[str | None, int], dict[int, list[Marker]]] = {}

    def place(self, links: Sequence[ClaimLinked], anchors: Mapping[str, Outcome]) -> dict[str, Placed]:
        placed = {link.claim_id: self._anchored(link, anchors[link.claim_id]) for link in links}
        holders: dict[Marker | None, list[ClaimLinked]] = defaultdict(list)
        for link in links:
            if link.definition and placed[link.claim_id].change:
                placed[link.claim_id] = self._reworded(link) or placed[link.claim_id]
            if not placed[link.claim_id].change:
                holders[placed[link.claim_id].marker].append(link)
        for link in links:
            if link.definition and not placed[link.claim_id].marker:
                placed[link.claim_id] = placed[link.claim_id]._replace(marker=self._likeliest(link, holders))
        return placed

    def near(self, span: Span) -> range:
        """The indexes of the markers in a passage or just after it."""
        return range(bisect_left(self._starts, span[0]), bisect_left(self._starts, self._note.reach(span[1])))

    def _anchored(self, link: ClaimLinked, anchor: Outcome) -> Placed:
        if not anchor.current:
            return by_anchor(anchor)
        note, span, marker = self._note, (anchor.current.start, anchor.current.end), None
        sentence = note.sentences_around(span)
        for block in [note.markers[at].block for at in self.near(span)][:1]:
            # The parser knows best where a paragraph begins and ends.
            sentence = min(span[0], max(sentence[0], block[0])), max(span[1], min(sentence[1], block[1]))
        if link.footnote is not None:
            near = [note.markers[at] for at in self.near(sentence) if note.markers[at].kind == "footnote"]
            near.sort(key=lambda each: (each.name != link.footnote, each.start < span[0]))
            if not (marker := next((each for each in near if self._hashes.get(each.name) == link.definition), None)):
                return Placed(span, next((each for each in near if each.name == link.footnote), None), FOOTNOTE_CHANGED)
            if not span[0] <= marker.start < note.reach(span[1]):
                return Placed(span, marker, SENTENCE_CHANGED)
        if anchor.document_hash == link.receipt.document_hash:
            changed = False
        elif REFERENCE.fullmatch(note.text[slice(*span)].rstrip(".")):
            changed = False  # format 1 took a reference for a sentence of its own
        elif occurrence_of(link):
            changed = bool(_words(note.text[sentence[0] : span[0]] + note.text[span[1] : sentence[1]]))
        elif "rest_changed" in anchor.flags and link.receipt.fingerprint.format > 1:
            # For format 1 the flag goes by the sides alone, which a renumbered marker changes too.
            changed = True
        else:
            changed = "new_surroundings" in anchor.flags and self._sides_changed(link, span, sentence)
        return Placed(span, marker, SENTENCE_CHANGED if changed else None)

    @cached_property
    def _stream(self) -> Stream:
        return Stream(self._note.text)

    def _sides_changed(self, link: ClaimLinked, span: Span, sentence: Span) -> bool:
        """A format-1 receipt has no hash of its sentence. Its two sides show what was put next to its words."""
        text, mark = self._stream.text, link.receipt.fingerprint
        (start, end), (first, last) = self._stream.from_source(*span), self._stream.from_source(*sentence)
        words = text[start:end]
        sides: list[tuple[Which, range]] = [("left", range(start, first - 1, -1)), ("right", range(end, last + 1))]
        for (which, places), side in zip(sides, (mark.left, mark.right), strict=True):
            if not side or not places or side_matches(side, text, which, places[0], words):
                continue
            inside = len(places) > side.width and not re.search(r"[\[>]", context(text, which, places[0], side.width))
            if inside or any(side_matches(side, text, which, at, words) for at in places):
                return True
        return False

    @cached_property
    def _pools(self) -> dict[object, list[Marker]]:
        """The footnotes' markers by definition, and by definition and label."""
        pools = defaultdict[object, list[Marker]](list)
        for marker in self._note.markers:
            if marker.kind == "footnote" and (definition := self._hashes.get(marker.name)):
                pools[definition].append(marker)
                pools[definition, marker.name].append(marker)
        return pools

    def _sentence(self, marker: Marker) -> str:
        return loosen(self._note.text[slice(*self._note.claim_at(marker))])

    def _opening_alike(self, link: ClaimLinked) -> list[Marker]:
        mark = link.receipt.fingerprint
        if (key := (link.definition, window(mark.length))) not in self._openings:
            self._openings[key] = defaultdict(list)
            for marker in self._pools[link.definition]:
                self._openings[key][probe16(self._sentence(marker)[: key[1]])].append(marker)
        return self._openings[key][mark.probes[0]]

    def _candidates(self, link: ClaimLinked) -> list[Marker]:
        was, found = link.receipt.place.start, []
        for pool in (
            self._opening_alike(link),
            self._pools[link.definition, link.footnote],
            self._pools[link.definition],
        ):
            for offset in (was, was + len(self._note.text) - link.receipt.size):
                at = bisect_left(pool, offset, key=lambda marker: marker.start)
                found += pool[max(0, at - _NEAREST) : at + _NEAREST]
        return list(dict.fromkeys(found))

    def _reworded(self, link: ClaimLinked) -> Placed | None:
        """The one sentence with its footnote that has its very words, though moved, renumbered or rewrapped."""
        note = self._note
        if link.receipt.fingerprint.copies != 1 or not link.sentence:
            return None
        found = [
            marker
            for marker in self._candidates(link)
            if sentence_hash(link.citation_id, note, marker) == link.sentence
            and not _STRUCK.search(note.text, *marker.block)
        ]
        if len({note.claim_at(marker) for marker in found}) != 1:
            return None
        marker = min(found, key=lambda each: each.name != link.footnote)
        return Placed(note.claim_at(marker), marker)

    def _likeliest(self, link: ClaimLinked, holders: Mapping[Marker | None, list[ClaimLinked]]) -> Marker | None:
        """Where to show a claim that is out of date. It never makes one hold."""
        was, size = link.receipt.place, link.receipt.size
        alike, same = self._opening_alike(link), self._pools[link.definition, link.footnote]
        own = same[(occurrence_of(link) or 1) - 1 :][:1]

        def taken(marker: Marker) -> bool:
            # Only a link that was made here after the edit can be of this same sentence.
            return any(
                other.receipt.document_hash == link.receipt.document_hash
                or 0 < other.clock < link.clock
                or other.footnote != marker.name
                for other in holders.get(marker, ())
            )

        def rank(marker: Marker) -> tuple[bool, bool, bool, bool, int]:
            start, end = self._note.claim_at(marker)
            away = min(abs(start - was.start), abs(len(self._note.text) - end - (size - was.end)))
            return [marker] != alike, away > 0, marker.name != link.footnote, [marker] != own, away

        return min((marker for marker in self._candidates(link) if not taken(marker)), key=rank, default=None)


def _words(text: str) -> str:
    return re.sub(r"[\s>.!?:;。\"'”’)*_|]", "", MARKER.sub("", text))
