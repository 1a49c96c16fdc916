"""Suggest what a passage has become. Similarity only ever points a person somewhere: it passes nothing."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import Match
from itertools import accumulate, pairwise
from math import log
from typing import NamedTuple

from cite2site_adapters import Span

from .frames import Frame, enclosed
from .passages import Passages
from .stream import SPACELESS
from .twins import DISTINCTIVE

_TOKEN = re.compile(f"[^\\W_{SPACELESS}]+|[^ \\0]")
_SENTENCE_END = re.compile(r"""[.!?:;][)\]"'*_`]*(?= )|[。！？；：][」』）"']*""")
_CLAUSE_END = re.compile(r",(?= )|，")

LIKE = 0.5
"""Lower finds more rewritten passages, and offers more unrelated ones in place of deleted ones."""
EDITED = 0.7
"""This like, and a passage was edited where it stood. One that moved often leaves something a little like it."""
# Each of these is added to a likeness: a passage in its old place may have changed more and still be itself.
_PER_SIDE = 0.08
_IN_ORDER = 0.05
# Counted as unmatched weight, about three rare words: a few words have lookalikes by chance, and a sentence has none.
_DOUBT = 20.0
# Case counts, so a word in another case is only half a match.
_OTHER_CASE = 0.5
# Among places that are alike enough, where each stands counts again: by its sides and order, and by its distance.
_PLACE_AGAIN = 2
_NEARNESS = 0.15
# Indexing costs about a second a megabyte, so a larger file is searched only around the old place.
_WHOLE_FILE = 2_000_000
_NEARBY = 10_000
_MOST_TOKENS = 20_000
_REGIONS = 6
_COMMON = 200


class Lost(NamedTuple):
    """A passage to look for. Positions are the stream's."""

    words: str
    frame: Frame = Frame()
    between: Span | None = None
    """The gap between the citations that stood before and after it."""
    near: int = 0
    was: Span = (0, 0)
    """Its recorded source offsets."""


class _Index:
    def __init__(self, text: str, start: int, end: int) -> None:
        matches = list(_TOKEN.finditer(text, start, end))
        self.starts, self.ends = [match.start() for match in matches], [match.end() for match in matches]
        self.cased = [match[0] for match in matches]
        self.tokens = [token.lower() for token in self.cased]
        self.counts = Counter(self.tokens)
        self.pairs: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, pair in enumerate(pairwise(self.tokens)):
            self.pairs[pair].append(at)
        self.weights = {token: self.weight(token) for token in self.counts}
        self.sums = [0.0, *accumulate(map(self.weights.__getitem__, self.tokens))]

    def weight(self, token: str) -> float:
        """Rare words say more about where a passage went than common ones do."""
        rarity = log(2 + (len(self.tokens) + 200) / (self.counts[token] + 2))
        return rarity if token.isalnum() else rarity / 3


