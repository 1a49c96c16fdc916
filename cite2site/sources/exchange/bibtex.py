"""BibTeX and BibLaTeX. What is written suits both."""

import json
import re
from collections.abc import Mapping
from urllib.parse import quote

from ...ledger.source import Original, SourceFields
from . import Warn, bibfile, bibnames, dates, latex
from .plain import one_line
from .refusal import BadEntry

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
_KINDS_OF_DATE = ("date", "year", "month", "day")
NAMES = {
    "title": ("title", "subtitle"),
    "authors": ("author",),
    "year": _KINDS_OF_DATE,
    "date": _KINDS_OF_DATE,
    "container": ("journaltitle", "journal", "booktitle"),
    "pages": ("pages",),
    "publisher": ("publisher", "institution", "school"),
    "url": ("url",),
    "doi": ("doi",),
    "retrieved_on": ("urldate",),
    "summary": ("abstract",),
    "tags": ("keywords",),
}
"""Where an entry keeps each field of a record."""
_SINGLE = {name for names in NAMES.values() for name in names} - {"keywords"}
_OWN = "c2s-"
_INHERITED = ("booktitle", "publisher", "organization", "editor")
_DATED = ("date", "year", "month")
_NOT_TEXT = ("authors", "year", "tags", "peer_reviewed", "artifacts", "original")
_URL = re.compile(r"(?:\\url\{)?(https?://[^\s{}]+)\}?")


def write(entries: list[tuple[str, Original, dict[str, object]]]) -> str:
    """Each comes with its key and our own fields."""
    written = []
    for key, original, ours in entries:
        own = [(_OWN + name.replace("_", "-"), f"{{{_own_text(name, value)}}}") for name, value in ours.items()]
        lines = "".join(f"  {name} = {value},\n" for name, value in (*original.fields, *own))
        written.append(f"@{original.type}{{{key},\n{lines}}}\n")
    return "\n".join(written)


def plain(fields: SourceFields) -> Original:
    """The entry for a record, whatever library it came from."""
    # A month in braces would be printed as it stands, in any style and language.
    pairs = ((name, value if name == "month" else f"{{{value}}}") for name, value in _values(fields).items())
    return Original("bibtex", _kind(fields), tuple(pairs))


def own_fields(original: Original) -> tuple[Original, dict[str, object]]:
    """An entry without Cite2Site's own fields, and those."""
    ours = {name[len(_OWN) :].replace("-", "_"): value for name, value in original.fields if name.startswith(_OWN)}
    if "key" not in ours:
        return original, {}
    rest = tuple(pair for pair in original.fields if not pair[0].startswith(_OWN))
    own = {name: _own_value(name, bibfile.text_of(value)) for name, value in ours.items()}
    return Original("bibtex", original.type, rest), own


def values_of(original: Original, parent: Original | None, warn: Warn) -> dict[str, str]:
    """In LaTeX, with those that a `crossref` hands down."""
    values: dict[str, str] = {}
    for name, source in original.fields:
        value = bibfile.text_of(source).strip()
        if values.setdefault(name, value) != value:
            if name == "keywords":
                values[name] += f",{value}"
            elif name in _SINGLE:
                warn(f"`{name}` is given twice")
    if parent is None:
        return values
    above = values_of(parent, None, lambda _: None)
    inherited = _INHERITED if values.keys() & {"date", "year"} else _INHERITED + _DATED
    return {"booktitle": above.get("title", "")} | {name: above[name] for name in inherited if name in above} | values


def fields_of(original: Original, parent: Original | None, warn: Warn) -> SourceFields:
    return _fields(original.type, values_of(original, parent, warn), warn)


def title_of(original: Original) -> str | None:
    return _title({name: bibfile.text_of(value) for name, value in original.fields[::-1] if name in NAMES["title"]})


def _title(values: Values) -> str | None:
    return ": ".join(filter(None, (latex.decode(values[name]) for name in NAMES["title"] if name in values))) or None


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


def _fields(kind: str, values: Values, warn: Warn) -> SourceFields:
    def first(*names: str) -> str | None:
        for name in names:
            if name in values and (text := latex.decode(values[name])):
                return text
        return None

    linked = _URL.search(values.get("howpublished", ""))
    url = _address(values.get("url", "")) or (_address(linked[1]) if linked else None)
    ours = _OURS.get(kind, "webpage" if url else "report")
    # Zotero puts a web site's name in the first of these, and Better BibTeX in the second.
    site = ("titleaddon", "organization") if ours == "webpage" else ()
    others = (*(() if site else ("organization",)), *(() if linked else ("howpublished",)))
    issued = _issued(values, warn)
    return SourceFields(
        type=ours,
        title=_title(values),
        authors=bibnames.read(values.get("author") or values.get("editor", "")),
        year=issued.year,
        date=issued.date,
        container=first("journaltitle", "journal", "booktitle", "eventtitle", *site),
        pages=latex.decode(re.sub(" ?--+ ?", "-", values.get("pages", ""))) or None,
        publisher=first("publisher", "institution", "school", *others),
        url=url,
        doi=_address(values.get("doi", "")),
        retrieved_on=dates.lenient(read, warn).full_date if (read := first("urldate")) else None,
        summary=first("abstract"),
        tags=tuple(filter(None, map(latex.decode, bibfile.split(values.get("keywords", ""), "[,;]")))),
    )


def _address(source: str) -> str | None:
    """Addresses are not LaTeX, though some programs escape them as if they were."""
    if "\\" not in source and "{" not in source:
        return one_line(source) or None
    source = re.sub(r"\A(?:\\url)?\{(.*)\}\Z", r"\1", source)
    return one_line(re.sub(r"\{\\([_%&#$~])\}|\\([_%&#$~])(?:\{\})?", r"\1\2", source)) or None


def _issued(values: Values, warn: Warn) -> dates.When:
    date, year = (
        dates.lenient(latex.decode(values[name]), warn) if name in values else dates.When() for name in ("date", "year")
    )
    if date.year is not None and year.year not in (None, date.year):
        warn(f"its year is {year.year}, but its date is in {date.year}")
    found = year if date.year is None else date
    if found.year is None or found.month:
        return found
    words = re.findall(r"[^\W\d]+|\d+", latex.decode(values.get("month", "")))
    month = next(filter(None, map(dates.read_month, words)), None)
    if not month and words and re.fullmatch("0?[1-9]|1[0-2]", words[0]):
        month = int(words[0])
    return dates.When(found.year, month if 0 < found.year < 10_000 else None)
