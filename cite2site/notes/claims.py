"""Join the notes to the ledger: what each claim stands on, and whether that still holds."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from ..ledger.events import CitationAccepted, ClaimLinked, FactSet
from ..replay.outcome import Outcome
from ..replay.policy import CheckPolicy
from ..replay.problems import not_checked
from ..replay.sources import Source
from ..replay.state import Citation, State
from . import ClaimState as ClaimState
from .note import Marker, MarkerKind, Note
from .parse import Link, link_in


class Claim(Struct):
    """Its state is always worked out from receipts. No event and no note can set it."""

    kind: MarkerKind | Literal["passage"]
    path: str
    line: int | None
    state: ClaimState = "not_checked"
    reason: str | None = None
    link: ClaimLinked | None = None
    """None for a marker that no one has linked."""
    marker: Marker | None = None
    span: tuple[int, int] | None = None
    """Where a linked claim's words are now."""
    citation: Citation | None = None
    source: Source | None = None
    fact: FactSet | None = None
    outdated: bool = False
    """Its words or its citation's have changed since it was linked."""


class Use(NamedTuple):
    """A marker, with the claims made at it. A footnote that is only a remark has none."""

    marker: Marker
    claims: list[Claim]
    link: Link | None = None


def as_citations(links: Iterable[ClaimLinked]) -> dict[str, list[Citation]]:
    """Claims by note, in the shape that replay anchors."""
    groups = defaultdict(list)
    for link in links:
        accepted = CitationAccepted(link.claim_id, "cite", link.receipt)
        groups[link.receipt.place.artifact].append(Citation(link.claim_id, (accepted,)))
    return groups


