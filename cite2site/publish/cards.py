"""A page's reference list, and a card for each of its markers."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from posixpath import basename
from typing import NamedTuple, get_args

from msgspec import Struct

from ..ledger.receipt import is_url
from ..ledger.source import SourceFields
from ..notes.bibliography import plain_name
from ..notes.claims import Claim, ClaimState, Survey, Use
from ..notes.note import Marker
from ..replay.state import Citation
from .card_wording import explanation
from .disclosure import Disclosure
from .records import CitationRecord, ClaimRecord, FactRecord, place_of

_WORST_FIRST: tuple[ClaimState, ...] = get_args(ClaimState)


class Evidence(Struct, omit_defaults=True):
    claim: ClaimRecord
    date: str | None = None
    """When the words were last accepted, or the page last fetched."""
    address: str | None = None
    quote: str | None = None
    link: str | None = None
    fact: FactRecord | None = None
    explanation: str | None = None
    """The claim's reason, as a sentence for a reader of the page."""


class Card(Struct):
    kind: str
    name: str
    line: int
    reference: int
    state: ClaimState
    evidence: list[Evidence]


class Reference(Struct, omit_defaults=True):
    number: int
    title: str
    state: ClaimState
    """The worst among its claims."""
    key: str | None = None
    authors: Sequence[str] = ()
    container: str | None = None
    year: int | None = None
    type: str | None = None
    credibility: str | None = None
    summary: str | None = None
    url: str | None = None
    replaced_by: str | None = None


class PageCards(Struct):
    path: str
    references: list[Reference]
    cards: list[Card]


class CitedWork(NamedTuple):
    """A record of the ledger, or an entry of one of the writer's libraries."""

    name: str
    fields: SourceFields
    key: str | None
    copies: Sequence[str]


class Quotation(NamedTuple):
    words: str
    """As the page has them. A card never shows the words that the work has in their place."""
    verdict: str
    fails: bool
    work: CitedWork | None
    page: str | None
    """Where the words are in the work."""


class Reading(Struct):
    """What `verify` finds at a marker."""

    work: CitedWork | None = None
    quotations: list[Quotation] = []


def _worst(states: Sequence[ClaimState]) -> ClaimState:
    return min(states, key=_WORST_FIRST.index)


class Cards:
    def __init__(self, survey: Survey, policy: Disclosure, record: Callable[[Citation], CitationRecord]) -> None:
        self._survey, self._policy, self._record = survey, policy, record

    def page(
        self, path: str, uses: Sequence[Use], own_words: bool, readings: Mapping[Marker, Reading] | None = None
    ) -> PageCards:
        """One card for each use. `own_words` lets a footnote's title and URL through, as the page shows them anyway."""
        references: dict[object, Reference] = {}
        titles: dict[object, set[str]] = defaultdict(set)
        cards = []
        for use in uses:
            read = (readings or {}).get(use.marker, Reading())
            evidence = [self._evidence(claim) for claim in use.claims]
            misquotes = any(each.fails for each in read.quotations)
            state = "failing" if misquotes or not evidence else _worst([each.claim.state for each in evidence])
            identity, fresh = self._reference(use, evidence, read.work, own_words, len(references) + 1)
            reference = references.setdefault(identity, fresh)
            reference.state = _worst([reference.state, state])
            if use.link and own_words and self._is_titled_by_footnote(reference):
                # Where footnotes share a work and say different things, none of them speaks for the others.
                titles[identity].add(use.link.title)
                reference.title = use.link.title if len(titles[identity]) == 1 else reference.url or use.link.url
            cards.append(Card(use.marker.kind, use.marker.name, use.marker.line, reference.number, state, evidence))
        return PageCards(path, list(references.values()), cards)

    def quotations(self, use: Use, card: Card, read: Reading) -> list[Quotation]:
        """Those whose verdicts a card may show."""
        pairs = zip(use.claims, card.evidence, strict=True)
        if any(claim.citation and not shown.claim.citation_id for claim, shown in pairs):
            return []
        # A receipt can vouch for a quotation where no copy of the work is at hand.
        known = (each for each in read.quotations if (each.verdict, card.state) != ("unchecked", "checked"))
        return [each for each in known if not (each.work and self._hides(each.work))]

    def _hides(self, work: CitedWork) -> bool:
        source = self._survey.state.sources.by_key.get(work.key or "")
        names = filter(None, (*work.copies, work.fields.url))
        own = self._policy.rules.strictest((*names, ""), work.fields.tags)
        return own.hidden or bool(source and self._policy.source_terms(source).hidden)

    def _is_titled_by_footnote(self, reference: Reference) -> bool:
        """Whether nobody has given the work a title of its own."""
        if not reference.key:
            return True
        sources = self._survey.state.sources
        source = sources.by_key[reference.key]
        unchanged = source.fields.title == sources.as_added(source.key).title
        return source.origin == "registered" and unchanged and not source.fields.authors and _is_unread(source.fields)

    def _evidence(self, claim: Claim) -> Evidence:
        found = Evidence(self._policy.claim(claim, self._survey))
        if found.claim.reason:
            found.explanation = explanation(claim, found.claim)
        if claim.citation and found.claim.citation_id:
            record = self._record(claim.citation)
            found.date, found.address = (record.checked_at or record.accepted_at)[:10], place_of(record).address
            found.quote, found.link = record.text, record.link
        if (fact := claim.fact) and found.claim.fact:
            cited = found.claim.citation_id or ""
            found.fact = FactRecord(fact.name, fact.value, fact.unit, fact.as_of, cited, found.claim.state)
        return found

    def _reference(
        self, use: Use, evidence: list[Evidence], work: CitedWork | None, own_words: bool, number: int
    ) -> tuple[object, Reference]:
        state = self._survey.state
        if key := next((each.claim.source_key for each in evidence if each.claim.source_key), None):
            fields = state.sources.by_key[key].fields
            reference = _described(number, fields, key)
            reference.key, reference.replaced_by = key, state.sources.latest(key)
            reference.credibility, reference.summary = fields.credibility, fields.summary
            return key, reference
        if use.marker.kind in ("key", "footnote") and not use.link and work and not work.key and not self._hides(work):
            return ("key", work.name), _described(number, work.fields, work.name)
        if use.link and own_words:
            return use.link.url, Reference(number, use.link.title, "checked", url=use.link.url)
        own = (each.claim for each, claim in zip(evidence, use.claims, strict=True) if not claim.other_source)
        if cited := next((claim.citation_id for claim in own if claim.citation_id), None):
            artifact = state.citations[cited].artifact
            url = artifact if is_url(artifact) else None
            return artifact, Reference(number, url or basename(artifact), "checked", url=url)
        title = "A source that is not published" if evidence else "No record stands behind this pointer"
        return (use.marker.kind, use.marker.name), Reference(number, title, "checked")


def _is_unread(fields: SourceFields) -> bool:
    return fields.retrieval_status in (None, "none", "unreachable")


def _described(number: int, fields: SourceFields, name: str) -> Reference:
    return Reference(
        number,
        fields.title or name,
        "checked",
        authors=[plain_name(author) for author in fields.authors],
        container=fields.container or fields.publisher,
        year=fields.year,
        type=fields.type,
        url=fields.url or (fields.doi and f"https://doi.org/{fields.doi}"),
    )
