"""Hypothesis's JSON: the client's export, the API's search result, a list of annotations, or one."""

import json

import msgspec
from msgspec import Struct

from cite2site_adapters.blocks import clean

from .highlight import Highlight, Listing, broken, identity, malformed

_HINT = "Give a PDF, a Word file, zotero.sqlite, or Hypothesis's export in JSON."


class _Selector(Struct):
    type: str | None = None
    exact: str | None = None
    prefix: str | None = None
    suffix: str | None = None


class _Target(Struct):
    source: str | None = None
    selector: list[_Selector] | _Selector | None = None


class _Annotation(Struct):
    target: list[_Target] | _Target | None = None
    uri: str | None = None
    id: str | int | None = None
    text: str | None = None
    tags: list[str] | None = None
    references: list[str] | None = None


def read_export(text: str) -> Listing:
    highlights, skipped = [], 0
    for number, row in enumerate(_rows(text), 1):
        try:
            found = _highlights(msgspec.convert(row, _Annotation), number)
        except (msgspec.ValidationError, UnicodeError) as error:
            found = [malformed(f"annotation {number}", f"It is malformed: {error}.")]
        highlights += found
        skipped += not found
    return Listing(highlights, skipped)


def _rows(text: str) -> list[object]:
    try:
        # Not msgspec: a prefix is cut at 32 UTF-16 units, which can leave half of a surrogate pair.
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith(("{", "[")):
            raise broken(f"Its JSON is not valid: {error}.", "Export it again.") from None
        whole = None
    rows = whole.get("annotations", whole.get("rows", [whole])) if isinstance(whole, dict) else whole
    if isinstance(rows, list) and (not rows or any(isinstance(row, dict) and "target" in row for row in rows)):
        return rows
    raise broken("It is no kind of file that holds highlights.", _HINT)


def _highlights(annotation: _Annotation, number: int) -> list[Highlight]:
    if annotation.references:
        return []  # a reply, which may repeat its parent's target
    key = clean(str(annotation.id or ""))
    name, found = f"annotation {key or number}", []
    for target in annotation.target if isinstance(annotation.target, list) else [annotation.target or _Target()]:
        selectors = target.selector if isinstance(target.selector, list) else [target.selector or _Selector()]
        quoted = next((each for each in selectors if each.type == "TextQuoteSelector"), None)
        source = clean(annotation.uri or target.source or "").strip()
        if quoted is None:
            if any(each.type in ("TextPositionSelector", "RangeSelector") for each in selectors):
                found.append(malformed(name, "It has a position and no TextQuoteSelector, so its words are unknown."))
        elif not source or quoted.exact is None:
            found.append(malformed(name, "Its quote has no `exact`." if source else "It has no `uri`."))
        else:
            quote, prefix, suffix = (clean(each or "") for each in (quoted.exact, quoted.prefix, quoted.suffix))
            found.append(
                Highlight(
                    name,
                    source,
                    identity(key, quote, prefix, suffix),
                    quote=quote,
                    prefix=prefix,
                    suffix=suffix,
                    comment=clean(annotation.text or ""),
                    tags=[clean(tag) for tag in annotation.tags or ()],
                )
            )
    return found
