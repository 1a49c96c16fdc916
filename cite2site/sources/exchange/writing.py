"""Records as a library for other programs."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from ...ledger.source import Original, SourceFields
from . import bibfile, originals, own

_LINKS = ("crossref", "xref", "xdata", "related", "entryset")


class Parents:
    """The entries that records' `crossref` fields name."""

    def __init__(self, records: Iterable[tuple[str, SourceFields]]) -> None:
        self._by_key = {name.lower(): each.original for key, each in records for name in (key, each.citekey) if name}

    def of(self, fields: SourceFields) -> Original | None:
        if not fields.original or fields.original.format != "bibtex":
            return None
        parent = self._by_key.get(bibfile.crossref(fields.original))
        return parent if parent and parent.format == "bibtex" else None


def write(format: str, records: Sequence[tuple[str, SourceFields]], citekeys: bool = False) -> str:
    """Where records share a citation key, the newest has it, as in Pandoc. The others go by their own keys."""
    form, parents = originals.FORMATS[format], Parents(records)
    holders = {each.citekey: key for key, each in records if each.citekey}
    names = {key: name for name, key in holders.items() if _can_name(format, name)} if citekeys else {}
    entries = []
    for key, fields in records:
        parent = parents.of(fields)
        entry = originals.written(fields, format, parent)
        kept = form.fields_of(entry, parent if format == "bibtex" else None, originals.ignore)
        ours = {"key": key, **own.lost(fields, kept)}
        if fields.citekey and key not in names:
            ours["citekey"] = fields.citekey
        if fields.original and fields.original.format != format:
            ours["original"] = msgspec.to_builtins(fields.original)
        if format == "bibtex":
            entry = _relinked(entry, names if citekeys else holders)
        entries.append((names.get(key, key), entry, ours))
    return form.write(entries)


def _can_name(format: str, citekey: str) -> bool:
    return format != "bibtex" or not any(char in ",{}" or char.isspace() for char in citekey)


def _relinked(entry: Original, keys: Mapping[str, str]) -> Original:
    """Entries name each other by the keys that they are written under."""

    def relinked(value: str) -> str:
        return "{" + ",".join(keys.get(each.strip(), each) for each in bibfile.text_of(value).split(",")) + "}"

    pairs = ((name, relinked(value) if name in _LINKS else value) for name, value in entry.fields)
    return Original(entry.format, entry.type, tuple(pairs))
