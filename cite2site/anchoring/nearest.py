"""The passage that a failed quotation was most likely taken from. It only names a fault, and never passes one."""

import re
from bisect import bisect_right
from difflib import Match, SequenceMatcher
from itertools import islice, pairwise

from cite2site_adapters import Span

from .letters import Letters, letters, occurrences
from .readable import BLANK
from .stream import SPACELESS

_WORD = re.compile(rf"[{SPACELESS}](?<=\w)|[^\W_{SPACELESS}](?:[^\W_{SPACELESS}]|(?:-\n|['’.,]|{BLANK}+)(?=[^\W_]))*")
# A pair of words that is commoner than this says little about the place.
_MOST_HITS = 50
_MOST_PAIRS, _PLACES = 60, 3
# The share of its words that an altered quotation keeps. With less, stock phrases would make inventions look altered.
_KEPT = 0.6
# Half of a spliced quotation is one long run of the source's words. A stock phrase has fewer letters.
_SPLICED, _LEAST_RUN = 0.35, 28


def nearest(source: Letters, quotation: str) -> Span | None:
    words = [_key(word) for word in _WORD.findall(quotation)]
    found = (_aligned(source, words, at, len(quotation)) for at in _places(source, words))
    best = max(filter(None, found), key=lambda each: each[0], default=None)
    return best[1] if best else None


def _key(word: str) -> str:
    return letters(word) + "".join(filter(str.isdigit, word))


def _places(source: Letters, words: list[str]) -> list[int]:
    """Where the quotation would begin, by the vote of its pairs of words."""
    bare = [each for each in map(letters, words) if each]
    parts = bare if len(bare) <= 4 else [one + other for one, other in pairwise(bare)]
    votes: list[tuple[int, float]] = []
    before, step = 0, len(parts) // _MOST_PAIRS + 1
    for index, (word, part) in enumerate(zip(bare, parts, strict=False)):
        hits = [] if index % step else list(islice(occurrences(source.text, part), _MOST_HITS))
        votes += [(at - before, len(part) / len(hits) ** 0.5) for at in hits]
        before += len(word)
    votes.sort()
    starts, width = [at for at, _ in votes], 20 + before // 4
    scores = [
        (sum(weight for _, weight in votes[index : bisect_right(starts, at + width)]), at)
        for index, at in enumerate(starts)
    ]
    places: list[int] = []
    for _, at in sorted(scores, key=lambda each: -each[0]):
        if len(places) < _PLACES and all(abs(at - other) > width for other in places):
            places.append(at)
    return places


def _aligned(source: Letters, words: list[str], at: int, length: int) -> tuple[float, Span] | None:
    """How well the words fit near a letter of the source, and the span that they take there."""
    start, end = source.offset(at - length // 2 - 40), source.offset(at + 2 * length + 40)
    theirs = list(_WORD.finditer(source.source, start, end))
    matcher = SequenceMatcher(None, words, [_key(word[0]) for word in theirs], autojunk=False)
    blocks = matcher.get_matching_blocks()[:-1]
    while len(blocks) > 1 and _is_stray(blocks[0], blocks[1], blocks[0]):
        del blocks[0]
    while len(blocks) > 1 and _is_stray(blocks[-2], blocks[-1], blocks[-1]):
        del blocks[-1]
    if not blocks:
        return None
    kept = sum(block.size for block in blocks)
    runs = ["".join(words[block.a : block.a + block.size]) for block in blocks]
    longest, size = max(map(len, runs)), sum(map(len, words))
    altered = kept >= max(2, _KEPT * len(words)) and 2 * sum(map(len, runs)) >= size
    if not altered and longest < max(_LEAST_RUN, _SPLICED * size):
        return None
    # Words that differ at either end are set against as many of the source's.
    first, last = blocks[0], blocks[-1]
    low, high = max(0, first.b - first.a), min(len(theirs), last.b + len(words) - last.a)
    return kept - (high - low - kept) / 10, (theirs[low].start(), theirs[high - 1].end())


def _is_stray(one: Match, other: Match, outer: Match) -> bool:
    """Whether the outer of two blocks is a few common words that happen to stand some way off."""
    return (other.b - one.b) - (other.a - one.a) > 4 * outer.size
