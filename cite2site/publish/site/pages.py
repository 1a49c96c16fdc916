"""The site's pages, as Markdown that MkDocs and Zensical both build."""

from collections.abc import Iterator, Sequence

from ...notes.bibliography import plain_name
from ...notes.note import reading
from ...replay.outcome import summarise
from ..publication import CitationFile, Publication
from ..records import ClaimRecord, SourceRecord, name_of, place_of
from . import charts
from .groups import Grouping, Groups, slug
from .linked_data import citation_head, source_head
from .markup import MARKS, confidence, count, diff, href, in_ascii, lines, sentence, shown_state, text

PAGE = 100
_FRONT = 10
_TROUBLE = ("failing", "out_of_date", "contradicted")
_MEANINGS = {
    "resolved": "The cited words are where they should be.",
    "changed": "The cited words are no longer there.",
    "ambiguous": "The words are there, and nothing shows that this is the cited place.",
    "moved": "The file is gone, and another has the words.",
    "missing": "The file is gone.",
    "unavailable": "The file could not be looked at.",
    "unsupported": "The file could not be read.",
    "retracted": "The citation was withdrawn.",
}
_DONE = {"cite": "Cited", "accept": "Accepted again", "relocate": "Relocated", "recheck": "Rechecked"}
_DONE |= {"retract": "Retracted", "restore": "Restored"}
_ROLES = {
    "preferred": "This is the name of",
    "alias": "This is another name of",
    "retired": "This name is retired. It named",
}
# Tabs and indentation matter in cells and code, and a PDF's line ends do not.
_LAID_OUT = ("code", "delimited", "workbook", "notebook")
_CITATIONS = ["| Citation | Status | Place |", "| --- | --- | --- |"]


def badge(state: str) -> str:
    mark = f'<span aria-hidden="true">{MARKS.get(state, "✕")}</span>'
    return f'<span class="badge {state}">{mark} {state.replace("_", " ")}</span>'


def page(title: str, body: Sequence[str], kicker: str = "", head: str = "") -> str:
    """`title` and `head` are inert lines. The front matter is in ASCII, which every YAML parser reads alike."""
    matter = f'title: "{in_ascii(title)}"\nkicker: "{kicker}"\nhead: \'' + head.replace("'", "''")
    return "\n".join([f"---\n{matter}'\n---\n# {title}\n", *body, ""])


class Rows:
    """Each citation stands in half a dozen lists, so its row is made once."""

    def __init__(self, citations: Sequence[CitationFile]) -> None:
        self._halves = {
            record.citation_id: (
                f"| [{text(name_of(record))}](",
                f"citations/{record.citation_id}.md) | {badge(record.status)} | {text(str(place_of(record)))} |",
            )
            for record in (each.citation for each in citations)
        }

    def of(self, members: Sequence[CitationFile], up: str) -> list[str]:
        return [up.join(self._halves[each.citation.citation_id]) for each in members]


def _home(folder: str, key: str) -> str:
    """A handle's page is built to `NAME/` from either file, and a folder for each would slow the export."""
    name = slug(key, folder)
    return f"{name}.md" if folder == "handles" and name.lower() not in ("index", "readme") else f"{name}/index.md"


def _group_link(folder: str, key: str, up: str, label: str | None = None) -> str:
    return f"[{text(label or key)}]({up}{folder}/{_home(folder, key)})"


