"""BibTeX and BibLaTeX. What is written suits both."""

import json
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from ...ledger.source import SourceFields
from . import Entry, bibfile, bibnames, dates, latex, own
from .plain import one_line
from .refusal import BadEntry, naming

Values = Mapping[str, str]

# The first of each is the one written.
_TYPES = {
    "book": "book mvbook collection mvcollection proceedings mvproceedings reference mvreference periodical",
    "chapter": "incollection inbook bookinbook inreference suppbook suppcollection",
    "article": "article inproceedings conference review suppperiodical",
    "report": "techreport report thesis phdthesis mastersthesis manual booklet unpublished patent standard legislation",
    "webpage": "online electronic www webpage",
    "recording": "audio music video movie performance",
}
_OURS = {theirs: ours for ours, kinds in _TYPES.items() for theirs in kinds.split()}
_READ = {
    *("title", "subtitle", "author", "editor", "date", "year", "month", "pages", "abstract", "keywords"),
    *("journaltitle", "journal", "booktitle", "eventtitle", "titleaddon", "crossref", "url", "doi", "urldate"),
    *("publisher", "institution", "school", "organization", "howpublished"),
}
_INHERITED = ("booktitle", "publisher", "organization", "editor")
_DATED = ("date", "year", "month")
_NOT_TEXT = ("authors", "year", "tags", "peer_reviewed", "artifacts")
_URL = re.compile(r"(?:\\url\{)?(https?://[^\s{}]+)\}?")


def write(records: Sequence[tuple[str, SourceFields]]) -> str:
    return "\n".join(_written(key, fields) for key, fields in records)


def read(text: str) -> list[Entry]:
    entries = bibfile.entries(text, _READ, expansion := bibfile.Expansion(text))
    by_key = {entry.key.lower(): entry.values for entry in entries}
    parents = [by_key.get(entry.values.get("crossref", "").lower() or " ", {}) for entry in entries]
    with naming("The file"):
        for parent in filter(None, parents):
            for name in ("title", *_INHERITED, *_DATED):
                expansion.count(parent.get(name, ""))
    return list(map(_entry, entries, parents))


def _written(key: str, fields: SourceFields) -> str:
    ours = {"key": key, **own.lost(fields, _round_trip)}
    values = _values(fields) | {f"c2s-{name.replace('_', '-')}": _own_text(name, ours[name]) for name in ours}
    # A month in braces would be printed as it stands, in any style and language.
    lines = (f"  {name} = {value if name == 'month' else f'{{{value}}}'},\n" for name, value in values.items())
    return f"@{_kind(fields)}{{{key},\n{''.join(lines)}}}\n"


def _kind(fields: SourceFields) -> str:
    return _TYPES.get(fields.type or "", "misc").split()[0]


def _values(fields: SourceFields) -> dict[str, str]:
    def text(value: str | None) -> str:
        return latex.encode(one_line(value or ""))

    def cased(value: str | None) -> str:
        """In braces, or a style would change its capitals."""
        return f"{{{text(value)}}}" if value else ""

    issued = dates.published(fields)
    values = {
        "title": cased(fields.title),
        "author": bibnames.write([one_line(name) for name in fields.authors]),
        "year": "" if issued.year is None else str(issued.year),
        "month": dates.MONTHS[issued.month - 1][:3] if issued.month else "",
        "date": issued.date,
        "booktitle" if fields.type == "chapter" else "journal": cased(fields.container),
        "pages": re.sub(r"(?<=\d)-(?=\d)", "--", text(fields.pages)),
        # BibLaTeX reads a publisher as a list, split at `and`.
        "institution" if fields.type == "report" else "publisher": cased(fields.publisher),
        "url": _verbatim(fields.url),
        "doi": _verbatim(fields.doi),
        "urldate": dates.recorded(fields.retrieved_on).full_date,
        "abstract": text(fields.summary),
        "keywords": ", ".join(f"{{{tag}}}" if re.search("[,;]", tag) else tag for tag in map(text, fields.tags)),
    }
    return {name: value for name, value in values.items() if value}


