"""The works that a manuscript may refer to: the ledger's sources and the user's libraries, each with its copies."""

import os
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from ..errors import C2SError
from ..ledger.events import SourceAdded, SourceAmended
from ..ledger.receipt import is_url
from ..ledger.source import UNTITLED, SourceFields
from ..ledger.subjects.sources import EMPTY, Source, faults
from ..ledger.urls import public_url, work_url
from ..notes.prose import Reference, title_key
from ..replay.projection import counted
from ..workspace.artifacts import read_bytes
from ..workspace.cache import Cache
from ..workspace.reach import File, Reach
from ..workspace.snapshot import Snapshot
from ..workspace.transaction import Transaction
from .copies import FirstPage, LooseFiles, attached, bases_of, name_key, shared_ending, title_mark
from .descriptions import Descriptions, Titles
from .exchange import Raw, attachments, csl, originals, privacy, reading
from .exchange.addresses import DOI, URL, clean_doi, clean_url, dois_in, trimmed
from .exchange.refusal import BadEntry
from .identity import Records


class Copy(NamedTuple):
    artifact: str
    """The file's name, or a URL."""
    file: File | None
    how: str
    """How it was found, for people."""
    matched: bool = False
    """It is a loose file, which nothing names outright."""


class Work(Struct):
    name: str
    """The citation key, else the ledger's key, else the URL or file."""
    fields: SourceFields
    key: str | None
    """In the ledger."""
    copies: list[Copy]
    """Files that exist first, then its URL."""
    missing: str = ""
    """Why there is no copy."""


class _Known:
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


