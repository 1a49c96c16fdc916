"""CSL JSON, which Zotero writes and Pandoc reads."""

import json
import re
from typing import Any

from ...ledger.source import Original, SourceFields
from . import Broken, Parsed, Raw, Warn, dates, names
from .plain import encodable, one_line, untagged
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
CROSSREF_TYPES = {
    **{"journal-article": "article-journal", "proceedings-article": "paper-conference", "posted-content": "article"},
    **dict.fromkeys(("book-chapter", "book-section", "book-part"), "chapter"),
    **dict.fromkeys(("monograph", "edited-book", "reference-book", "book-set", "proceedings"), "book"),
    **{"reference-entry": "entry", "dissertation": "thesis", "peer-review": "review"},
}
_OURS = {theirs: ours for ours, kinds in _TYPES.items() for theirs in kinds.split()}
_OURS |= {theirs: _OURS.get(standard, "report") for theirs, standard in CROSSREF_TYPES.items()}
NAMES: dict[str, tuple[str, ...]] = {
    **{"title": ("title",), "authors": ("author",), "year": ("issued",), "date": ("issued",), "pages": ("page",)},
    **{"container": ("container-title",), "publisher": ("publisher",), "url": ("URL",), "doi": ("DOI",)},
    **{"retrieved_on": ("accessed",), "summary": ("abstract",), "tags": ("keyword",)},
}
"""Where an item keeps each field of a record."""
_JSON = json.JSONEncoder(ensure_ascii=False, default=str, skipkeys=True)
# The CSL writes a season as one of these months.
_SEASONS = range(13, 17)
_PARTS = ("year", "month", "day")


def write(entries: list[tuple[str, Original, dict[str, object]]]) -> str:
    """Each comes with its key and our own fields."""
    items = []
    for key, original, ours in entries:
        item, own = item_of(original), {_MARKER if name == "key" else name: value for name, value in ours.items()}
        theirs = item.get("custom")
        items.append({"id": key, **item, "custom": (theirs if isinstance(theirs, dict) else {}) | own})
    return json.dumps(items, ensure_ascii=False, indent=2) + "\n"


def parse(text: str) -> Parsed:
    with naming("The file"):
        try:
            found = json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            raise BadEntry(f"it is not valid JSON: {error}", "Correct it, or export it again as CSL JSON.") from None
    return parse_items(found)


def parse_items(found: object, from_yaml: bool = False) -> Parsed:
    if isinstance(found, dict):
        # Zotero's and Crossref's web APIs wrap the list, and a DOI resolver gives one item alone.
        found = found["message"] if isinstance(found.get("message"), dict) else found
        found = found.get("items", found.get("references", [found]))
    hint, parsed = "Export it again as CSL JSON.", Parsed([], [])
    if not isinstance(found, list):
        with naming("The file"):
            raise BadEntry("it is not a list of CSL items", hint)
    for number, item in enumerate(found, 1):
        where = entry_name(number, item.get("id") if isinstance(item, dict) else None)
        if not isinstance(item, dict) or "itemType" in item or not item.keys() & {"id", "type", "title"}:
            parsed.broken.append(Broken(where, None, "it is not a CSL item", hint))
        else:
            parsed.entries.append(Raw(where, None, _citekey(item), original_of(_as_json(item) if from_yaml else item)))
    return parsed


def _as_json(item: Item) -> Item:
    """CSL YAML may give a date as a list of one or two `{year, month, day}`, which CSL JSON does not allow."""
    changed = {}
    for name, value in item.items():
        ends = value if isinstance(value, list) else [value]
        if ends and all(isinstance(end, dict) and "year" in end for end in ends):
            parts = [[_whole(end[part]) for part in _PARTS if part in end] for end in ends]
            for end, numbers in zip(ends, parts, strict=True):
                if end.get("season") in ("1", "2", "3", "4") and len(numbers) == 1:
                    numbers.append(_SEASONS[int(end["season"]) - 1])
            rest = {key: each for key, each in ends[0].items() if key not in (*_PARTS, "season")}
            changed[name] = {"date-parts": parts, **rest}
        elif (name in ("issued", "accessed") or name.endswith("-date")) and len(ends) == 1:
            changed[name] = ends[0]
    return item | changed


def _citekey(item: Item) -> str | None:
    """Pandoc goes by the ID. Zotero's own is an address, and the key is then beside it."""
    keys = [one_line(str(key)) for key in map(item.get, ("id", "citation-key")) if isinstance(key, str | int)]
    return next((key for key in keys if key and "://" not in key), next(iter(keys), None)) or None


def original_of(item: Item) -> Original:
    pairs = ((str(name), _JSON.encode(value)) for name, value in item.items() if name not in ("id", "type"))
    kind = one_line(str(item.get("type") or ""))
    return Original("csl", kind, tuple((encodable(name), encodable(value)) for name, value in pairs))