class Suggester:
    def __init__(self, passages: Passages, standing: Sequence[tuple[int, int, Span]] = ()) -> None:
        """`standing` has the recorded offsets and the present span of each citation that still holds."""
        self.passages = passages
        self._standing = sorted((now, (start, end)) for start, end, now in standing)
        self._index: _Index | None = None
        self.cut_short = passages.span[1] - passages.span[0] > _WHOLE_FILE

    def suggest(self, lost: Lost, least: float = LIKE) -> list[Span]:
        """Up to three places like the lost words, best first, in source offsets."""
        index = self._index_near(lost)
        query = [token.lower() for token in _TOKEN.findall(lost.words)]
        if not query or not index.tokens or len(query) > _MOST_TOKENS:
            return []
        weights = [index.weight(token) for token in query]
        aligned = (self._align(index, query, weights, first, lost) for first in self._regions(index, query, lost))
        gaps = self._gaps(lost)
        spans = {span for span in (*aligned, *gaps) if span and not self._taken(*span, lost)}
        scored = [(_likeness(index, lost.words, weights, span) + _placed(span, lost), span) for span in spans]
        if len(lost.words) < DISTINCTIVE:
            # A figure or a name can change beyond all likeness, and is known by its place alone.
            scored += [(1.0, gap) for gap in gaps if gap in spans and gap[1] - gap[0] < DISTINCTIVE]
        chosen: list[Span] = []
        scale = 1000 + len(self.passages.text) / 20
        ranked = sorted(
            (-score - _PLACE_AGAIN * _placed(span, lost) - _NEARNESS * scale / (scale + abs(span[0] - lost.near)), span)
            for score, span in scored
            if score >= least
        )
        for _, span in ranked:
            if all(span[1] <= start or end <= span[0] for start, end in chosen):
                chosen.append(span)
        return [self.passages.stream.to_source(*span) for span in chosen[:3]]

    def _gaps(self, lost: Lost) -> list[Span]:
        """What the old sides now enclose, unless it is so much longer that it holds new neighbours too."""
        most = max(DISTINCTIVE, len(lost.words) * 5 // 4)
        gaps = [gap for gap in enclosed(self.passages, lost.frame, (), len(lost.words)) if gap[1] - gap[0] <= most]
        return sorted(gaps, key=lambda gap: abs(gap[0] - lost.near))[:3]

    def _index_near(self, lost: Lost) -> _Index:
        text = self.passages.text
        if self.cut_short:
            seeds = [*lost.frame.lefts[:2], *lost.frame.rights[:2]] or [lost.near]
            near = min(seeds, key=lambda at: abs(at - lost.near))
            return _Index(text, max(0, near - _NEARBY - len(lost.words)), near + _NEARBY + len(lost.words))
        self._index = self._index or _Index(text, 0, len(text))
        return self._index

    def _regions(self, index: _Index, query: list[str], lost: Lost) -> list[int]:
        """Guess the token at which the passage begins: pairs of tokens vote, and so do its old sides."""
        band = max(4, len(query) // 2)
        votes: dict[int, float] = defaultdict(float)
        for at, pair in enumerate(pairwise(query)):
            places = index.pairs.get(pair, ())
            if len(places) <= _COMMON:
                for bucket in {(place - at) // band for place in places}:
                    votes[bucket] += 1 / (1 + log(len(places)))
        best = sorted(votes, key=lambda bucket: -votes[bucket])[:_REGIONS]
        firsts = [bucket * band + band // 2 for bucket in best]
        firsts += [bisect_left(index.starts, at) for at in _nearest(lost.frame.lefts, lost.near)]
        firsts += [bisect_left(index.starts, at) - len(query) for at in _nearest(lost.frame.rights, lost.near)]
        return list(dict.fromkeys([*firsts, bisect_left(index.starts, lost.near)]))

    def _align(self, index: _Index, query: list[str], weights: list[float], first: int, lost: Lost) -> Span | None:
        slack = len(query) // 2 + 4
        low, high = first - slack, first + len(query) + slack
        # A wide window scatters the matches of common words, so align again in the part that held.
        for _ in range(2):
            core = _core(index, query, weights, max(0, low), max(0, high))
            if not core:
                return None
            low, high = core.low - core.skipped_before - 1, core.high + core.skipped_after + 1
        assert core
        last = len(index.tokens) - 1
        start = self._start(index.starts[core.low], index.starts[min(last, max(0, low + 1))], lost)
        end = self._end(index.ends[core.high - 1], index.ends[min(last, high - 2)], lost)
        return self.passages.stream.trim(start, end)

    def _taken(self, start: int, end: int, lost: Lost) -> bool:
        """Whether these words are another citation's: a lookalike, and not what this one became."""
        at = bisect_left(self._standing, ((start, start),))
        return any(
            2 * (min(end, now[1]) - max(start, now[0])) > end - start
            and (was[1] <= lost.was[0] or lost.was[1] <= was[0])
            for now, was in self._standing[max(0, at - 2) : at + 2]
        )

    def _start(self, matched: int, guess: int, lost: Lost) -> int:
        reach = matched - guess + max(40, len(lost.words) // 3)
        breaks = self._breaks(matched - reach, matched) if not lost.words[0].islower() or guess < matched else []
        sides = [at for at in lost.frame.lefts if matched - reach <= at <= matched]
        # Where the passage still opens a sentence, what lies between it and its old side is a new neighbour.
        if sides and not (guess == matched and {matched - 1, matched} & set(breaks)):
            return sides[-1]
        return min(breaks, key=lambda at: abs(at - guess), default=guess)

    def _end(self, matched: int, guess: int, lost: Lost) -> int:
        reach = guess - matched + max(40, len(lost.words) // 3)
        breaks = self._breaks(matched, matched + reach) if not lost.words[-1].isalnum() or guess > matched else []
        sides = [at for at in lost.frame.rights if matched <= at <= matched + reach]
        if sides and not (guess == matched and matched in breaks):
            return sides[0]
        if guess > matched and all(abs(at - guess) > len(lost.words) // 3 for at in breaks):
            # The sentence has grown, and the passage ends at a clause of it.
            breaks += [match.end() for match in _CLAUSE_END.finditer(self.passages.text, matched, matched + reach)]
        return min(breaks, key=lambda at: abs(at - guess), default=guess)

    def _breaks(self, start: int, end: int) -> list[int]:
        """Where a sentence, a paragraph or a line of code ends, between two positions."""
        passages = self.passages
        start, end = max(1, start - 1), min(len(passages.text), end + 1)
        first, last = passages.stream.to_source(start, end)
        source = passages.document.text
        first, last = max(0, first), min(len(source), last)
        code = passages.document.code_spans(first, last) == [(first, last)]
        gaps = re.compile(
            r"\n" if code or passages.document.hyphenated else r"\n(?=[ \t>]*(?:\n|[-*+#|] |\d+[.)] ))"
        ).finditer(source, first, last + 8)
        breaks = [passages.stream.from_source(*gap.span())[0] for gap in gaps]
        breaks += [passages.stream.from_source(at, at)[0] for at in (0, len(source)) if first <= at <= last]
        if not code:
            breaks += [match.end() for match in _SENTENCE_END.finditer(passages.text, max(0, start - 4), end + 1)]
        return [at for at in breaks if start <= at <= end]


def _likeness(index: _Index, words: str, weights: list[float], span: Span) -> float:
    low, high = bisect_left(index.starts, span[0]), bisect_right(index.ends, span[1])
    cased = _TOKEN.findall(words)
    shared = sum(
        weights[block.a + at] * (1 if cased[block.a + at] == index.cased[low + block.b + at] else _OTHER_CASE)
        for block in _blocks([token.lower() for token in cased], index.tokens[low:high])
        for at in range(block.size)
    )
    return 2 * shared / (sum(weights) + index.sums[high] - index.sums[low] + _DOUBT)


def _placed(span: Span, lost: Lost) -> float:
    in_order = lost.between is not None and lost.between[0] <= span[0] and span[1] <= lost.between[1]
    return _PER_SIDE * ((span[0] in lost.frame.lefts) + (span[1] in lost.frame.rights)) + _IN_ORDER * in_order


class _Core(NamedTuple):
    low: int
    high: int
    skipped_before: int
    skipped_after: int


def _blocks(query: list[str], tokens: list[str]) -> list[Match]:
    from rapidfuzz.distance import Indel  # slow to load, and most commands suggest nothing

    blocks = [Match(m.a, m.b, m.size) for m in Indel.editops(query, tokens).as_matching_blocks() if m.size]
    # An opening "the" can match in the sentence before. It belongs with its neighbours where it fits there too.
    while len(blocks) > 1 and (first := blocks[0]).a + first.size == (second := blocks[1]).a:
        if tokens[second.b - first.size : second.b] != query[first.a : second.a]:
            break
        blocks[:2] = [Match(first.a, second.b - first.size, first.size + second.size)]
    return blocks


def _core(index: _Index, query: list[str], weights: list[float], low: int, high: int) -> _Core | None:
    """The run of matches that is worth most, where text between two matches costs a third of its weight."""
    best, best_score = None, 0.0
    score, opening, reached = 0.0, None, low
    for block in _blocks(query, index.tokens[low:high]):
        at = low + block.b
        score -= (index.sums[at] - index.sums[reached]) / 3
        if opening is None or score <= 0:
            score, opening = 0.0, block
        score += sum(weights[block.a : block.a + block.size])
        reached = at + block.size
        if score > best_score:
            best, best_score = _Core(low + opening.b, reached, opening.a, len(query) - block.a - block.size), score
    return best


def _nearest(places: Sequence[int], near: int) -> list[int]:
    return sorted(places, key=lambda at: abs(at - near))[:3]
