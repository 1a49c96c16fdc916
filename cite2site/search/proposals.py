"""Propose the sentences of a work that may support a claim. A proposal judges nothing."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Set
from decimal import Decimal
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from math import log, log1p

from cite2site_adapters import Document, Span
from cite2site_adapters.protocol import touched

from .figures import Figure, may_be_figure, stated_figures, values_in
from .reference_lists import reference_lists
from .sentences import Sentence, sentences
from .terms import COMMON, terms

MOST = 5
_CANDIDATES = 100
"""The sentences that are scored in full, besides those on the page that the claim names."""
_LEAST_SHARE = 0.05
"""Of a claim's weight. If no sentence has this much, the work is about something else."""

# What counts for a sentence. Words count by their rarity, as a share of what the most alike sentence has.
_FIRST_WORDS = 6.5
_WORDS = 4.0
_NEW_WORDS = 3.0
"""Besides, for words that no earlier proposal has."""
_NEW_NAMES = 2.5
"""And again if they are names or figures."""
_WORDS_BEFORE, _WORDS_AFTER = 1.8, 1.0
"""The claim's other words in the two sentences on either side, which may name what this one calls "it"."""
_FIRST_PAIRS, _PAIRS = 2.0, 0.8
_FIRST_STOP, _STOP = 1.3, 0.3
"""A sentence says more than a heading with the same words."""
_DATE = 1.9
"""Any year, while the claim's own is not found: it may follow from a dateline and "last year"."""
_DEPTH = 0.4
"""Against a late place: works state their main facts early."""
_DISTANCE = 0.45
"""Against distance from the earlier proposals."""
_PAGE = 4.0

_YEAR = re.compile(r"1[5-9]\d\d|20\d\d").fullmatch
_FULL = re.compile(r"[.!?。！？][\"”’')」]*$").search
_PAGES = re.compile(
    r"(?:^|\b(?:pp?|pages?|s)\b\.?)[\s~]*((?:(?:\d{1,6}|[ivxlc]{1,8})(?![^\Wf])[\s,–—-]*)+)", re.IGNORECASE
)