def item_of(original: Original) -> Item:
    item: Item = {"type": original.type} if original.type else {}
    for name, value in original.fields:
        try:
            item[name] = json.loads(value)
        except (ValueError, RecursionError):  # a ledger may be anyone's
            item[name] = value
    return item


def plain(fields: SourceFields) -> Original:
    """The item for a record, whatever library it came from."""
    return original_of(_item(fields))


def own_fields(original: Original) -> tuple[Original, dict[str, object]]:
    """An item without Cite2Site's own fields, and those."""
    if not any(name == "custom" and _MARKER in value for name, value in original.fields):
        return original, {}
    item = item_of(original)
    if not isinstance(custom := item.pop("custom"), dict) or _MARKER not in custom:
        return original, {}
    ours = {name: custom.pop(name) for name in SourceFields.__struct_fields__ if name in custom}
    ours["key"] = custom.pop(_MARKER)
    return original_of(item | ({"custom": custom} if custom else {})), ours


def fields_of(original: Original, parent: Original | None, warn: Warn) -> SourceFields:
    item = item_of(original)

    def text(*names: str) -> str | None:
        return next(filter(None, (untagged(text_of(item, name, warn)) for name in names)), None)

    issued, url = _date(item, "issued", warn), text_of(item, "URL", warn) or None
    people = (people_of(item, role, warn) for role in ("author", "editor", "director"))
    return SourceFields(
        type=_OURS.get(original.type.lower(), "webpage" if url else "report"),
        title=text("title"),
        authors=next(filter(None, people), ()),
        year=issued.year,
        date=issued.date,
        container=text("container-title", "event-title"),
        pages=text_of(item, "page", warn) or None,
        publisher=text("publisher"),
        url=url,
        doi=text_of(item, "DOI", warn) or None,
        retrieved_on=_date(item, "accessed", warn).full_date,
        summary=text("abstract"),
        tags=tuple(filter(None, map(one_line, re.split("[,;]", text_of(item, "keyword", warn))))),
    )


def title_of(original: Original) -> str | None:
    titles = Original("csl", "", tuple(pair for pair in original.fields if pair[0] == "title"))
    return untagged(text_of(item_of(titles), "title", lambda _: None)) or None


def _item(fields: SourceFields) -> Item:
    issued, accessed = dates.published(fields).parts, dates.recorded(fields.retrieved_on).parts
    item = {
        "type": _TYPES.get(fields.type or "", "document").split()[0],
        "title": fields.title,
        "author": [name_parts(name) for name in fields.authors],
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


def name_parts(name: str) -> Item:
    parts = names.split(name)
    if isinstance(parts, str):
        return {"literal": parts}
    return {part: value for part, value in parts._asdict().items() if value}


def text_of(item: Item, name: str, warn: Warn) -> str:
    value = item.get(name)
    if isinstance(value, list):  # as Crossref gives titles
        value = value[0] if value else None
    if isinstance(value, bool) or not isinstance(value, str | int | float | None):
        warn(f"`{name}` is not text")
        return ""
    return "" if value is None else one_line(str(value))


def people_of(item: Item, role: str, warn: Warn) -> tuple[str, ...]:
    given = item.get(role) or []
    people = given if isinstance(given, list) else [given]
    if people is not given or not all(isinstance(person, dict) for person in people):
        warn(f"`{role}` is not a list of names")
    found = (_name(person if isinstance(person, dict) else {"literal": person}, warn) for person in people)
    return tuple(filter(None, found))


def _name(person: Item, warn: Warn) -> str:
    def part(name: str) -> str:
        return text_of(person, name, warn) if name in person else ""

    if literal := part("literal") or part("name"):
        return names.whole(literal)
    family = names.with_particle(part("non-dropping-particle"), part("family"))
    return names.join(family, f"{part('given')} {part('dropping-particle')}".strip(), part("suffix"))


def _whole(part: Any) -> Any:
    """YAML gives a date's parts as text, and spreadsheets as `2001.0`."""
    return int(float(part)) if re.fullmatch(r"-?[0-9]{1,9}(\.0)?", str(part)) else part


def _date(item: Item, name: str, warn: Warn) -> dates.When:
    value = item.get(name)
    if not isinstance(value, dict):
        return dates.lenient(text_of(item, name, warn), warn)
    ends = value.get("date-parts") or [[]]
    match [list(map(_whole, ends[0]))] if isinstance(ends, list) and isinstance(ends[0], list) else None:
        case [[] | [None | "", *_]]:
            return dates.lenient(text_of(value, "raw", warn) or text_of(value, "literal", warn), warn)
        case [[year, *rest], *_] if all(re.fullmatch(r"\d{0,2}", str(part or "")) for part in rest):
            found = dates.lenient(one_line(str(year)), warn)
            month, day, *_ = [*(int(part or 0) for part in rest), 0, 0]
            try:
                return (
                    found
                    if found.year is None or (month in _SEASONS and not day)
                    else dates.when(found.year, month, day)
                )
            except BadEntry as error:
                warn(str(error))
                return found
    warn(f"`{name}` is not a date")
    return dates.When()
