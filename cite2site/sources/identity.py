"""Which record of the ledger an entry of a library stands for."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property

from msgspec.structs import replace

from ..ledger.source import UNTITLED, SourceFields
from ..ledger.subjects.sources import Source
from .exchange.names import family_of
from .exchange.plain import words_of


class Records:
    """The ledger's records as they are when this is made."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = sorted(sources, key=lambda each: each.withdrawn)
        self._by_citekey: dict[str | None, list[Source]] = defaultdict(list)
        self._by_doi: dict[str, list[Source]] = defaultdict(list)
        for source in self._sources:
            self._by_citekey[source.fields.citekey].append(source)
            self._by_doi[(source.fields.doi or "").lower()].append(source)

    def by_citekey(self, fields: SourceFields, taken: Container[str] = ()) -> Source | None:
        """Two libraries may give one key to different works."""
        named = (
            [each for each in self._by_citekey.get(fields.citekey, ()) if each.key not in taken]
            if fields.citekey
            else []
        )
        equal = (each for each in named if each.fields.title == fields.title)
        return next(equal, None) or next((each for each in named if not _is_other_work(each.fields, fields)), None)

    def by_content(self, fields: SourceFields, taken: Container[str] = ()) -> Source | None:
        """By its DOI, or by all that describes it."""
        same_doi = self._by_doi.get(fields.doi.lower(), []) if fields.doi else []
        for found in (self._by_work.get(work_of(fields), []), same_doi if len(same_doi) == 1 else []):
            for each in found:
                if each.key not in taken and not _is_other_part(each.fields, fields):
                    return each
        return None

    @cached_property
    def _by_work(self) -> dict[SourceFields, list[Source]]:
        found = defaultdict(list)
        for source in self._sources:
            found[work_of(source.fields)].append(source)
        return found


def work_of(fields: SourceFields) -> SourceFields:
    """Without what reading it has added, or what one library calls it."""
    unread = replace(fields, retrieval_status=None, retrieved_on=None, artifacts=(), tags=(), credibility=None)
    return replace(unread, citekey=None, original=None)


def _is_other_work(one: SourceFields, other: SourceFields) -> bool:
    """A new title alone is a correction. With another DOI or author, or else another year, it is another work."""
    if UNTITLED in (one.title, other.title) or words_of(one.title or "") == words_of(other.title or ""):
        return False
    if one.doi and other.doi:
        return one.doi.lower() != other.doi.lower()
    if one.authors and other.authors:
        return words_of(family_of(one.authors[0])) != words_of(family_of(other.authors[0]))
    return one.year != other.year or one.authors != other.authors


def _is_other_part(one: SourceFields, other: SourceFields) -> bool:
    """Volumes and editions share a title, and chapters may share their book's DOI."""
    if one.title != other.title and one.pages and other.pages and one.pages != other.pages:
        return True
    if one.title != other.title and "chapter" in (one.type, other.type) and one.authors != other.authors:
        return True
    first, second = (dict(each.original.fields) if each.original else {} for each in (one, other))
    shared = first.keys() & second.keys() & {"volume", "part", "edition", "number", "issue", "chapter"}
    return any(words_of(first[name]) != words_of(second[name]) for name in shared)
