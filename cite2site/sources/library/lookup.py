"""Which works a reference names: by key, link, path, title or description."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from ...errors import C2SError
from ...ledger.receipt import is_url
from ...ledger.source import UNTITLED, SourceFields
from ...ledger.subjects.sources import EMPTY
from ...ledger.urls import public_url
from ...notes.prose import Reference, TitleKeys
from ...workspace.reach import File, Reach
from ...workspace.snapshot import Snapshot
from ..attached import attached
from ..exchange import csl, originals
from ..exchange.addresses import DOI, URL, clean_url, dois_in, trimmed
from .copies import Copies
from .descriptions import Descriptions, Titles
from .known import Known, KnownWorks, address_of
from .loose import name_key, title_mark
from .work import Copy, Work


class Library:
    def __init__(self, snapshot: Snapshot, reach: Reach, files: Sequence[File], folders: Sequence[Path]) -> None:
        self._reach, self._sources = reach, snapshot.state.sources
        self._known = KnownWorks(self._sources, files)
        self._copies = Copies(snapshot, reach, self._known, folders)
        self._works: dict[Known, Work] = {}
        self.problems = self._known.problems
        self.titles = TitleKeys(lambda: (each.title for each in self.known))

    @property
    def known(self) -> list[Known]:
        return self._known.all

    def named(self, reference: Reference, base: Path) -> list[Work]:
        """No work means that it is unknown, and several that it is not singled out."""
        name = reference.name.strip()
        if reference.kind == "url":
            return [self._linked(name) if is_url(name) else self._at_path(name, base)]
        if reference.kind == "csl":
            return self._embedded(name)
        if reference.kind == "description":
            return self._described(name)
        entries = self._known.by_citekey.get(name, []) if reference.kind == "key" else []
        recorded = self._sources.fitting if reference.kind == "src" else self._sources.named
        found = entries or [self._known.of(source) for source in recorded(name)] or self._known.by_citekey.get(name, [])
        return [self._work(each) for each in found]

    def by_title(self, sentence: str) -> list[Work]:
        return [self._work(each) for each in self._titles.named_in(sentence)]

    def all(self) -> Iterator[Work]:
        """Those that have a file. No loose file is read for their sake."""
        for known in self._known.all:
            if self._copies.may_have_file(known):
                work = self._works.get(known) or self._copies.work(known, self._copies.has_read_loose)
                if any(copy.file for copy in work.copies):
                    yield work

    @cached_property
    def _titles(self) -> Titles[Known]:
        return Titles((each.title, each) for each in self._known.all)

    @cached_property
    def _descriptions(self) -> Descriptions[Known]:
        return Descriptions((each.fields, each) for each in self._known.all)

    def _linked(self, url: str) -> Work:
        recorded = [self._known.of(each) for each in self._sources.of(url)[:1]]
        found = recorded or self._known.by_address.get(address_of(url), [])
        work = self._work(found[0]) if len(found) == 1 else None
        if work and any(copy.file or address_of(copy.artifact) == address_of(url) for copy in work.copies):
            return work
        try:
            copy = Copy(public_url(url), None, "the link")
        except C2SError as error:
            # Its password and tokens cannot be taken out, and a work's name reaches logs.
            return Work("a link", EMPTY, None, [], error.message)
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
            return Work(written, EMPTY, None, []).refused(error)
        copy = Copy(file.name, file, "the link")
        named = dict.fromkeys(each for _, each in self._known.by_file_name.get(name_key(file.path.name), []))
        works = [self._copies.work(each, False) for each in named]
        if len(works := [work for work in works if any(each.file == file for each in work.copies)]) == 1:
            return replace(works[0], copies=[copy])
        return Work(file.name, SourceFields(type="report", title=file.path.name), None, [copy])

    def _described(self, text: str) -> list[Work]:
        urls, dois = [trimmed(url) for url in URL.findall(text)], dois_in(text)
        addresses = [*dois, *map(address_of, urls)]
        found = list(dict.fromkeys(each for address in addresses for each in self._known.by_address.get(address, [])))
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
        own = Known(raw._replace(citekey=citekey), None)
        fields, mark = own.fields, title_mark(own.title)
        titled = [each for each in self._known.by_title.get(mark, []) if mark and _agrees(each.fields, fields)]
        same_doi = self._known.by_address.get((fields.doi or "").lower(), [])
        keyed = [each for each in titled if citekey and each.citekey == citekey]
        if not (found := keyed or [each for each in same_doi if each in titled] or same_doi or titled):
            own.name = citekey or fields.title or UNTITLED
            if any(each.name == own.name for each in self._known.all):
                own.name += f" ({len(self._known.all)})"
            found = [own]
            self._known.by_title.setdefault(mark, []).append(own)
            self._known.all.append(own)
        return [self._work(each) for each in found]

    def _work(self, known: Known) -> Work:
        if known not in self._works:
            self._works[known] = self._copies.work(known, True)
        return self._works[known]


def _agrees(one: SourceFields, other: SourceFields) -> bool:
    """Whether nothing tells apart two works that have one title."""
    facts = (
        (each.year, (each.doi or "").lower(), each.authors and title_mark(each.authors[0].partition(",")[0]))
        for each in (one, other)
    )
    return all(first == second for first, second in zip(*facts, strict=True) if first and second)
