"""CSL JSON, which Zotero writes and Pandoc reads."""

import json
import re
from collections.abc import Sequence
from typing import Any

from ...ledger.source import SourceFields
from . import Entry, dates, names, own
from .plain import one_line, untagged
from .refusal import BadEntry, entry_name, naming

Item = dict[str, Any]

_MARKER = "c2s_key"
# The first of each is the one written.
_TYPES = {
    "book": "book classic collection musical_score periodical",
    "chapter": "chapter entry entry-dictionary entry-encyclopedia",
    "article": "article-journal article article-magazine article-newspaper paper-conference review review-book",
    "report": "report thesis manuscript pamphlet standard patent bill legislation regulation treaty legal_case hearing",
    "webpage": "webpage post post-weblog",
    "recording": "song broadcast motion_picture interview speech performance",
}
_OURS = {theirs: ours for ours, kinds in _TYPES.items() for theirs in kinds.split()}
# The CSL writes a season as one of these months.
_SEASONS = range(13, 17)


def write(records: Sequence[tuple[str, SourceFields]]) -> str:
    items = [
        {"id": key, **_item(fields), "custom": {_MARKER: key, **own.lost(fields, _round_trip)}}
        for key, fields in records
    ]
    return json.dumps(items, ensure_ascii=False, indent=2) + "\n"


def read(text: str) -> list[Entry]:
    with naming("The file"):
        items = _items(text)
    return [_entry(number, item) for number, item in enumerate(items, 1)]


def _item(fields: SourceFields) -> Item:
    issued, accessed = dates.published(fields).parts, dates.recorded(fields.retrieved_on).parts
    item = {
        "type": _TYPES.get(fields.type or "", "document").split()[0],
        "title": fields.title,
        "author": [_name_parts(name) for name in fields.authors],
        "issued": issued and {"date-parts": [issued]},
        "container-title": fields.container,
        "page": fields.pages,
        "publisher": fields.publisher,
        "URL": fields.url,
        "DOI": fields.doi,
        "accessed": accessed and {"date-parts": [accessed]},
        "abstract": fields.summary,
        "keyword": ", ".join(fields.tags),
    }
    return {name: value for name, value in item.items() if value}


def _name_parts(name: str) -> Item:
    parts = names.split(name)
    if isinstance(parts, str):
        return {"literal": parts}
    return {part: value for part, value in parts._asdict().items() if value}


def _round_trip(fields: SourceFields) -> SourceFields:
    return _fields(_item(fields))


def _items(text: str) -> list[object]:
    try:
        found = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise BadEntry(f"it is not valid JSON: {error}", "Correct it, or export it again as CSL JSON.") from None
    if isinstance(found, dict):
        # Zotero's web API wraps the list, and a DOI resolver gives one item alone.
        found = found.get("items", found.get("references", [found]))
    if not isinstance(found, list):
        raise BadEntry("it is JSON, but not a list of CSL items", "Export it again as CSL JSON.")
    return found


def _entry(number: int, item: object) -> Entry:
    where = entry_name(number, item.get("id") if isinstance(item, dict) else None)
    with naming(where):
        if not isinstance(item, dict) or "itemType" in item or not item.keys() & {"id", "type", "title"}:
            raise BadEntry("it is not a CSL item", "Export it again as CSL JSON.")
        fields, custom = _fields(item), item.get("custom")
        if not isinstance(custom, dict) or _MARKER not in custom:
            return Entry(where, fields)
        return Entry(where, own.restore(fields, custom, _round_trip), _text(custom, _MARKER) or None)


def _fields(item: Item) -> SourceFields:
    issued, url = _date(item, "issued"), _text(item, "URL") or None
    return SourceFields(
        type=_OURS.get(_text(item, "type").lower(), "webpage" if url else "report"),
        title=_prose(item, "title"),
        authors=_names(item, "author") or _names(item, "editor") or _names(item, "director"),
        year=issued.year,
        date=issued.date,
        container=_prose(item, "container-title") or _prose(item, "event-title"),
        pages=_text(item, "page") or None,
        publisher=_prose(item, "publisher"),
        url=url,
        doi=_text(item, "DOI") or None,
        retrieved_on=_date(item, "accessed").full_date,
        summary=_prose(item, "abstract"),
        tags=tuple(filter(None, map(one_line, re.split("[,;]", _text(item, "keyword"))))),
    )


def _text(item: Item, name: str) -> str:
    value = item.get(name)
    if isinstance(value, list) and len(value) < 2:  # as Crossref gives titles
        value = value[0] if value else None
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise BadEntry(f"`{name}` is not text")
    return "" if value is None else one_line(str(value))


def _prose(item: Item, name: str) -> str | None:
    return untagged(_text(item, name)) or None


def _names(item: Item, role: str) -> tuple[str, ...]:
    people = item.get(role) or []
    if not isinstance(people, list) or not all(isinstance(person, dict) for person in people):
        raise BadEntry(f"`{role}` is not a list of names", 'Write [{"family": …, "given": …}] or [{"literal": …}].')
    return tuple(filter(None, map(_name, people)))


def _name(person: Item) -> str:
    if literal := _text(person, "literal") or _text(person, "name"):
        return names.whole(literal)
    family = names.with_particle(_text(person, "non-dropping-particle"), _text(person, "family"))
    given = f"{_text(person, 'given')} {_text(person, 'dropping-particle')}".strip()
    return names.join(family, given, _text(person, "suffix"))


def _date(item: Item, name: str) -> dates.When:
    value = item.get(name)
    if not isinstance(value, dict):
        return dates.read_date(_text(item, name))
    match value.get("date-parts"):
        case None | [] | [[]] | [[None]]:
            return dates.read_date(_text(value, "raw") or _text(value, "literal"))
        case [[year, *rest], *_] if all(re.fullmatch(r"\d{0,2}", str(part or "")) for part in rest):
            number = dates.read_year(one_line(str(year)))
            month, day, *_ = [*(int(part or 0) for part in rest), 0, 0]
            season = month in _SEASONS and not day
            return dates.When(number) if number is None or season else dates.when(number, month, day)
    raise BadEntry(f"`{name}` is not a date", 'Write {"date-parts": [[2021, 3, 9]]}.')
