"""Find the cell or message that a fingerprint names. Its name and keys are known only by their hashes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from cite2site_adapters import Document, Scope, Span

from ..ledger.receipt import Fingerprint
from .fingerprint import keyed_hash

# Each citation masks its keys in its own way, so no index can serve them all. Rows are tried nearest first: this many
# for all of a file's suggestions together, and at least this many for each.
_TRIED_IN_ALL, _TRIED_FOR_EACH = 50_000, 500


def scope_hashes(scope: Scope, words: str, keys: Iterable[str] | None = None) -> tuple[str, ...]:
    chosen = scope.keys if keys is None else keys
    return keyed_hash("scope", scope.name, words), *(keyed_hash("key", key, words) for key in chosen)


class KeptKeys:
    """Gives a row the key that it was cited by, which a person may have chosen, for as long as that singles it out."""

    def __init__(self, mark: Fingerprint, accepted: str | None) -> None:
        """The keys are masked by the accepted words. Without those, only the same words in a cell can unmask them."""
        self._accepted, self._format = None if mark.parts else accepted, mark.format
        self._scopes: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for part in mark.parts or [mark]:
            if part.scope[1:]:
                self._scopes[part.scope[1]].append(part.scope)

    def __call__(self, document: Document, scope: Scope, words: str) -> list[str] | None:
        known = {keyed_hash("key", fact, self._accepted or words): fact for fact in scope.facts} if self._scopes else {}
        for hashes in (hashes for first in known for hashes in self._scopes.get(first, ())):
            facts = [known[key] for key in hashes[1:] if key in known]
            if len(facts) == len(hashes[1:]) and document.singles_out(scope, facts):
                # What format 1 only guessed gives way to a better guess.
                was = document.former.scope(scope.start, scope.end) if self._format == 1 else None
                return None if was and list(was.keys) == facts else facts
        return None


class Holders:
    """The scopes that hold some words, indexed once for all the citations of those words."""

    def __init__(self, document: Document, copies: Iterable[Span], words: str) -> None:
        self._document, self._words = document, words
        self._named: dict[str, dict[Span, Scope]] = defaultdict(dict)
        self._by_fact: dict[str, dict[str, dict[Span, str]]] = {}
        hashed = cache(lambda name: keyed_hash("scope", name, words))
        for copy in copies:
            if scope := document.scope(*copy):
                self._named[hashed(scope.name)][scope.start, scope.end] = scope

    def with_name(self, hashes: Sequence[str]) -> list[Span]:
        return list(self._named.get(hashes[0], ()))

    def find(self, hashes: Sequence[str]) -> tuple[list[Span], bool]:
        """Those with the name and all the keys, and whether the keys single one out."""
        scopes = self._named.get(hashes[0], {})
        if hashes[1:] and hashes[0] not in self._by_fact:
            index = self._by_fact[hashes[0]] = defaultdict(dict)
            for span, scope in scopes.items():
                for fact in scope.facts:
                    index[keyed_hash("key", fact, self._words)][span] = fact
        having = [self._by_fact[hashes[0]].get(key, {}) for key in hashes[1:]]
        spans = [span for span in min(having, key=len, default=scopes) if all(span in each for each in having)]
        return spans, len(spans) == 1 and self._document.singles_out(scopes[spans[0]], [f[spans[0]] for f in having])


class NamedScopes:
    """What now stands in a cited scope. It takes the accepted words to find it."""

    def __init__(self, document: Document, searches: int) -> None:
        self._document, self._most = document, max(_TRIED_FOR_EACH, _TRIED_IN_ALL // searches)
        self._named: dict[str, list[Span]] = defaultdict(list)
        for start, end, name in sorted(scope[:3] for scope in document.scopes()):
            self._named[name].append((start, end))
        self.cut_short = False
        """Whether the last search gave up."""

    def find(self, hashes: Sequence[str], words: str, near: int) -> Span | None:
        spans = next((s for name, s in self._named.items() if keyed_hash("scope", name, words) == hashes[0]), [])
        keys, hashed = set(hashes[1:]), cache(lambda fact: keyed_hash("key", fact, words))
        at, self.cut_short = bisect_left(spans, (near,)), False
        around = spans[max(0, at - self._most) : at + self._most]
        for span in sorted(around, key=lambda span: abs(span[0] - near))[: self._most]:
            if (scope := self._document.scope(*span)) and (not keys or keys <= set(map(hashed, scope.facts))):
                return span
        self.cut_short = len(spans) > self._most
        return None
