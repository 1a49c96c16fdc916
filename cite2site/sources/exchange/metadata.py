"""What a web page says about itself. A doubtful value is left out, as nobody may look at it again."""

import datetime
import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from cite2site_adapters.decoding import decode_page
from cite2site_adapters.protocol import AdapterError

from ...ledger.source import SourceFields
from . import dates, names
from .plain import one_line, untagged

Tags = defaultdict[str, list[str]]

_MOST_CHARACTERS = 2_000_000
_MOST_TAGS = 20_000  # parsing takes time with the square of their depth
_LONGEST = 500
_LONGEST_NAME = 150
_MOST_AUTHORS = 100
_HTML = re.compile(r"<(?:!doctype\s+html|html|head|title|meta)\b", re.IGNORECASE)
_DOI = re.compile(r"(?:doi:\s*|info:doi/|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
_WORK = re.compile(r"Article|Posting|Report|Book|Chapter|Thesis|Dataset|VideoObject|Episode")
_NOT_A_NAME = re.compile(r"://|^www\.|@|^(?:admin|administrator|unknown|author)$", re.IGNORECASE)
_NOT_A_TITLE = re.compile(
    r"(?:untitled(?: document)?|home|loading|redirecting|just a moment|access denied|(?:404 |page )?not found"
    r"|(?:log|sign) ?in|attention required.*)\W*",
    re.IGNORECASE,
)

# In order of trust. `ld.` is JSON-LD.
_TITLE = ("citation_title", "dc.title", "ld.headline", "ld.name", "og:title", "<title>")
_AUTHORS = ("citation_author", "citation_authors", "dc.creator", "ld.author", "article:author", "author")
_DATE = (
    *("citation_publication_date", "citation_date", "citation_online_date", "citation_year"),
    *("dc.issued", "dc.date.issued", "dc.date", "ld.datePublished", "article:published_time"),
)
_CONTAINER = (
    *("citation_journal_title", "citation_conference_title", "citation_inbook_title", "citation_book_title"),
    *("ld.isPartOf", "og:site_name"),
)
_PUBLISHER = (
    *("citation_publisher", "citation_technical_report_institution", "citation_dissertation_institution"),
    *("dc.publisher", "ld.publisher"),
)
_IDENTIFIER = ("citation_doi", "dc.identifier", "dc.identifier.doi", "prism.doi", "ld.identifier")


def of_page(data: bytes, media_type: str | None, charset: str | None) -> SourceFields:
    tags = _tags(_markup(data, media_type, charset))

    def values(sources: Iterable[str]) -> list[str]:
        return [value for source in sources for value in tags[source]]

    issued = next((found for found in map(dates.recorded, values(_DATE)) if _plausible(found)), dates.When())
    title = next((title for title in values(_TITLE) if not _NOT_A_TITLE.fullmatch(title)), None)
    return SourceFields(
        title=title and _without_site(title, tags["og:site_name"]),
        authors=next(filter(None, (_authors(source, tags[source]) for source in _AUTHORS)), ()),
        year=issued.year,
        date=issued.date,
        container=next(iter(values(_CONTAINER)), None),
        publisher=next(iter(values(_PUBLISHER)), None),
        doi=next((one_line(unquote(found[1])) for found in map(_DOI.fullmatch, values(_IDENTIFIER)) if found), None),
    )


def _markup(data: bytes, media_type: str | None, charset: str | None) -> str:
    kind = (media_type or "").partition(";")[0].strip().lower()
    if kind not in ("", "text/html", "application/xhtml+xml"):
        return ""
    try:
        text = decode_page(data, {}, charset).text[:_MOST_CHARACTERS]
    except AdapterError:
        return ""
    if not kind and not (text.lstrip().startswith("<") and _HTML.search(text[:4096])):
        return ""
    return "<".join(text.split("<", _MOST_TAGS)[:_MOST_TAGS])


def _tags(markup: str) -> Tags:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    pairs = [
        (re.sub(r"^dc(?:terms)?[.:]", "dc.", name.strip().lower()), node.attributes.get("content") or "")
        for node in page.css("meta")
        for name in {node.attributes.get("name"), node.attributes.get("property")}
        if name
    ]
    # A drawing's title is its tooltip.
    drawn = {node.mem_id for node in page.css("svg title")}
    pairs += [("<title>", node.text()) for node in page.css("title") if node.mem_id not in drawn]
    with suppress(RecursionError):
        pairs += _linked_data([node.text() for node in page.css('script[type="application/ld+json" i]')])
    tags: Tags = defaultdict(list)
    for name, content in pairs:
        if 0 < len(value := untagged(content)) <= _LONGEST:
            tags[name].append(value)
    return tags


def _linked_data(scripts: list[str]) -> list[tuple[str, str]]:
    nodes = [node for script in scripts for node in _nodes(script)]
    by_id = {str(node["@id"]): node for node in nodes if "@id" in node}
    works = [node for node in nodes if _WORK.search(str(node.get("@type")))]
    works = works or [node for node in nodes if "WebPage" in str(node.get("@type"))]
    # A page that lists several works is none of them.
    if len({str(work.get("headline") or work.get("name")) for work in works}) != 1:
        return []
    pairs = []
    for field in ("headline", "name", "author", "datePublished", "isPartOf", "publisher", "identifier"):
        for value in _listed(works[0].get(field)):
            node = by_id.get(str(value.get("@id")), {}) | value if isinstance(value, dict) else {"name": value}
            text, kind = node.get("name") or node.get("value") or node.get("@value"), str(node.get("@type"))
            if isinstance(text, str) and not (field == "isPartOf" and "Page" in kind):
                pairs.append((f"ld.{field}", html.unescape(text[: 8 * _LONGEST])))
    return pairs


def _nodes(script: str) -> list[dict[str, Any]]:
    try:
        found = json.loads(script, strict=False)
    except ValueError:
        return []
    tops = [top for top in _listed(found) if isinstance(top, dict)]
    return [node for top in tops for node in _listed(top.get("@graph", top)) if isinstance(node, dict)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plausible(issued: dates.When) -> bool:
    """Sites give the first day of the computer's calendar when they have no date."""
    return 1000 <= (issued.year or 0) <= datetime.date.today().year + 1 and issued.date != "1970-01-01"


def _without_site(title: str, sites: list[str]) -> str:
    return re.sub(rf"(?<=\S) [-|–—·:] {re.escape(sites[0])}$", "", title) if sites else title


def _authors(source: str, values: list[str]) -> tuple[str, ...]:
    parts = (re.sub(r"(?i)^by ", "", part.strip()) for value in values for part in value.split(";"))
    found = [name for name in parts if 0 < len(name) <= _LONGEST_NAME and not _NOT_A_NAME.search(name)]
    if not source.startswith(("citation_", "dc.")):
        # In a byline, a comma more often parts two people than the halves of one name.
        found = [names.whole(name) for name in found]
    return tuple(dict.fromkeys(found))[:_MOST_AUTHORS]
