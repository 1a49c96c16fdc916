"""The lists of claims and of facts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from cite2site_adapters.protocol import number_of

from ..publication import Publication
from ..records import ClaimRecord, FactRecord, name_of
from .groups import slug
from .harm import STATES, claim_harm, fact_harm
from .layout import MEANINGS, PAGE, Pages, address_of_row, badge, legend, paged, tally
from .markup import claim_words, confidence, sentence, shown_state, text

_STATES = {
    "contradicted": "The cited words are there, and were judged to contradict the claim.",
    "failing": "The evidence has changed, has moved, is gone or was withdrawn.",
    "out_of_date": "The claim or its evidence has changed since they were linked.",
    "not_checked": "No receipt stands behind the claim, or its evidence could not be looked at.",
    "checked": "A receipt stands behind the claim, and its words are still there.",
}
FACTS = ["| Fact | Value | As of | Evidence |", "| --- | --- | --- | --- |"]


def by_state(claims: Iterable[ClaimRecord]) -> dict[str, int]:
    counts = Counter(map(shown_state, claims))
    return {state: counts[state] for state in STATES if counts[state]}


def place_of_claim(claim: ClaimRecord) -> str:
    return f"{claim.path}:{claim.line}" if claim.line else claim.path


def remarks_on(claim: ClaimRecord) -> list[str]:
    """Why it has its state, and how it was judged."""
    said = [sentence(claim.reason)] if claim.reason else []
    if (status := claim.citation_status) and re.fullmatch(rf"its citation (\S+ )?is {status}", claim.reason or ""):
        said = [MEANINGS[status]]
    if claim.judgement:
        stale = " (out of date)" * claim.out_of_date
        said.append(f"Judgement: {claim.judgement}{confidence(claim.confidence)}{stale}.")
    return said


class Claims:
    """Every claim is on its note's list and its state's, and on the pages of what it stands on."""

    def __init__(self, publication: Publication) -> None:
        self._all, self._sources = publication.claims, publication.sources
        cited = (each.citation for each in publication.citations if each.claims)
        self._names = {record.citation_id: name_of(record) for record in cited}
        self.by_note: dict[str, list[ClaimRecord]] = defaultdict(list)
        self.by_source: dict[str | None, list[ClaimRecord]] = defaultdict(list)
        for claim in self._all:
            self.by_note[claim.path].append(claim)
            self.by_source[claim.source_key].append(claim)
        self.folder_of = cache(lambda note: f"claims/note-{slug(note, 'claims')}")
        self._long: dict[str, tuple[str, Sequence[ClaimRecord]]] = {}

    def addresses(self) -> Iterator[tuple[ClaimRecord, str]]:
        """Where each claim stands in the built site."""
        for note, claims in self.by_note.items():
            for index, claim in enumerate(claims):
                yield claim, f"{address_of_row(self.folder_of(note), index)}#claim-{index + 1}"

    def evidence_of(self, claim: ClaimRecord) -> list[tuple[str, str, str]]:
        """What a claim stands on: each thing's kind, name and page."""
        found = []
        if claim.citation_id:
            name = claim.fact or self._names[claim.citation_id]
            found.append(("Fact" if claim.fact else "Citation", name, f"citations/{claim.citation_id}.md"))
        if source := self._sources.get(claim.source_key or ""):
            found.append(("Source", source.title or source.key, f"sources/{slug(source.key, 'sources')}/index.md"))
        return found

    def row(self, claim: ClaimRecord, up: str, here: str = "", anchor: str = "") -> str:
        """`here` is the page that it is for, which it need not link to."""
        place, note = text(place_of_claim(claim)), f"{self.folder_of(claim.path)}/index.md"
        parts = [f"{badge(shown_state(claim))} {place if note == here else f'[{place}]({up}{note})'}"]
        parts += [f"<q>{text(claim_words(claim.text))}</q>"] if claim.text else []
        small = [*map(text, remarks_on(claim))]
        small += [f"{kind}: [{text(name)}]({up}{at})." for kind, name, at in self.evidence_of(claim) if at != here]
        parts += [f"<small>{' '.join(small)}</small>"] if small else []
        return f"{'<br>'.join(parts)}\n{{: .claim {anchor}}}\n"

    def section(self, claims: Sequence[ClaimRecord], key: str, name: str, up: str, here: str) -> list[str]:
        """For the page of a citation or a source. Where it cannot hold them all, `pages` gives them a list."""
        ordered = sorted(claims, key=claim_harm)
        body = ["## Claims that stand on it\n", *(self.row(claim, up, here) for claim in ordered[:PAGE])]
        if len(claims) > PAGE:
            self._long[folder := f"claims/on-{key}"] = name, ordered
            body.append(f"[All {number_of(len(claims), 'claim')}]({up}{folder}/index.md)\n")
        return body

    def pages(self) -> Pages:
        """Ask for these after all sections."""
        states = by_state(self._all)
        worst_first = sorted(self._all, key=claim_harm)
        listing = [
            f"| [{text(note)}](../{self.folder_of(note)}/index.md) | {tally(by_state(self.by_note[note]))} |"
            for note in dict.fromkeys(claim.path for claim in worst_first)
        ]
        yield from paged("claims", "Claims", "", ["| Note | Claims |", "| --- | --- |"], listing, legend(states, ""))
        for state in states:
            rows = [self.row(claim, "../../") for claim in worst_first if shown_state(claim) == state]
            title = state.replace("_", " ").capitalize()
            yield from paged(f"claims/{state}", title, "Claims", [], rows, [_STATES[state], ""])
        for note, claims in self.by_note.items():
            here = f"{self.folder_of(note)}/index.md"
            rows = [self.row(claim, "../../", here, f"#claim-{number} ") for number, claim in enumerate(claims, 1)]
            above = [tally(by_state(claims)), "{: .legend }", ""]
            yield from paged(self.folder_of(note), text(note), "Claims of a note", [], rows, above)
        for folder, (name, ordered) in self._long.items():
            yield from paged(folder, text(name), "Claims that stand on", [], [self.row(c, "../../") for c in ordered])


def fact_rows(facts: Iterable[FactRecord], up: str | None) -> list[str]:
    """The worst first. Without `up`, for their citation's own page."""
    rows = []
    for fact in sorted(facts, key=fact_harm):
        name = text(fact.name) if up is None else f"[{text(fact.name)}]({up}citations/{fact.citation_id}.md)"
        rows.append(f"| {name} | {text(fact.amount)} | {text(fact.as_of)} | {badge(fact.state)} |")
    return rows


def fact_pages(publication: Publication) -> Pages:
    return paged("facts", "Facts", "", FACTS, fact_rows(publication.facts, "../"))
