"""The entries of some libraries and the records of the ledger, with each work once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ...errors import C2SError
from ...ledger.source import UNTITLED, SourceFields
from ...ledger.subjects.sources import EMPTY, Source, Sources
from ...ledger.urls import work_url
from ...workspace.artifacts import read_bytes
from ...workspace.reach import File
from ..attached import bases_of
from ..exchange import Raw, attachments, originals, reading
from ..exchange.addresses import clean_doi
from ..exchange.refusal import BadEntry
from ..identity import Records
from .loose import name_key, title_mark


class Known:
    """A library's entry or a ledger's record. An entry's values are read when they are first needed."""

    def __init__(self, raw: Raw | None, source: Source | None, bases: Sequence[Path] = ()) -> None:
        self.raw, self.source, self.bases = raw, source, bases
        self.citekey = raw.citekey if raw else source.fields.citekey if source else None
        self.name = self.citekey or (source.key if source else "")

    @cached_property
    def fields(self) -> SourceFields:
        if self.raw is None:
            return self.source.fields if self.source else EMPTY
        try:
            return reading.entry_of(self.raw).fields
        except BadEntry:
            return originals.read(self.raw.original, self.raw.parent, originals.ignore)

    @cached_property
    def title(self) -> str | None:
        return reading.title_of(self.raw) if self.raw else self.fields.title

    @cached_property
    def paths(self) -> list[tuple[str, ...]]:
        return attachments.paths(self.raw.original) if self.raw else []


class KnownWorks:
    def __init__(self, sources: Sources, files: Sequence[File]) -> None:
        self._sources = sources
        self._entries: list[Known] = []
        self.by_citekey: dict[str | None, list[Known]] = defaultdict(list)
        self.problems: list[tuple[str, int | None, str]] = []
        """Each with its path and line."""
        for file in files:
            self._read(file)

    def _read(self, file: File) -> None:
        try:
            parsed = reading.parse(read_bytes(file.name, file.path))
        except C2SError as error:
            self.problems.append((file.name, None, error.message))
            return
        self.problems += [(file.name, each.line, each.message) for each in parsed.broken]
        bases = bases_of(file.path.parent, parsed.folders)
        for raw in parsed.entries:
            entry, same = Known(raw, None, bases), self.by_citekey[raw.citekey] if raw.citekey else []
            if same and title_mark(same[0].title) == title_mark(entry.title):  # one work in two libraries
                same[0].paths = [*same[0].paths, *(_rebased(paths, bases) for paths in entry.paths)]
            else:
                if same or not entry.name:
                    entry.name = f"{entry.name or file.path.name} ({raw.where.partition(' (')[0].lower()})"
                same.append(entry)
                self._entries.append(entry)

    @cached_property
    def all(self) -> list[Known]:
        """Each work once."""
        merged = self._entries_by_key
        return [
            *self._entries,
            *(self.of(each) for key, each in self._sources.by_key.items() if key not in merged and not each.withdrawn),
        ]

    @cached_property
    def _records(self) -> Records:
        return Records(self._sources.by_key.values())

    @cached_property
    def _entries_by_key(self) -> dict[str, Known]:
        """Gives each entry its record. Most need only their key and title read for it."""
        found: dict[str, Known] = {}
        for entry in self._entries if self._sources.by_key else ():
            same = [each for each in self._sources.named(entry.citekey or "") if each.key not in found]
            if len(same) == 1 and same[0].fields.title == entry.title:
                entry.source, found[same[0].key] = same[0], entry
            elif same and (source := self._records.by_citekey(entry.fields, found)):
                entry.source, found[source.key] = source, entry
        others = [each.fields for key, each in self._sources.by_key.items() if key not in found]
        titles, any_doi = {each.title for each in others}, any(each.doi for each in others)
        for entry in self._entries if others else ():
            has_doi = entry.raw and any(name.lower() == "doi" for name, _ in entry.raw.original.fields)
            likely = not entry.source and ((any_doi and has_doi) or (entry.title or UNTITLED) in titles)
            if likely and (source := self._records.by_content(entry.fields, found)):
                entry.source, found[source.key] = source, entry
        return found

    @cached_property
    def _records_by_key(self) -> dict[str, Known]:
        return {key: self._entries_by_key.get(key) or Known(None, each) for key, each in self._sources.by_key.items()}

    def of(self, source: Source) -> Known:
        return self._records_by_key[source.key]

    @cached_property
    def by_address(self) -> dict[str, list[Known]]:
        found = defaultdict(list)
        for each in self.all:
            for address in {address_of(each.fields.url or ""), (each.fields.doi or "").lower()} - {""}:
                found[address].append(each)
        return dict(found)

    @cached_property
    def by_title(self) -> dict[str, list[Known]]:
        found = defaultdict(list)
        for each in self.all:
            found[title_mark(each.title)].append(each)
        return dict(found)

    @cached_property
    def by_file_name(self) -> dict[str, list[tuple[str, Known]]]:
        found = defaultdict(list)
        for each in self.all:
            for path in (*(paths[0] for paths in each.paths), *(each.source.fields.artifacts if each.source else ())):
                found[name_key(path.rpartition(":")[2])].append((path, each))
        return dict(found)

    def record_of(self, known: Known) -> Source | None:
        """An entry has its record only once all entries have been matched."""
        return known.source if self._entries_by_key or not known.raw else None


def _rebased(paths: tuple[str, ...], bases: Sequence[Path]) -> tuple[str, ...]:
    return tuple((base / path).as_posix() for base in bases for path in paths)


def address_of(url: str) -> str:
    """A DOI for a link to one. Whether a link is secure does not count."""
    if (doi := clean_doi(url)) != url:
        return doi.lower()
    return (work_url(url) or "").partition("://")[2].removeprefix("www.").rstrip("/")
