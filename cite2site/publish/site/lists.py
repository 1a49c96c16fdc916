"""The lists of citations, and the pages of the things that they are grouped by."""

from collections.abc import Mapping, Sequence

from ...notes.bibliography import plain_name
from ...replay.outcome import summarise
from ..publication import CitationFile, Publication
from ..records import SourceRecord, name_of
from .batches import Batch
from .claims import Claims
from .groups import Grouping, Groups, slug
from .harm import failing_citations
from .layout import CITATIONS, MEANINGS, Pages, Rows, details, group_link, home, page, paged, tally
from .linked_data import source_head
from .markup import href, text

_ROLES = {
    "preferred": "This is the name of",
    "alias": "This is another name of",
    "retired": "This name is retired. It named",
}


def citation_lists(publication: Publication, rows: Rows) -> Pages:
    yield from paged("citations", "All citations", "", CITATIONS, rows.of(publication.citations, "../"))
    failing = rows.of(failing_citations(publication.citations), "../")
    yield from paged("attention", "Citations that need attention", "", CITATIONS, failing)


def group_pages(publication: Publication, grouping: Grouping, groups: Groups, rows: Rows, claims: Claims) -> Pages:
    folder, listing = grouping.folder, []
    for key, members in groups.items():
        source = publication.sources[key] if folder == "sources" else None
        title = text(source.title or key if source else _spelling(key, members) if folder == "handles" else key)
        listing.append(f"| [{title}]({home(folder, key)}) | {_tally(members)} |")
        above, head = [], ""
        if folder == "handles":
            yield from _handle_pages(key, members, rows)
            continue
        if source:
            above, head = _source(publication, source, claims, bool(members)), source_head(source)
        elif folder == "statuses":
            above = [MEANINGS[key], ""]
        at = f"{folder}/{slug(key, folder)}"
        yield from paged(at, title, grouping.noun, CITATIONS, rows.of(members, "../../"), above, head)
    yield from paged(folder, grouping.title, "", [f"| {grouping.noun} | Citations |", "| --- | --- |"], listing)


def batch_pages(batches: Mapping[str, Batch], groups: Groups, rows: Rows) -> Pages:
    listing = []
    for key, batch in batches.items():
        link = f"[{text(key)}]({home('batches', key)})<br><small>{text(batch.about)}</small>"
        listing.append(f"| {link} | {_tally(groups[key])} |")
        above, members = [f"{text(batch.about)}.\n"], rows.of(groups[key], "../../")
        yield from paged(f"batches/{slug(key, 'batches')}", text(key), "Batch", CITATIONS, members, above)
    yield from paged("batches", "Batches", "", ["| Batch | Citations |", "| --- | --- |"], listing)


def _tally(members: Sequence[CitationFile]) -> str:
    return tally(summarise(each.citation.status for each in members))


def _spelling(key: str, members: Sequence[CitationFile]) -> str:
    names = [name for each in members for name in each.names if name.handle.lower() == key]
    return min(names, key=lambda name: name.role == "retired").handle


def _handle_pages(key: str, members: Sequence[CitationFile], rows: Rows) -> Pages:
    """In lower case, and as it was spelled."""
    names = [(name, each.citation) for each in members for name in each.names if name.handle.lower() == key]
    names.sort(key=lambda pair: pair[0].role == "retired")
    up = "../" * (1 + home("handles", key).count("/"))
    roles = [
        f"{_ROLES[name.role]} [{text(name_of(record))}]({up}citations/{record.citation_id}.md).\n"
        for name, record in names
    ]
    made = page(text(names[0][0].handle), [*roles, *CITATIONS, *rows.of(members, up)], "Handle")
    for spelling in sorted({key, *(name.handle for name, _ in names)}):
        yield f"handles/{home('handles', spelling)}", made


def source_details(source: SourceRecord) -> dict[str, str]:
    """As plain text."""
    found = {
        "Authors": "; ".join(map(plain_name, source.authors)),
        "In": ", ".join(filter(None, [source.container, source.pages])),
        "Publisher": source.publisher,
        "Year": source.date or source.year,
        "Type": (source.type or "") + ", peer-reviewed" * bool(source.peer_reviewed),
        "DOI": source.doi,
        "Credibility": source.credibility,
        "Retrieval": ", ".join(filter(None, [source.retrieval_status, source.retrieved_on])),
        "Key": source.key,
    }
    return {name: str(value) for name, value in found.items() if value}


def _source(publication: Publication, source: SourceRecord, claims: Claims, cited: bool) -> list[str]:
    def other(key: str | None) -> str | None:
        known = publication.sources.get(key or "")
        return group_link("sources", known.key, "../../", known.title) if known else None

    url = href(source.url)
    entries: dict[str, object] = {name: text(value) for name, value in source_details(source).items()}
    entries |= {"Link": url and f'<a href="{url}">{text(source.url or "")}</a>'}
    entries |= {"Replaces": other(source.replaces), "Replaced by": other(source.replaced_by)}
    body = ["**This source is withdrawn.**\n"] if source.withdrawn else []
    body += [f"<p>{text(source.summary)}</p>\n"] if source.summary else []
    body += details(entries)
    if standing := claims.by_source.get(source.key):
        here = f"sources/{home('sources', source.key)}"
        body += claims.section(standing, f"source-{source.key}", source.title or source.key, "../../", here)
    return [*body, *["## Citations\n"] * cited]