class Survey:
    def __init__(
        self,
        state: State,
        policy: CheckPolicy,
        outcomes: Mapping[str, Outcome],
        anchors: Mapping[str, Outcome],
        notes: Sequence[Note],
    ) -> None:
        """`outcomes` are the citations', and `anchors` those of the claims' own words."""
        self.state, self.policy, self.outcomes, self._anchors = state, policy, outcomes, anchors
        self.notes = {note.path: note for note in notes}
        self.claims = [self._linked(link, anchors[key]) for key, link in state.claims.items()]
        linked = defaultdict(list)
        for claim in self.claims:
            linked[claim.path].append(claim)
        self.uses = {note.path: self._uses(note, linked[note.path]) for note in notes}
        self.claims += [claim for uses in self.uses.values() for use in uses for claim in use.claims if not claim.link]
        self.claims.sort(key=lambda claim: (claim.path, claim.line or 0))

    def words(self, claim: Claim) -> str | None:
        """A claim's own, where they still stand."""
        if claim.link:
            return self._anchors[claim.link.claim_id].text
        note = self.notes.get(claim.path)
        return note.text[slice(*note.claim_at(claim.marker))] if note and claim.marker else None

    def standing_on(self, claim: Claim, citation: Citation | None, evidence: str | None = None) -> Claim:
        """Give a claim the state of its evidence. `evidence` is the digest of the words that were judged."""
        if citation is None:
            return _set(claim, "failing", "its citation is not in the ledger")
        claim.citation, outcome = citation, self.outcomes[citation.id]
        claim.source = next(iter(self.state.sources_of(citation)), None)
        claim.outdated = evidence not in (None, citation.receipt.fingerprint.digest)
        if claim.source and claim.source.withdrawn:
            return _set(claim, "failing", f"its source {claim.source.key} is withdrawn")
        excused = not_checked(citation, outcome, self.policy) or (outcome.status, self.policy.moved) == (
            "moved",
            "warning",
        )
        if outcome.status != "resolved" and not excused:
            return _set(claim, "failing", f"its citation {citation.name} is {outcome.status}")
        if claim.outdated:
            return _set(claim, "out_of_date", f"its citation {citation.name} has since been accepted with other words")
        return _set(claim, "not_checked", f"its citation is {outcome.status}") if excused else _set(claim, "checked")

    def of_fact(self, fact: FactSet, claim: Claim | None = None) -> Claim:
        claim = claim or Claim("fact", "", None)
        claim.fact = fact
        return self.standing_on(claim, self.state.citations.get(fact.citation_id), fact.evidence)

    def _linked(self, link: ClaimLinked, anchor: Outcome) -> Claim:
        place = anchor.current or link.receipt.place
        claim = Claim("passage" if link.footnote is None else "footnote", place.artifact, place.line, link=link)
        self.standing_on(claim, self.state.citations.get(link.citation_id), link.evidence)
        if anchor.current:
            claim.span = place.start, place.end
        elif anchor.status in ("changed", "ambiguous"):
            _outdate(claim, "its own words have changed since it was linked")
        else:
            _outdate(claim, f"its note is {anchor.status}")
        return claim

    def _uses(self, note: Note, linked: list[Claim]) -> list[Use]:
        links = {label: link_in(definition) for label, definition in note.definitions.items()}
        uses = [Use(each, [], links.get(each.name) if each.kind == "footnote" else None) for each in note.markers]
        starts = [marker.start for marker in note.markers]
        for claim in linked:
            first, last = (claim.span[0], note.reach(claim.span[1])) if claim.span else (0, 0)
            self._attach(claim, note, uses[bisect_left(starts, first) : bisect_left(starts, last)], uses)
        for use in uses:
            if not use.claims and (bare := self._unlinked(note, use)):
                use.claims.append(bare)
        return uses

    def uses_without_links(self, note: Note) -> list[Use]:
        """For text that is not one of the notes."""
        return self._uses(note, [])

    def _attach(self, claim: Claim, note: Note, near: list[Use], uses: list[Use]) -> None:
        assert claim.link
        if claim.kind == "passage":
            keys = {source.key for source in self.state.sources_of(claim.citation)} if claim.citation else set()
            found = [use for use in near if self._points_at(use, claim.citation, keys)]
        else:
            found = [use for use in near if _is_footnote(note, use.marker, claim.link.definition)][:1]
            if not found:
                _outdate(claim, "its footnote has changed since it was linked")
                # It is still shown at its footnote, as out of date.
                same = (use for use in uses if _is_footnote(note, use.marker, claim.link.definition))
                named = (use for use in near if (use.marker.kind, use.marker.name) == ("footnote", claim.link.footnote))
                found = [*same, *named][:1]
        for use in found:
            use.claims.append(claim)
            claim.marker, claim.source = claim.marker or use.marker, claim.source or self._source(use)
            claim.line = claim.line if claim.span else use.marker.line
            if (named_source := self._source(use)) and named_source.withdrawn:
                _set(claim, "failing", f"its source {named_source.key} is withdrawn")

    def _points_at(self, use: Use, citation: Citation | None, keys: set[str]) -> bool:
        if use.marker.kind == "cite":
            return citation is not None and self.cited(use.marker) is citation
        return (source := self._source(use)) is not None and source.key in keys

    def cited(self, marker: Marker) -> Citation | None:
        state = self.state
        if marker.name.upper() in state.citations or len(state.owners(marker.name)) == 1:
            return state.find(marker.name)
        return None

    def _source(self, use: Use) -> Source | None:
        if use.link:
            return next(iter(self.state.sources.of(use.link.url)), None)
        return self.state.sources.by_key.get(use.marker.name) if use.marker.kind == "src" else None

    def _unlinked(self, note: Note, use: Use) -> Claim | None:
        """None for a remark, and for a pointer that has nothing behind it."""
        marker = use.marker
        claim = Claim(marker.kind, note.path, marker.line, marker=marker, source=self._source(use))
        if marker.kind == "cite":
            return self.standing_on(claim, citation) if (citation := self.cited(marker)) else None
        if marker.kind == "fact":
            fact = self.state.facts.get(marker.name.lower())
            return self.of_fact(fact, claim) if fact else None
        if claim.source and claim.source.withdrawn:
            return _set(claim, "failing", f"its source {claim.source.key} is withdrawn")
        return _set(claim, "not_checked", "no receipt stands behind it") if claim.source or use.link else None


def _is_footnote(note: Note, marker: Marker, definition: str | None) -> bool:
    return (
        marker.kind == "footnote"
        and marker.name in note.definitions
        and note.definitions[marker.name].hash == definition
    )


def _set(claim: Claim, state: ClaimState, reason: str | None = None) -> Claim:
    claim.state, claim.reason = state, reason
    return claim


def _outdate(claim: Claim, reason: str) -> None:
    if claim.state != "failing" and not claim.outdated:
        _set(claim, "out_of_date", reason)
    claim.outdated = True