def _verbatim(address: str | None) -> str:
    return re.sub(r"[{}\\]", lambda found: quote(found[0]), one_line(address or ""))


def _own_text(name: str, value: object) -> str:
    if name not in _NOT_TEXT:
        return latex.encode(one_line(str(value or "")))
    text = json.dumps(value, ensure_ascii=False)
    if one_line(text) != text:  # a file's name may hold two spaces in a row, or accents apart from their letters
        text = json.dumps(value, separators=(",", ":")).replace(" ", r"\u0020")
    return latex.encode(text)


def _own_value(name: str, source: str) -> object:
    text = latex.decode(source)
    try:
        return json.loads(text) if name in _NOT_TEXT else text or None
    except (ValueError, RecursionError):
        raise BadEntry(f"`c2s-{name.replace('_', '-')}` is not valid JSON") from None


def _round_trip(fields: SourceFields) -> SourceFields:
    return _fields(_kind(fields), _values(fields))


def _entry(entry: bibfile.RawEntry, parent: Values) -> Entry:
    inherited = _INHERITED if entry.values.keys() & {"date", "year"} else _INHERITED + _DATED
    values = {"booktitle": parent.get("title", "")} | {name: parent[name] for name in inherited if name in parent}
    with naming(entry.where):
        fields = _fields(entry.kind, values | entry.values)
        if "c2s-key" not in entry.values:
            return Entry(entry.where, fields)
        sources = {name[4:].replace("-", "_"): entry.values[name] for name in entry.values if name.startswith("c2s-")}
        ours = {name: _own_value(name, source) for name, source in sources.items()}
        return Entry(entry.where, own.restore(fields, ours, _round_trip), latex.decode(sources["key"]) or None)


def _fields(kind: str, values: Values) -> SourceFields:
    def first(*names: str) -> str | None:
        return next(filter(None, (latex.decode(values.get(name, "")) for name in names)), None)

    linked = _URL.search(values.get("howpublished", ""))
    url = _address(values.get("url", "")) or (_address(linked[1]) if linked else None)
    ours = _OURS.get(kind, "webpage" if url else "report")
    # Zotero puts a web site's name in the first of these, and Better BibTeX in the second.
    site = ("titleaddon", "organization") if ours == "webpage" else ()
    others = (*(() if site else ("organization",)), *(() if linked else ("howpublished",)))
    issued = _issued(values)
    return SourceFields(
        type=ours,
        title=": ".join(filter(None, (first("title"), first("subtitle")))) or None,
        authors=bibnames.read(values.get("author") or values.get("editor", "")),
        year=issued.year,
        date=issued.date,
        container=first("journaltitle", "journal", "booktitle", "eventtitle", *site),
        pages=latex.decode(re.sub(" ?--+ ?", "-", values.get("pages", ""))) or None,
        publisher=first("publisher", "institution", "school", *others),
        url=url,
        doi=_address(values.get("doi", "")),
        retrieved_on=dates.read_date(first("urldate") or "").full_date,
        summary=first("abstract"),
        tags=tuple(filter(None, map(latex.decode, bibfile.split(values.get("keywords", ""), "[,;]")))),
    )


def _address(source: str) -> str | None:
    """Addresses are not LaTeX, though some programs escape them as if they were."""
    source = re.sub(r"\A(?:\\url)?\{(.*)\}\Z", r"\1", source)
    return one_line(re.sub(r"\{\\([_%&#$~])\}|\\([_%&#$~])(?:\{\})?", r"\1\2", source)) or None


def _issued(values: Values) -> dates.When:
    date, year = (dates.read_date(latex.decode(values.get(name, ""))) for name in ("date", "year"))
    if date.year is not None and year.year not in (None, date.year):
        raise BadEntry(f"its year is {year.year}, but its date is in {date.year}", "Correct one of them.")
    found = year if date.year is None else date
    if found.year is None or found.month:
        return found
    words = re.findall(r"[^\W\d]+|\d+", latex.decode(values.get("month", "")))
    month = next(filter(None, map(dates.read_month, words)), None)
    if not month and words and re.fullmatch("0?[1-9]|1[0-2]", words[0]):
        month = int(words[0])
    return dates.when(found.year, month)