class Proposer:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _sentences(self) -> list[Sentence]:
        lists = reference_lists(self._document.text)
        return [each for each in sentences(self._document) if not touched(lists, each.start, each.end)]

    @cached_property
    def _terms(self) -> list[list[str]]:
        return [terms(each.words) for each in self._sentences]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for index, words in enumerate(self._terms):
            for term in set(words):
                holders[term].append(index)
        return dict(holders)

    @cached_property
    def _dated(self) -> set[int]:
        return {index for term, holders in self._holders.items() if _YEAR(term) for index in holders}

    @cached_property
    def _values(self) -> set[Decimal]:
        numeric = {index for term, holders in self._holders.items() if may_be_figure(term) for index in holders}
        return {value for index in numeric for value in values_in(self._sentences[index].words)}

    def _has(self, figure: Figure) -> bool:
        """Most figures are spelled as the work spells them, which spares reading all of its figures."""
        likely = (index for value in figure.values for index in self._holders.get(f"{value:f}", ())[:MOST])
        found = any(figure.values & values_in(self._sentences[index].words) for index in likely)
        return found or not figure.values.isdisjoint(self._values)

    def unsupported_figures(self, sentence: str) -> list[str]:
        """The figures of a sentence that the work has nowhere, as the sentence writes them."""
        absent = (figure for figure in stated_figures(sentence) if not self._has(figure))
        return list(dict.fromkeys(sentence[figure.start : figure.end] for figure in absent))

    def propose(self, sentence: str, locator: str = "") -> list[Span]:
        """Up to five sentences, best first. Each later one is chosen for what the earlier ones lack."""
        claim = terms(sentence)
        if not (weights := self._weights(claim)):
            return []
        shares: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for index in self._holders.get(term, ()):
                shares[index] += weight
        best = max(shares.values(), default=0)
        on_page = self._on_pages(locator) & shares.keys()
        candidates = {*nlargest(_CANDIDATES, shares, key=shares.__getitem__), *on_page}
        shared = {index: weights.keys() & self._terms[index] for index in candidates}
        # One word in common is chance, unless the claim has hardly any more.
        enough = 1 if len(weights) <= 3 else 2
        if best < _LEAST_SHARE * sum(weights.values()) or max(map(len, shared.values()), default=0) < enough:
            return []
        if any(map(_YEAR, weights)):
            shared = {index: set() for index in sorted(self._dated)[:MOST]} | shared
        weights = {term: weight / best for term, weight in weights.items()}
        chosen = self._choose(shared, weights, set(pairwise(claim)), _names(sentence), on_page)
        return [self._sentences[index][:2] for index in chosen]

    def _weights(self, claim: list[str]) -> dict[str, float]:
        """BM25's weight for rarity. A word that the work lacks weighs as its rarest do."""
        count = len(self._sentences)
        held = {term: max(1, len(self._holders.get(term, ()))) for term in claim if count and term not in COMMON}
        return {term: log1p((count - holders + 0.5) / (holders + 0.5)) for term, holders in held.items()}

    def _choose(
        self,
        shared: dict[int, set[str]],
        weights: dict[str, float],
        pairs: set[tuple[str, str]],
        names: set[str],
        on_page: Set[int],
    ) -> list[int]:
        def share(words: Set[str]) -> float:
            return sum(weights[term] for term in sorted(words))

        def nearby(index: int, first: int, last: int) -> float:
            words = {term for each in self._terms[max(0, first) : last] for term in each if term in weights}
            return share(words - shared[index])

        first, later = {}, {}
        for index, words in sorted(shared.items()):
            own, full = share(words), bool(_FULL(self._sentences[index].words))
            paired = log1p(len(pairs.intersection(pairwise(self._terms[index]))))
            place = _WORDS_BEFORE * nearby(index, index - 2, index) + _WORDS_AFTER * nearby(index, index + 1, index + 3)
            place += _PAGE * (index in on_page) - _DEPTH * log1p(index)
            later[index] = place + _WORDS * own + _PAIRS * paired + _STOP * full
            if words:
                first[index] = place + _FIRST_WORDS * own + _FIRST_PAIRS * paired + _FIRST_STOP * full
                first[index] += _NEW_NAMES * share(words & names)
        chosen, lacking = [max(first, key=first.__getitem__)], set(weights)

        def score(index: int) -> float:
            new = shared[index] & lacking
            gain = (
                _NEW_WORDS * share(new) + _NEW_NAMES * share(new & names) + _DATE * (undated and index in self._dated)
            )
            return later[index] + gain - _DISTANCE * log(min(abs(index - each) for each in chosen))

        while len(chosen) < MOST:
            lacking -= shared[chosen[-1]]
            undated, last = any(map(_YEAR, lacking)), self._terms[chosen[-1]]
            later = {i: value for i, value in later.items() if self._terms[i] != last and (undated or shared[i])}
            if not later:
                break
            chosen.append(max(later, key=score))
        return chosen

    @cached_property
    def _by_page(self) -> dict[str, list[int]]:
        """Sentences by their printed page, or by their counted page where no page is printed with that number."""
        breaks = self._document.breaks
        counted = defaultdict(list)
        for index, each in enumerate(self._sentences):
            for page in range(bisect_right(breaks, each.start), bisect_right(breaks, each.end - 1) + 1):
                counted[page].append(index)
        printed: dict[str, list[int]] = defaultdict(list)
        for page, held in counted.items():
            printed[(self._document.printed_page(breaks[page - 1]) or "").lower()] += held
        return {str(page): held for page, held in counted.items()} | printed

    def _on_pages(self, locator: str) -> set[int]:
        if not self._document.breaks or not (named := _PAGES.search(locator.strip())):
            return set()
        pages = re.findall(r"\w+", named[1].lower())
        for first, last in re.findall(r"(\d+)\s*[-–—]+\s*(\d+)", named[1]):
            # 123-45 ends at 145.
            low, high = int(first), int(first[: -len(last)] + last)
            pages = [page for page in pages if page != last]
            pages += [page for page in self._by_page if page.isdecimal() and low <= int(page) <= high]
        return {index for page in pages for index in self._by_page.get(page, ())}


def _names(sentence: str) -> set[str]:
    """Its figures, and its words with a capital that is not just the sentence's first."""
    names = {term for word in sentence.split()[1:] if word[0].isupper() for term in terms(word)}
    return names | {term for term in terms(sentence) if term[0].isdigit()}