def _paged(
    folder: str, title: str, kicker: str, header: list[str], rows: list[str], above: Sequence[str] = (), head: str = ""
) -> Iterator[tuple[str, str]]:
    """Later pages lie beside the first, so that all have the same relative links."""
    total = max(1, -(-len(rows) // PAGE))
    names = ["index.md", *(f"_page-{number}.md" for number in range(2, total + 1))]
    for index, name in enumerate(names):
        body = [*above, *header, *rows[index * PAGE : (index + 1) * PAGE]] if rows else [*above] or ["None."]
        if total > 1:
            near = sorted({0, total - 1, *range(max(0, index - 2), min(total, index + 3))})
            links = [f"**{n + 1}**" if n == index else f"[{n + 1}]({names[n]})" for n in near]
            body += ["", f"Page {index + 1} of {total}: {' '.join(links)}", "{: .pager }"]
        yield f"{folder}/{name}", page(title, body, kicker, head)


def all_citations(publication: Publication, rows: Rows) -> Iterator[tuple[str, str]]:
    return _paged("citations", "All citations", "", _CITATIONS, rows.of(publication.citations, "../"))


def group_pages(publication: Publication, grouping: Grouping, groups: Groups, rows: Rows) -> Iterator[tuple[str, str]]:
    folder, listing, claims_of = grouping.folder, [], dict[str | None, list[ClaimRecord]]()
    for claim in publication.claims if folder == "sources" else ():
        claims_of.setdefault(claim.source_key, []).append(claim)
    for key, members in groups.items():
        source = publication.sources[key] if folder == "sources" else None
        title = text(source.title or key if source else key)
        listing.append(f"| [{title}]({_home(folder, key)}) | {_tally(members)} |")
        above, head = [], ""
        if folder == "handles":
            yield from _handle_pages(key, members, rows)
            continue
        if source:
            above, head = _source(publication, source, claims_of.get(key, []), bool(members)), source_head(source)
        elif folder == "statuses":
            above = [_MEANINGS[key], ""]
        home = f"{folder}/{slug(key, folder)}"
        yield from _paged(home, title, grouping.noun, _CITATIONS, rows.of(members, "../../"), above, head)
    yield from _paged(folder, grouping.title, "", [f"| {grouping.noun} | Citations |", "| --- | --- |"], listing)


def _tally(members: Sequence[CitationFile]) -> str:
    summary = summarise(each.citation.status for each in members)
    return " ".join(f"{badge(status)}&nbsp;{number:,}" for status, number in summary.items()) or "None"


def _handle_pages(key: str, members: Sequence[CitationFile], rows: Rows) -> Iterator[tuple[str, str]]:
    """In lower case, and as it was spelled."""
    names = [(name, each.citation) for each in members for name in each.names if name.handle.lower() == key]
    names.sort(key=lambda pair: pair[0].role == "retired")
    up = "../" * (1 + _home("handles", key).count("/"))
    roles = [
        f"{_ROLES[name.role]} [{text(name_of(record))}]({up}citations/{record.citation_id}.md).\n"
        for name, record in names
    ]
    made = page(text(names[0][0].handle), [*roles, *_CITATIONS, *rows.of(members, up)], "Handle")
    for spelling in sorted({key, *(name.handle for name, _ in names)}):
        yield f"handles/{_home('handles', spelling)}", made


def _facts(facts: dict[str, object]) -> list[str]:
    return [f"{name}\n:   {value}\n" for name, value in facts.items() if value]


def _source(publication: Publication, source: SourceRecord, claims: list[ClaimRecord], cited: bool) -> list[str]:
    def other(key: str | None) -> str | None:
        known = publication.sources.get(key or "")
        return _group_link("sources", known.key, "../../", known.title) if known else None

    url = href(source.url)
    plain = {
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
    facts: dict[str, object] = {name: text(str(value)) for name, value in plain.items() if value}
    facts |= {"Link": url and f'<a href="{url}">{text(source.url or "")}</a>'}
    facts |= {"Replaces": other(source.replaces), "Replaced by": other(source.replaced_by)}
    body = ["**This source is withdrawn.**\n"] if source.withdrawn else []
    body += [f"<p>{text(source.summary)}</p>\n"] if source.summary else []
    return [*body, *_facts(facts), *_claims("Claims that stand on it", claims, "../../"), *["## Citations\n"] * cited]


def _claims(title: str, claims: Sequence[ClaimRecord], up: str, most: int = PAGE) -> list[str]:
    rows = []
    for claim in claims[:most]:
        place = text(f"{claim.path}:{claim.line}" if claim.line else claim.path)
        where = f"[{place}]({up}citations/{claim.citation_id}.md)" if claim.citation_id and up != "../" else place
        parts = [f"{badge(shown_state(claim))} {where}", claim.text and f"<q>{text(reading(claim.text))}</q>"]
        facts = [sentence(claim.reason)] if claim.reason and claim.state in _TROUBLE else []
        if claim.judgement:
            facts.append(
                f"Judgement: {claim.judgement}{confidence(claim.confidence)}{' (out of date)' * claim.out_of_date}."
            )
        parts.append(f"<small>{text(' '.join(facts))}</small>" if facts else None)
        rows += ["<br>".join(filter(None, parts)), "{: .claim }", ""]
    return [f"## {title}", "", *rows, *_others(len(claims) - most, up)] if rows else []


def _others(number: int, up: str) -> list[str]:
    return ["", f"[citations.json]({up}citations.json) has {number:,} more.", ""] if number > 0 else []


def _passage(each: CitationFile) -> list[str]:
    """The cited words, and what became of them."""
    words, changed_to = each.citation.text, each.citation.changed_to
    if not words:
        return []
    shape = "laid" if each.history and each.history[0].adapter in _LAID_OUT else "flow"
    body = [f'<blockquote class="{shape}">{lines(words)}</blockquote>', ""]
    if changed_to:
        body += ["## What it reads now", "", f'<blockquote class="{shape}">{diff(words, changed_to)}</blockquote>', ""]
    return body


def citation_page(publication: Publication, each: CitationFile) -> str:
    record, place = each.citation, place_of(each.citation)
    why = text(sentence(record.reason.rstrip("."))) if record.reason else _MEANINGS[record.status]
    body = [f"{badge(record.status)} {why}", ""]
    if record.label:
        body += [f'<p class="lead">{text(record.label)}</p>', ""]
    body += _passage(each)
    if link := href(record.link):
        body += [f'<p><a class="button" href="{link}">Open the place</a></p>', ""]
    names = (
        f"{_group_link('handles', n.handle.lower(), '../', n.handle)}{f' ({n.role})' * (n.role != 'preferred')}"
        for n in each.names
    )
    body += _facts(
        {
            "Place": f"{_group_link('artifacts', record.artifact, '../', place.artifact)}, {text(place.address)}",
            "Source": each.sources
            and ", ".join(_group_link("sources", k, "../", publication.sources[k].title) for k in each.sources),
            "As of": record.checked_at and text(record.checked_at[:10]),
            "Names": each.names and ", ".join(names),
            "Tags": record.tags and ", ".join(_group_link("tags", tag, "../") for tag in record.tags),
            "Flags": record.flags and text(", ".join(record.flags).replace("_", " ")),
            "Batch": record.batch_id and _group_link("batches", record.batch_id, "../"),
            "Hash": record.content_hash and f"<code>{text(record.content_hash)}</code> of {record.length:,} characters",
            "ID": f"`{record.citation_id}`, also as [JSON](../data/citations/{record.citation_id}.json)",
        }
    )
    body += _claims("Claims that stand on it", each.claims, "../")
    if record.notes:
        body += ["## Notes", "", *(f"- {text(note.time[:10])}: {text(note.text)}" for note in record.notes), ""]
    body += ["## Receipts", "", "| Date | What | By |", "| --- | --- | --- |"]
    for step in each.history:
        what = f" at {text(str(step.place))}" if step.place else f": {step.result}" if step.result else ""
        who = text(step.actor.id or step.actor.kind) if step.actor else ""
        body.append(f"| {text(step.time[:10])} | {_DONE[step.action]}{what} | {who} |")
    return page(text(name_of(record)), body, "Citation", citation_head(each, publication.sources))


def _counts(numbers: dict[str, int]) -> list[str]:
    return [count(number, noun) for noun, number in numbers.items() if number]


def front_page(publication: Publication, head: str) -> str:
    citations = publication.citations
    summary = summarise(each.citation.status for each in citations)
    failing = [each for each in citations if each.citation.status not in ("resolved", "retracted")]
    troubled = [claim for claim in publication.claims if shown_state(claim) in _TROUBLE]
    doubted = [fact for fact in publication.facts if fact.state in _TROUBLE]
    numbers = {"citation": len(failing), "claim": len(troubled), "fact": len(doubted)}
    failures = _counts(numbers)
    verdict = f"{' and '.join(failures).replace(' and', ',', len(failures) == 3)} need"
    verdict += f"{'s' * (sum(numbers.values()) == 1)} attention."
    verdict = verdict if failures else "Nothing needs attention." if citations else "Nothing is cited yet."
    artifacts = count(len({each.citation.artifact for each in citations}), "artifact")
    written = {"source": len(publication.sources), "claim": len(publication.claims)}
    sizes = "; ".join([f"{count(len(citations), 'citation')} of {artifacts}", *_counts(written)]) + "."
    body = [f'<p class="verdict {"bad" if failures else "good"}"><strong>{verdict}</strong> {sizes}</p>', ""]
    if citations:
        legend = " ".join(
            f"[{badge(status)} {number:,}](statuses/{status}/index.md)" for status, number in summary.items()
        )
        body += [charts.status_bar(summary), "", legend, "{: .legend }", ""]
    if first := failing[:_FRONT]:
        body += ["## Citations that need attention", "", *_CITATIONS, *Rows(first).of(first, ""), ""]
        if (more := len(failing) - _FRONT) > 0:
            body += [f"The other {more:,} are listed [by status](statuses/index.md).", ""]
    body += _claims("Claims that need attention", troubled, "", _FRONT)
    if publication.facts:
        body += ["## Facts", "", "| Fact | Value | As of | Evidence |", "| --- | --- | --- | --- |"]
        for fact in sorted(publication.facts, key=lambda fact: fact.state not in _TROUBLE)[:PAGE]:
            name = f"[{text(fact.name)}](citations/{fact.citation_id}.md)"
            value = text(f"{fact.value} {fact.unit or ''}")
            body.append(f"| {name} | {value} | {text(fact.as_of)} | {badge(fact.state)} |")
        body += _others(len(publication.facts) - PAGE, "")
    if citations:
        body += ["", "## Activity", "", charts.activity(step.time for each in citations for step in each.history), ""]
    heads = "".join(f" --expect-head {each}" for each in publication.heads)
    body += [
        "## Check it yourself",
        "",
        f"This site was made from the ledger head{'s' * (len(publication.heads) != 1)} below. Its privacy mode is "
        f"`{publication.privacy}`, where no rule says otherwise. In a clone of the project, run:",
        "",
        f"    c2s check{heads}",
        "",
        "The same data is there for programs, as [JSON](citations.json), [CSV](data/citations.csv), "
        "[Web Annotations](data/annotations.jsonld) and [PROV-O](data/provenance.jsonld). "
        "[llms.txt](llms.txt) describes it.",
    ]
    return page("Overview", body, head=head)


def search_page() -> str:
    fallback = "<noscript><p>Search needs JavaScript. The lists in the menu do not.</p></noscript>"
    return page("Search", ['<p id="found" role="status"></p>', "", '<ul id="results"></ul>', "", fallback])