class Library:
    def __init__(self, snapshot: Snapshot, reach: Reach, files: Sequence[File], folders: Sequence[Path]) -> None:
        self._snapshot, self._reach, self._sources = snapshot, reach, snapshot.state.sources
        cache = Cache(snapshot.folder, "first-page") if folders and snapshot.folder.exists else None
        self._loose = LooseFiles(reach, folders, cache)
        self._entries: list[_Known] = []
        self._by_citekey: dict[str | None, list[_Known]] = defaultdict(list)
        self._works: dict[_Known, Work] = {}
        self._has_read_loose = False
        self.problems: list[tuple[str, int | None, str]] = []
        """Each with its path and line."""
        self.titles: Container[str] = _TitleKeys(self)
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
            entry, same = _Known(raw, None, bases), self._by_citekey[raw.citekey] if raw.citekey else []
            if same and title_mark(same[0].title) == title_mark(entry.title):  # one work in two libraries
                same[0].paths = [*same[0].paths, *(_rebased(paths, bases) for paths in entry.paths)]
            else:
                entry.name = (
                    entry.name
                    if entry.name and not same
                    else f"{entry.name or file.path.name} ({raw.where.partition(' (')[0].lower()})"
                )
                same.append(entry)
                self._entries.append(entry)

    def named(self, reference: Reference, base: Path) -> list[Work]:
        """No work means that it is unknown, and several that it is not singled out."""
        name = reference.name.strip()
        if reference.kind == "url":
            return [self._linked(name) if is_url(name) else self._at_path(name, base)]
        if reference.kind == "csl":
            return self._embedded(name)
        if reference.kind == "description":
            return self._described(name)
        entries = self._by_citekey.get(name, []) if reference.kind == "key" else []
        recorded = self._sources.fitting if reference.kind == "src" else self._sources.named
        found = entries or [self._known(source) for source in recorded(name)] or self._by_citekey.get(name, [])
        return [self._work(each) for each in found]

    def by_title(self, sentence: str) -> list[Work]:
        return [self._work(each) for each in self._titles.named_in(sentence)]

    def all(self) -> Iterator[Work]:
        """Those that have a file. No loose file is read for their sake."""
        for known in self.known:
            if known.paths or self._loose.files or (known.source and known.source.fields.artifacts):
                work = self._works.get(known) or self._assembled(known, self._has_read_loose)
                if any(copy.file for copy in work.copies):
                    yield work

    @cached_property
    def known(self) -> list[_Known]:
        """Each work once."""
        merged = self._entries_by_key
        return [
            *self._entries,
            *(
                self._known(each)
                for key, each in self._sources.by_key.items()
                if key not in merged and not each.withdrawn
            ),
        ]

    @cached_property
    def _records(self) -> Records:
        return Records(self._sources.by_key.values())

    @cached_property
    def _entries_by_key(self) -> dict[str, _Known]:
        """Gives each entry its record. Most need only their key and title read for it."""
        found: dict[str, _Known] = {}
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
    def _records_by_key(self) -> dict[str, _Known]:
        return {key: self._entries_by_key.get(key) or _Known(None, each) for key, each in self._sources.by_key.items()}

    def _known(self, source: Source) -> _Known:
        return self._records_by_key[source.key]

    @cached_property
    def _titles(self) -> Titles[_Known]:
        return Titles((each.title, each) for each in self.known)

    @cached_property
    def _descriptions(self) -> Descriptions[_Known]:
        return Descriptions((each.fields, each) for each in self.known)

    @cached_property
    def _by_address(self) -> dict[str, list[_Known]]:
        found = defaultdict(list)
        for each in self.known:
            for address in {_address(each.fields.url or ""), (each.fields.doi or "").lower()} - {""}:
                found[address].append(each)
        return dict(found)

    @cached_property
    def _by_title(self) -> dict[str, list[_Known]]:
        found = defaultdict(list)
        for each in self.known:
            found[title_mark(each.title)].append(each)
        return dict(found)

    @cached_property
    def _by_file_name(self) -> dict[str, list[tuple[str, _Known]]]:
        found = defaultdict(list)
        for each in self.known:
            for path in (*(paths[0] for paths in each.paths), *(each.source.fields.artifacts if each.source else ())):
                found[name_key(path.rpartition(":")[2])].append((path, each))
        return dict(found)

    def _linked(self, url: str) -> Work:
        found = [self._known(each) for each in self._sources.of(url)[:1]] or self._by_address.get(_address(url), [])
        work = self._work(found[0]) if len(found) == 1 else None
        if work and any(copy.file or _address(copy.artifact) == _address(url) for copy in work.copies):
            return work
        try:
            copy = Copy(public_url(url), None, "the link")
        except C2SError as error:
            return Work(url, EMPTY, None, [], error.message)
        if work:
            return replace(work, copies=[copy], missing="")
        return Work(
            copy.artifact, SourceFields(type="webpage", title=copy.artifact, url=clean_url(copy.artifact)), None, [copy]
        )

    def _at_path(self, written: str, base: Path) -> Work:
        bare = re.sub(r"[#?].*", "", written)
        try:
            file = attached(self._reach, list(dict.fromkeys([written, bare, unquote(bare)])), [base])
        except C2SError as error:
            return Work(written, EMPTY, None, [], f"{error.message} {error.hint}")
        copy = Copy(file.name, file, "the link")
        named = dict.fromkeys(each for _, each in self._by_file_name.get(name_key(file.path.name), []))
        works = [self._assembled(each, False) for each in named]
        if len(works := [work for work in works if any(each.file == file for each in work.copies)]) == 1:
            return replace(works[0], copies=[copy])
        return Work(file.name, SourceFields(type="report", title=file.path.name), None, [copy])

    def _described(self, text: str) -> list[Work]:
        urls, dois = [trimmed(url) for url in URL.findall(text)], dois_in(text)
        addresses = [*dois, *map(_address, urls)]
        found = list(dict.fromkeys(each for address in addresses for each in self._by_address.get(address, [])))
        if not found:
            words = DOI.sub("", URL.sub("", text))
            found = [each for each in self._descriptions.described(words) if not (dois and each.fields.doi)]
        if not found:
            return [self._linked(url) for url in dict.fromkeys(urls or [f"https://doi.org/{doi}" for doi in dois])]
        works = [self._work(each) for each in found]
        if len(works) == len(urls) == 1 and not works[0].copies:
            return [replace(works[0], copies=self._linked(urls[0]).copies, missing="")]
        return works

    def _embedded(self, text: str) -> list[Work]:
        """The item that a reference manager put in the manuscript. It is a work even if no library has it."""
        try:
            raw = csl.parse(text).entries[0]
        except (C2SError, IndexError):
            return []
        item = csl.item_of(raw.original)
        if isinstance(item.get("itemData"), dict):
            raw = raw._replace(original=csl.original_of(item := item["itemData"]))
        # Its ID only numbers the items of one person's database.
        citekey = csl.text_of(item, "citation-key", originals.ignore) or None
        own = _Known(raw._replace(citekey=citekey), None)
        fields, mark = own.fields, title_mark(own.title)
        titled = [each for each in self._by_title.get(mark, []) if mark and _agrees(each.fields, fields)]
        same_doi = self._by_address.get((fields.doi or "").lower(), [])
        keyed = [each for each in titled if citekey and each.citekey == citekey]
        if not (found := keyed or [each for each in same_doi if each in titled] or same_doi or titled):
            own.name = citekey or fields.title or UNTITLED
            if any(each.name == own.name for each in self.known):
                own.name += f" ({len(self.known)})"
            found = [own]
            self._by_title.setdefault(mark, []).append(own)
            self.known.append(own)
        return [self._work(each) for each in found]

    def _work(self, known: _Known) -> Work:
        if known not in self._works:
            self._works[known] = self._assembled(known, True)
        return self._works[known]

    def _assembled(self, known: _Known, may_read: bool) -> Work:
        source = known.source if self._entries_by_key or not known.raw else None
        copies, refusals = self._named_files(known, source)
        if not copies and self._loose.files:
            stem = self._loose.by_stem.get(name_key(known.name), [])
            copies = [Copy(file.name, file, "its citation key is the file's name", True) for file in stem]
            copies = copies or (self._by_first_page(known) if may_read else [])
        fields = known.fields
        for url in (fields.url, source and source.fields.url, fields.doi and f"https://doi.org/{fields.doi}"):
            if url and is_url(url) and work_url(url):
                copies.append(Copy(public_url(url), None, "its URL"))
                break
        missing = (
            f"{refusals[0].message} {refusals[0].hint}" if refusals and not any(each.file for each in copies) else ""
        )
        return Work(known.name, fields, source.key if source else None, copies, missing)

    def _named_files(self, known: _Known, source: Source | None) -> tuple[list[Copy], list[C2SError]]:
        found: dict[str, Copy] = {}
        refusals = []
        wanted = [(paths, "its file field") for paths in known.paths]
        for paths, how in (*wanted, *(((name,), "the ledger") for name in (source.fields.artifacts if source else ()))):
            try:
                file = self._recorded(paths[0]) if how == "the ledger" else attached(self._reach, paths, known.bases)
                found.setdefault(file.name if file else paths[0], Copy(file.name if file else paths[0], file, how))
            except C2SError as error:
                refusals.append(error)
                if file := self._moved(paths[0], known):
                    found.setdefault(file.name, Copy(file.name, file, f"{how} names a file of this name", True))
        return sorted(found.values(), key=lambda copy: not copy.file), refusals

    def _recorded(self, artifact: str) -> File | None:
        if is_url(artifact):
            return None
        if not os.path.isfile(path := self._snapshot.files.roots.path_of(artifact)):
            raise C2SError("artifact_missing", f"{artifact} does not exist.", "Correct it with `c2s source amend`.")
        return File(artifact, path, True)

    def _moved(self, path: str, known: _Known) -> File | None:
        """The loose file for a path from another machine. Many are called `fulltext.pdf`, so folders count too."""
        name = name_key(path.rpartition(":")[2])
        shared = {file: shared_ending(path, file.path.as_posix()) for file in self._loose.by_name.get(name, [])}
        if len(best := [file for file in shared if shared[file] == max(shared.values())]) != 1:
            return None
        rivals = (other for other, each in self._by_file_name.get(name, []) if each is not known and other != path)
        return (
            None if any(shared_ending(each, best[0].path.as_posix()) >= shared[best[0]] for each in rivals) else best[0]
        )

    @cached_property
    def _first_pages(self) -> dict[str, list[tuple[File, FirstPage]]]:
        """By each DOI and possible title. A file that is named for a work is not read."""
        self._has_read_loose = True
        stems, found = {name_key(each.name) for each in self.known}, defaultdict(list)
        for file in counted(self._loose.files, "Reading first pages", self._snapshot.progress):
            named = self._by_file_name.get(name_key(file.path.name), [])
            owned = any(copy.file == file for _, each in named for copy in self._named_files(each, each.source)[0])
            if not owned and name_key(file.path.stem.removeprefix("@")) not in stems:
                page = self._loose.first_page(file)
                for mark in (*page.dois, *page.titles):
                    found[mark].append((file, page))
        return dict(found)

    def _by_first_page(self, known: _Known) -> list[Copy]:
        doi, copies = (known.fields.doi or "").lower(), []
        for file, page in dict(
            self._first_pages.get(doi, []) + self._first_pages.get(title_mark(known.title), [])
        ).items():
            by_title = {
                each for mark in page.titles for each in self._by_title.get(mark, []) if page.has_title(each.fields)
            }
            by_doi = {each for mark in page.dois for each in self._by_address.get(mark, [])}
            by_doi |= {known} if doi in page.dois else set()
            if ((by_title & by_doi) or (by_title | by_doi)) == {known}:
                copies.append(
                    Copy(file.name, file, f"its {'DOI' if known in by_doi else 'title'} is on the first page", True)
                )
        return copies


