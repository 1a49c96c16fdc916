"""Records as a library for other programs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import msgspec

from ...ledger.source import Original, SourceFields
from . import bibfile, originals, own

_LINKS = ("crossref", "xref", "xdata", "related", "entryset")


class Parents:
    """The entries that records' `crossref` fields name."""

    def __init__(self, records: Iterable[SourceFields]) -> None:
        self._by_key = {each.citekey.lower(): each.original for each in records if each.citekey}

    def of(self, fields: SourceFields) -> Original | None:
        if not fields.original or fields.original.format != "bibtex":
            return None
        parent = self._by_key.get(bibfile.crossref(fields.original))
        return parent if parent and parent.format == "bibtex" else None


def write(format: str, records: Sequence[tuple[str, SourceFields]], citekeys: bool = False) -> str:
    """Where records share a citation key, the first has it, and the others go by their own keys."""
    parents = Parents(fields for _, fields in records)
    holders = {fields.citekey: key for key, fields in reversed(records) if fields.citekey}
    entries = []
    for key, fields in records:
        named = citekeys and holders.get(fields.citekey or "") == key and _can_name(format, fields.citekey or "")
        parent = parents.of(fields)
        entry = originals.written(fields, format, parent)
        ours = {"key": key, **own.lost(fields, partial(_read_back, entry, parent))}
        if fields.citekey and not named:
            ours["citekey"] = fields.citekey
        if fields.original and fields.original.format != format:
            ours["original"] = msgspec.to_builtins(fields.original)
        if format == "bibtex" and not citekeys:
            entry = _relinked(entry, holders)
        entries.append((fields.citekey if named and fields.citekey else key, entry, ours))
    return originals.FORMATS[format].write(entries)


def _read_back(entry: Original, parent: Original | None, _: SourceFields) -> SourceFields:
    return originals.FORMATS[entry.format].fields_of(
        entry, parent if entry.format == "bibtex" else None, originals.ignore
    )


def _can_name(format: str, citekey: str) -> bool:
    return format != "bibtex" or not any(char in ",{}" or char.isspace() for char in citekey)


def _relinked(entry: Original, keys: Mapping[str, str]) -> Original:
    """Entries name each other by the keys that they are written under."""

    def relinked(value: str) -> str:
        return "{" + ",".join(keys.get(each.strip(), each) for each in bibfile.text_of(value).split(",")) + "}"

    pairs = ((name, relinked(value) if name in _LINKS else value) for name, value in entry.fields)
    return Original(entry.format, entry.type, tuple(pairs))
