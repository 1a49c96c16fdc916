"""The source records: their events, what they fold into, and what makes one valid."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from datetime import date
from functools import cached_property
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from ...errors import C2SError
from ..causality import Causality
from ..disputes import Writes
from ..envelope import Event, Key, Summary
from ..receipt import is_url
from ..source import Origin, RetrievalStatus, SourceFields, SourceType
from ..urls import work_url

EMPTY = SourceFields()
LAST_YEAR = 2999
_MOST_LISTED = 10
WITHDRAWN = "withdrawn"
"""Stands beside the names of the fields, for whether a source is withdrawn."""


class _OfSource(Event):
    key: Key

    def summary(self) -> Summary:
        return [self.key]


class SourceAdded(_OfSource, tag="source-added"):
    fields: SourceFields
    origin: Origin = "added"

    def summary(self) -> Summary:
        return self.key, str(self.fields.title)


class SourceAmended(_OfSource, tag="source-amended"):
    fields: SourceFields
    """Only those that change, so that branches which correct different fields merge."""
    cleared: tuple[str, ...] = ()


class SourceWithdrawn(_OfSource, tag="source-withdrawn"):
    reason: str | None = None


class SourceRestored(_OfSource, tag="source-restored"):
    pass


SourceEvent = SourceAdded | SourceAmended | SourceWithdrawn | SourceRestored


class Source(Struct):
    key: str
    fields: SourceFields
    origin: Origin
    added_at: str
    withdrawn: bool = False
    fault: str | None = None
    """What is wrong with its events."""


def faults(fields: SourceFields) -> Iterator[str]:
    if not fields.title:
        yield "it has no title"
    for name, value, kind in (
        ("type", fields.type, SourceType),
        ("retrieval status", fields.retrieval_status, RetrievalStatus),
    ):
        if value not in get_args(kind):
            given = f"the {name} {value!r} is not" if value else f"it needs a {name},"
            yield f"{given} one of {', '.join(get_args(kind))}"
    if fields.year is not None and not (-4000 <= fields.year <= LAST_YEAR and fields.year):
        yield f"the year {fields.year} is not a year"
    if fields.date and not is_date(fields.date):
        yield f"the date {fields.date!r} is not written as 2021-03-09 or 2021-03"
    elif fields.date and fields.year not in (None, int(fields.date[:4])):
        yield f"the date {fields.date} is not in the year {fields.year}"
    if fields.retrieved_on and not is_date(fields.retrieved_on):
        yield f"retrieved_on, {fields.retrieved_on!r}, is not a date such as 2021-03-09"
    if fields.url and not re.fullmatch(r"(?i)(https?|ftp)://[^\s<>/][^\s<>]*", fields.url):
        yield "the URL does not begin with https://, http:// or ftp://"
    if fields.doi and not re.fullmatch(r"10(\.[\d.]+)?/\S+", fields.doi):
        yield f"the DOI {fields.doi!r} is not of the form 10.1000/abc"


def is_date(text: str) -> bool:
    """A year, a month or a day, as ISO 8601 writes them."""
    try:
        return bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", text) and date.fromisoformat(f"{text}-01-01"[:10]))
    except ValueError:
        return False


def written(key_and_field: str, event: SourceEvent) -> Hashable:
    if isinstance(event, SourceAdded | SourceAmended):
        value: Hashable = getattr(event.fields, key_and_field.partition(" ")[2])
        return value
    return isinstance(event, SourceWithdrawn)


class Sources:
    def __init__(self, causality: Causality | None = None) -> None:
        self.writes = Writes(causality or Causality(()), written)
        """By key and field, with a space between."""
        self._added: dict[str, SourceAdded] = {}
        self.by_key: dict[str, Source] = {}
        self.orphans: set[str] = set()
        """Keys that events amend or withdraw, and that none added."""

    def apply(self, event: SourceEvent) -> None:
        for index in ("replacements", "_copies", "_in_cycles", "_citekeys"):
            self.__dict__.pop(index, None)
        source = self.by_key.get(event.key)
        if isinstance(event, SourceAdded):
            if source is None:
                self.by_key[event.key] = Source(event.key, event.fields, event.origin, event.time)
                self._added[event.key] = event
            elif (first := self._added[event.key]).fields != event.fields:
                source.fault = "two different records were added under its key"
                for name in SourceFields.__struct_fields__:
                    if getattr(first.fields, name) != getattr(event.fields, name):
                        self.writes.by_key.setdefault(f"{event.key} {name}", [first]).append(event)
        elif source is None:
            self.orphans.add(event.key)
        elif isinstance(event, SourceAmended):
            names = SourceFields.__struct_fields__
            changes = {name: value for name in names if (value := getattr(event.fields, name)) != getattr(EMPTY, name)}
            cleared = {name: getattr(EMPTY, name) for name in names if name in event.cleared}
            source.fields, source.fault = replace(source.fields, **cleared | changes), None
            for name in cleared | changes:
                self.writes.by_key[f"{event.key} {name}"].append(event)
        else:
            source.withdrawn = isinstance(event, SourceWithdrawn)
            self.writes.by_key[f"{event.key} {WITHDRAWN}"].append(event)

    def as_added(self, key: str) -> SourceFields:
        return self._added[key].fields

    def disputed(self, key: str, name: str) -> bool:
        return bool(self.writes.rivals(f"{key} {name}"))

    def withdraw_disputed(self) -> None:
        """Nothing may stand on a source that one branch withdrew, until someone settles it."""
        for key, source in self.by_key.items():
            source.withdrawn = source.withdrawn or self.disputed(key, WITHDRAWN)

    def find(self, key: str) -> Source:
        """By its key or its citation key."""
        if len(found := self.named(key)) > 1:
            message = f"{key} is the citation key of {', '.join(each.key for each in found)}."
            raise C2SError("source_not_found", message, "Give one of those keys.")
        if not found:
            raise C2SError("source_not_found", f"No source has the key {key.strip()!r}.", "`c2s sources` lists them.")
        return found[0]

    def named(self, name: str) -> list[Source]:
        """Of records that share a citation key, those that are in use come alone."""
        name = re.sub(r"(?i)^(src:|@)", "", name.strip().strip("[]"))
        if name.upper() in self.by_key:
            return [self.by_key[name.upper()]]
        found = [each for each in self._citekeys.get(name.upper(), []) if each.fields.citekey == name]
        return [each for each in found if not each.withdrawn] or found

    def pointed(self, name: str) -> Source | None:
        """The one record that `[src:NAME]` stands for."""
        return found[0] if len(found := self.fitting(name)) == 1 else None

    def fitting(self, name: str) -> list[Source]:
        """Those that a pointer may mean. Its case does not count."""
        found = [self.by_key[name]] if (name := name.upper()) in self.by_key else self._citekeys.get(name, [])
        return [each for each in found if not each.withdrawn] or found

    @cached_property
    def _citekeys(self) -> dict[str, list[Source]]:
        found = defaultdict(list)
        for source in self.by_key.values():
            if source.fields.citekey:
                found[source.fields.citekey.upper()].append(source)
        return found

    @cached_property
    def replacements(self) -> dict[str, str]:
        """For each superseded key, the record that names it. A withdrawn one supersedes nothing."""
        return {s.fields.replaces: s.key for s in self.by_key.values() if s.fields.replaces and not s.withdrawn}

    def latest(self, key: str) -> str | None:
        """The end of a key's chain of replacements, if it has any."""
        seen = {key: None}
        while (key := self.replacements.get(key, "")) and key not in seen:
            seen[key] = None
        return next(reversed(seen)) if len(seen) > 1 else None

    def _replaced(self, key: str) -> str:
        return self.by_key[key].fields.replaces or ""

    @cached_property
    def _in_cycles(self) -> set[str]:
        """The keys that replace each other in cycles. Each chain is walked once."""
        in_cycles: set[str] = set()
        reached_from: dict[str, str] = {}
        for first in self.by_key:
            key = first
            while key in self.by_key and key not in reached_from:
                reached_from[key], key = first, self._replaced(key)
            while reached_from.get(key) == first and key not in in_cycles:
                in_cycles.add(key)
                key = self._replaced(key)
        return in_cycles

    def problems(self, source: Source) -> Iterator[str]:
        yield from filter(None, [source.fault, *faults(source.fields)])
        if (old := source.fields.replaces) and old not in self.by_key:
            yield f"it replaces {old}, which has no record"
        elif old and source.key in self._in_cycles:
            cycle = [source.key, old]
            while cycle[-1] != source.key and len(cycle) < _MOST_LISTED:
                cycle.append(self._replaced(cycle[-1]))
            cycle += ["…"] * (cycle[-1] != source.key)
            yield f"it is in a cycle of replacements, {' replaces '.join(cycle)}"

    @cached_property
    def _copies(self) -> dict[str, list[Source]]:
        found = defaultdict(list)
        for source in sorted(self.by_key.values(), key=lambda s: (s.withdrawn, s.key in self.replacements)):
            fields = source.fields
            for name in (*fields.artifacts, fields.url, fields.doi and f"https://doi.org/{fields.doi}"):
                if name:
                    found[_name(name)].append(source)
        return found

    def of(self, artifact: str) -> list[Source]:
        """The sources of which a file or URL is a copy, the best one first."""
        return self._copies.get(_name(artifact), []) if self.by_key else []


def _name(artifact: str) -> str:
    if not is_url(artifact):
        return artifact
    url = work_url(artifact) or artifact
    doi = re.fullmatch(r"https?://(?:dx\.)?doi\.org/(.+)", url)
    return f"doi:{doi[1].lower()}" if doi else url
