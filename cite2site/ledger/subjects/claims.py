"""Claims: the links from the user's own writing to citations."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from ..causality import Causality
from ..disputes import Latest, Writes
from ..envelope import Event, Key, Summary
from ..receipt import Receipt
from .citations import Citation

Judgement = Literal["supports", "partly", "contradicts"]
Confidence = Annotated[float, Meta(ge=0, le=1)] | Literal["low", "medium", "high"]


class ClaimLinked(Event, tag="claim-linked"):
    """A passage of the user's own writing stands on a citation."""

    claim_id: Key
    citation_id: Key
    receipt: Receipt
    """Of the claim's own words."""
    evidence: str
    """What the citation said when it was judged: `evidence_of` its acceptances."""
    footnote: str | None = None
    definition: str | None = None
    """A hash of the footnote's text, by which it is known after renumbering."""
    judgement: Judgement | None = None
    confidence: Confidence | None = None
    judged_by: str | None = None
    quotations: tuple[str, ...] = ()
    """Hashes of the claim's quotations that were found in the evidence, for a clone that cannot read it."""
    occurrence: int | None = None
    """Which use of its footnote or pointer it was made at, from 1. None where words or lines were selected."""
    sentence: str | None = None
    """A hash of that sentence's plain words, by which it is known after rewrapping or renumbering."""
    verified: bool = False
    """`verify` linked it, so `check` holds all of its note's quotations of that work against the work."""
    reference: str | None = None
    """A hash of the permalink, `path:line` or code block that `adopt` made it for."""

    def summary(self) -> Summary:
        return self.claim_id, self.receipt.place, self.judgement or ""


class ClaimUnlinked(Event, tag="claim-unlinked"):
    claim_id: Key
    reason: str | None = None

    def summary(self) -> Summary:
        return [self.claim_id]


ClaimEvent = ClaimLinked | ClaimUnlinked


class Claims(Latest[ClaimLinked, ClaimEvent]):
    """By claim ID, the latest link of each claim that stands."""

    def __init__(self, causality: Causality, citations: Mapping[str, Citation]) -> None:
        super().__init__(ClaimLinked, Writes(causality, _verdict))
        self._causality, self._citations = causality, citations
        self._disputes: dict[str, Sequence[ClaimEvent]] | None = None

    def apply(self, event: ClaimEvent) -> None:
        self.write(event.claim_id, event)
        # A new event can only settle a dispute, so a batch need not work them all out again.
        if self._disputes:
            self._disputes.pop(event.claim_id, None)

    @property
    def disputes(self) -> Mapping[str, Sequence[ClaimEvent]]:
        """By claim ID, the concurrent events that disagree about it. They may name it by several IDs."""
        if self._disputes is None:
            self._disputes = {link.claim_id: links for links in self._judged_twice() for link in links}
            self._disputes |= self.writes.disputes()
        return self._disputes

    def by_note(self) -> defaultdict[str, list[ClaimLinked]]:
        links = defaultdict(list)
        for link in self.values():
            links[link.receipt.place.artifact].append(link)
        return links

    def unlinks_before(self, event: Event) -> list[ClaimUnlinked]:
        """A link that settles a dispute ends the other IDs that the claim got on other branches."""
        if not isinstance(event, ClaimLinked):
            return []
        rivals = {each.claim_id for each in self.disputes.get(event.claim_id, ())} - {event.claim_id}
        standing = sorted(rivals & self.keys())
        return [ClaimUnlinked(key, f"judged again as {event.claim_id}") for key in standing]

    def _judged_twice(self) -> Iterator[list[ClaimLinked]]:
        """Each claim that got its own ID on several branches, and different judgements."""
        groups: dict[Hashable, list[ClaimLinked]] = defaultdict(list)
        for link in self.values():
            if link.judgement:
                mark = link.receipt.fingerprint
                words = link.receipt.place.artifact, mark.digest, (mark.left, mark.right) if mark.copies != 1 else None
                # Each branch may have made its own citation of the passage.
                cited = self._citations.get(link.citation_id)
                passage = (cited.artifact, cited.receipt.fingerprint.digest) if cited else link.citation_id
                # One branch may have renumbered its footnote or reworded it.
                for footnote in (("label", link.footnote), ("text", link.definition))[: 1 + bool(link.definition)]:
                    groups[words, footnote, passage].append(link)
        for group in groups.values():
            if len({link.judgement for link in group}) > 1:
                # An event that is about to be written has no ID, and comes last.
                live = self._causality.unseen(sorted(group, key=lambda link: (not link.id, link.clock, link.id)))
                if len({link.judgement for link in live}) > 1:
                    yield live


def _verdict(_: str, event: ClaimEvent) -> Hashable:
    """Two judges who agree need not be equally sure."""
    return event.judgement if isinstance(event, ClaimLinked) else "unlinked"
