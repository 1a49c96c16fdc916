"""Which record stands for a work that a note names. `register` and `check` both ask here, so they agree."""

from collections import defaultdict
from functools import cached_property

from ..ledger.source import SourceFields
from ..ledger.subjects.sources import WITHDRAWN, Source, Sources, SourceWithdrawn
from .prose import title_key

UNUSED = "no note uses it"
"""Why `source prune` withdraws a record. That says nothing against the work, so a footnote may come back to it."""


def identities(work: SourceFields) -> list[str]:
    """Its URL and its DOI. Only a work with neither goes by its description."""
    return [each for each in (work.url, work.doi and f"https://doi.org/{work.doi.lower()}") if each] or [_name(work)]


def _name(work: SourceFields) -> str:
    first = title_key(work.authors[0].partition(",")[0]).split()[-1:] if work.authors else []
    return f"{title_key(work.title or '')}|{work.year}|{''.join(first)}"


class Catalogue:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def of(self, work: SourceFields) -> list[Source]:
        """The best first."""
        if work.url or work.doi:
            return [source for url in identities(work) for source in self._sources.of(url)]
        return self._described.get(_name(work), [])

    def is_pruned(self, source: Source) -> bool:
        if not source.withdrawn or self._sources.disputed(source.key, WITHDRAWN):
            return False
        last = self._sources.writes.by_key[f"{source.key} {WITHDRAWN}"][-1]
        return isinstance(last, SourceWithdrawn) and last.reason == UNUSED

    @cached_property
    def _described(self) -> dict[str, list[Source]]:
        """A record that was corrected still answers to the words that it was made of."""
        found = defaultdict(list)
        for source in sorted(self._sources.by_key.values(), key=lambda each: each.withdrawn):
            for name in {_name(source.fields), _name(self._sources.as_added(source.key))}:
                found[name].append(source)
        return found
