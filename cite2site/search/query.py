"""What was asked for, and how well some text answers it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log1p

from ..errors import C2SError
from .terms import COMMON, is_spaceless, terms

_MOST_TERMS = 200
_PHRASE = re.compile(r'["“「]([^"“”「」]+)["”」]')
_PAIRS = 0.25
_LENGTH = 0.03
"""Slight, so that it only decides between texts that have the same words."""


class Query:
    def __init__(self, text: str) -> None:
        if not (words := terms(text)):
            raise C2SError("selection_empty", "There is nothing to search for.", "Give some words.")
        if len(words) > _MOST_TERMS:
            raise C2SError("usage", f"There are more than {_MOST_TERMS} words to search for.", "Give fewer.")
        self.terms = list(dict.fromkeys([term for term in words if term not in COMMON] or words))
        self.phrases = [" ".join(phrase) for phrase in map(terms, _PHRASE.findall(text)) if phrase]
        self._pairs = set(pairwise(words))

    def found_in(self, words: Sequence[str]) -> list[str]:
        """Its terms that are among these, or none if a phrase is missing."""
        joined = f" {' '.join(words)} "
        return self.terms_in(words) if all(_needle(phrase) in joined for phrase in self.phrases) else []

    def terms_in(self, words: Sequence[str]) -> list[str]:
        joined = f" {' '.join(words)} "
        return [term for term in self.terms if _needle(term) in joined]

    def score(self, words: Sequence[str], weights: Mapping[str, float]) -> float:
        share = sum(weights[term] for term in self.found_in(words)) / sum(weights.values())
        paired = len(self._pairs.intersection(pairwise(words))) / max(1, len(self._pairs))
        return share * (1 + _PAIRS * paired) / (1 + _LENGTH * log1p(len(words)))


def _needle(term: str) -> str:
    """One character of a script without spaces is found inside the pairs."""
    return term if len(term) == 1 and is_spaceless(term) else f" {term} "