class _TitleKeys:
    """Reads no title until one is asked for."""

    def __init__(self, library: Library) -> None:
        self._library = library

    @cached_property
    def _keys(self) -> set[str]:
        return {title_key(each.title) for each in self._library.known if each.title}

    def __contains__(self, key: object) -> bool:
        return key in self._keys


def _rebased(paths: tuple[str, ...], bases: Sequence[Path]) -> tuple[str, ...]:
    return tuple((base / path).as_posix() for base in bases for path in paths)


def _address(url: str) -> str:
    """A DOI for a link to one. Whether a link is secure does not count."""
    if (doi := clean_doi(url)) != url:
        return doi.lower()
    return (work_url(url) or "").partition("://")[2].removeprefix("www.").rstrip("/")


def _agrees(one: SourceFields, other: SourceFields) -> bool:
    """Whether nothing tells apart two works that have one title."""
    facts = (
        (each.year, (each.doi or "").lower(), each.authors and title_mark(each.authors[0].partition(",")[0]))
        for each in (one, other)
    )
    return all(first == second for first, second in zip(*facts, strict=True) if first and second)


def record_works(transaction: Transaction, works: Sequence[Work]) -> dict[str, str]:
    """Add or complete their records, without committing. Returns the ledger's keys by the works' names."""
    sources, keys = transaction.state.sources, {}
    records = Records(sources.by_key.values())
    for work in works:
        files = tuple(copy.artifact for copy in work.copies if copy.file and copy.file.citable)
        source = sources.by_key.get(work.key or "") or records.by_citekey(work.fields)
        if not source and not work.fields.citekey:
            source = next(iter(sources.of(files[0])), None) if files else records.by_content(work.fields)
        if source:
            old = source.fields
            citekey = None if old.citekey else work.fields.citekey
            artifacts = tuple(dict.fromkeys((*old.artifacts, *files))) if set(files) - set(old.artifacts) else ()
            if citekey or artifacts:
                transaction.add(SourceAmended(source.key, SourceFields(citekey=citekey, artifacts=artifacts)))
            keys[work.name] = source.key
            continue
        original = work.fields.original
        if original and not transaction.policy.publish.push_private_fields:
            original = privacy.split(original)[0]
        status = work.fields.retrieval_status or "none"
        fields = replace(work.fields, artifacts=files, original=original, retrieval_status=status, replaces=None)
        if not any(faults(fields)) and (files or work.fields.original or fields.url):
            transaction.add(SourceAdded(keys.setdefault(work.name, transaction.fresh_key()), fields, "imported"))
    return keys
