"""Find in a note the claim that a request names, and the claims that it has already."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from cite2site_adapters import Region

from ..anchoring.select import trimmed
from ..citations.reading import Reading
from ..citations.requests import Selection
from ..errors import C2SError
from ..ledger.events import ClaimLinked
from ..ledger.receipt import Receipt
from ..notes.claims import as_citations
from ..notes.note import Definition, Marker, Note
from ..notes.placing import Placed, Placer, occurrence_of
from ..notes.pointing import pointers_at
from ..notes.quoting import Quoted, recorded_titles
from ..notes.syntax import parse_note, syntax_of
from ..replay.outcome import Outcome
from ..replay.projection import resolve
from ..replay.state import State
from ..workspace.snapshot import Snapshot
from .requests import LinkRequest


class FoundClaim(NamedTuple):
    receipt: Receipt
    text: str
    footnote: Definition | None
    marker: Marker | None
    occurrence: int | None
    """Which use of the marker, where that alone names the claim."""


class ClaimFinder:
    """One reading of a note, and the claims that it has."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.reading = Reading(snapshot.files, path, None, {})
        self._snapshot = snapshot
        self._known: dict[object, dict[str, Placed]] = defaultdict(dict)
        """The linked claims, by citation and by marker or span."""

    @cached_property
    def note(self) -> Note:
        path, text = self.reading.artifact, self.reading.document.text
        return parse_note(path, text) if syntax_of(path).may_hold_markers(text) else Note(path, text)

    @cached_property
    def quoted(self) -> Quoted:
        return Quoted(self.note, recorded_titles(self._snapshot.state), self._snapshot.files.data)

    @cached_property
    def _footnotes(self) -> dict[str, list[Marker]]:
        found = defaultdict(list)
        for marker in self.note.markers:
            found[marker.name if marker.kind == "footnote" else ""].append(marker)
        return found

    def claim(self, request: LinkRequest) -> FoundClaim:
        selection = Selection(
            quote=request.claim,
            lines=request.lines,
            occurrence=request.occurrence,
            start=request.start,
            end=request.end,
        )
        footnote, marker = None, None
        if request.footnote is not None:
            label = request.footnote.strip().removeprefix("[").removeprefix("^").removesuffix("]")
            region, marker = self._footnote(label, selection)
            footnote = self.note.definitions[label]
        elif selection.is_given:
            region = self.reading.select(selection)
        else:
            region, marker = self._pointer(request.citation, selection)
        (receipt,) = self.reading.receipts([(region, selection)])
        return FoundClaim(
            receipt,
            self.reading.text(region),
            footnote,
            marker,
            None if selection.is_given else request.occurrence or 1,
        )

    def _footnote(self, label: str, selection: Selection) -> tuple[Region, Marker]:
        note, path, markers = self.note, self.reading.artifact, self._footnotes[label]
        if label not in note.definitions or not markers:
            what = "defines" if label not in note.definitions else "uses"
            raise C2SError("footnote_not_found", f"{path} never {what} the footnote [^{label}].", "Give its label.")
        if not selection.is_given:
            return self._sentence(f"[^{label}]", markers, selection.occurrence)
        region = self.reading.select(selection)
        if not (near := [marker for marker in markers if region.start <= marker.start < note.reach(region.end)]):
            raise C2SError("footnote_not_found", f"[^{label}] is not in or after those words.", "Select up to it.")
        return region, near[0]

    def _pointer(self, ref: str | None, selection: Selection) -> tuple[Region, Marker]:
        state = self._snapshot.state
        if not (markers := pointers_at(state, state.find(ref), self.note) if ref else []):
            raise C2SError("selection_invalid", "No claim is named.", "Give its --footnote, --quote or --lines.")
        return self._sentence(f"[cite:{markers[0].name}]", markers, selection.occurrence)

    def _sentence(self, name: str, markers: list[Marker], occurrence: int | None) -> tuple[Region, Marker]:
        if not 1 <= (number := occurrence or 1) <= len(markers):
            raise C2SError("occurrence_invalid", f"{name} is used {len(markers)} time(s).", "Count from 1.")
        if len(markers) > 1 and occurrence is None:
            told = f"{name} is used {len(markers)} times. The first was linked; --occurrence chooses another."
            self.reading.warnings.append(f"{self.reading.artifact}: {told}")
        start, end = self.note.claim_at(marker := markers[number - 1])
        # A pointer that stands alone, as under a block quote, is its own sentence.
        region = Region(start, end) if start < end or marker.kind != "cite" else Region(marker.start, marker.end)
        return trimmed(self.reading.passages, region), marker

    def anchors(self, links: Sequence[ClaimLinked]) -> dict[str, Outcome]:
        path = self.reading.artifact
        claims = as_citations(links).get(path, [])
        outcomes = resolve(path, self.reading.document, claims, self._snapshot.files)
        return {claim.id: outcome for claim, outcome in zip(claims, outcomes, strict=True)}

    def load(self, links: Sequence[ClaimLinked]) -> None:
        """Find the claims that the note has, so that linking one again replaces it."""
        places = Placer(self.note).place(links, self.anchors(links)) if links else {}
        for link in links:
            self.file(link, places[link.claim_id])

    def file(self, link: ClaimLinked, placed: Placed) -> None:
        keys: list[object] = [placed.span] if link.footnote is None else [placed.marker]
        if link.footnote is None and placed.change:
            # Its sentence has changed. One whose words are gone is known by the pointer that it was made at.
            keys.append(self.note.sentences_around(placed.span) if placed.span else occurrence_of(link))
        for key in keys:
            self._known[link.citation_id, key][link.claim_id] = placed

    def earlier(self, state: State, claim: FoundClaim, event: ClaimLinked) -> tuple[str, Placed] | None:
        span = claim.receipt.place.start, claim.receipt.place.end
        keys: list[object] = [claim.marker]
        if not claim.footnote:
            keys = [span, self.note.sentences_around(span), claim.marker and occurrence_of(event)]
        found = [pair for key in filter(None, keys) for pair in self._known[event.citation_id, key].items()]
        # One that this operation has linked again stands where it was linked.
        found = [
            (key, placed) for key, placed in found if placed.span == span or (placed.change and state.claims[key].id)
        ]
        return min(found, key=lambda pair: pair[1].span != span, default=None)
