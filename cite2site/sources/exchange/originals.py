"""Between a record and the entry that it came from. The entry is kept, and the record's corrections go over it."""

from typing import Protocol

from msgspec.structs import replace

from ...ledger.source import UNTITLED, Original, SourceFields
from ...ledger.subjects.sources import faults
from . import Warn, bibtex, csl
from .addresses import clean_doi, clean_url
from .privacy import is_private_address


class Format(Protocol):
    NAMES: dict[str, tuple[str, ...]]

    def fields_of(self, original: Original, parent: Original | None, warn: Warn) -> SourceFields: ...
    def title_of(self, original: Original) -> str | None: ...
    def own_fields(self, original: Original) -> tuple[Original, dict[str, object]]: ...
    def plain(self, fields: SourceFields) -> Original: ...
    def write(self, entries: list[tuple[str, Original, dict[str, object]]]) -> str: ...


FORMATS: dict[str, Format] = {"bibtex": bibtex, "csl": csl}
_VALID = SourceFields(type="book", title=UNTITLED, retrieval_status="none")


def ignore(_: str) -> None:
    """For a reading whose warnings nobody needs."""


def read(original: Original, parent: Original | None, warn: Warn) -> SourceFields:
    """A valid record. A value that no record may have is left to the original."""
    fields = FORMATS[original.format].fields_of(original, parent, warn)
    if not fields.title:
        warn("it has no title")
    url, doi = fields.url and clean_url(fields.url), fields.doi and clean_doi(fields.doi)
    fields = replace(fields, title=fields.title or UNTITLED, url=url, doi=doi or None, retrieval_status="none")
    if fields.publisher and "/" in fields.publisher and is_private_address(fields.publisher):  # from `howpublished`
        fields = replace(fields, publisher=None)
    if any(faults(fields)):
        for name in ("year", "date", "retrieved_on", "url", "doi"):
            if fault := next(faults(replace(_VALID, **{name: getattr(fields, name)})), None):
                warn(fault)
                fields = replace(fields, **{name: None}, **({"date": None} if name == "year" else {}))
    return fields


def written(fields: SourceFields, format: str, parent: Original | None) -> Original:
    """The entry that an export has for a record, without our own fields."""
    form, original = FORMATS[format], fields.original
    if original is None or original.format not in FORMATS:
        return form.plain(fields)
    plain = form.plain(replace(fields, title=None) if fields.title == UNTITLED else fields)
    imported = read(original, parent, ignore)
    if original.format != format:
        from .conversion import converted

        return converted(original, parent, plain, fields.type == imported.type)
    stale = {
        name
        for field, names in form.NAMES.items()
        if getattr(fields, field) != getattr(imported, field)
        for name in names
    }
    pairs = [pair for pair in original.fields if pair[0] not in stale] + [
        pair for pair in plain.fields if pair[0] in stale
    ]
    return Original(format, original.type if fields.type == imported.type else plain.type, tuple(pairs))
