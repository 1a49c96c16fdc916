"""An export as files: JSON, and Markdown that MkDocs builds. The same records always give the same bytes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

import msgspec
from msgspec import Struct

from ..replay.outcome import STATUSES, Status
from ..replay.policy import Privacy
from .groups import GROUPINGS, group, slug
from .records import CitationRecord

_MARKUP = re.compile(r"[!-+/:-@\[-`{-~]|^[-.]|[\0-\x1f\x7f-\x9f]")


class Export(Struct):
    """`citations.json`."""

    format: int
    privacy: Privacy
    heads: list[str]
    summary: dict[Status, int]
    citations: Sequence[CitationRecord]
    groups: dict[str, dict[str, list[str]]]


def summarise(statuses: Sequence[Status]) -> dict[Status, int]:
    counts = Counter(statuses)
    return {status: counts[status] for status in STATUSES if counts[status]}


def site_files(records: Sequence[CitationRecord], privacy: Privacy, heads: list[str]) -> Iterator[tuple[str, bytes]]:
    groups = {grouping: group(records, grouping) for grouping in GROUPINGS}
    ids = {
        grouping.folder: {key: [record.citation_id for record in members] for key, members in found.items()}
        for grouping, found in groups.items()
    }
    export = Export(1, privacy, heads, summarise([record.status for record in records]), records, ids)
    yield "docs/citations.json", msgspec.json.format(msgspec.json.encode(export), indent=1) + b"\n"
    yield "mkdocs.yml", _config().encode()
    yield "docs/index.md", _front(export).encode()
    for record in records:
        yield f"docs/citations/{record.citation_id}.md", _citation(record).encode()
    for grouping, found in groups.items():
        links = [f"- [{text(key)}]({slug(key, grouping.folder)}/index.md) ({len(found[key])})" for key in found]
        yield f"docs/{grouping.folder}/index.md", _page(grouping.title, *links or ["None."]).encode()
        for key, members in found.items():
            page = _page(text(key), *_table(members, "../../"))
            yield f"docs/{grouping.folder}/{slug(key, grouping.folder)}/index.md", page.encode()


def text(words: str) -> str:
    """Users' words as character references, which neither Markdown, HTML nor a template engine will act on."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};" if match[0].isprintable() else " ", words)


def _config() -> str:
    nav = "".join(f"  - {grouping.title}: {grouping.folder}/index.md\n" for grouping in GROUPINGS)
    # An explicit nav keeps the build linear in the pages; highlighting would load from another host.
    return (
        "site_name: Citations\ntheme:\n  name: mkdocs\n  highlightjs: false\n"
        f"not_in_nav: |\n  *.md\nnav:\n  - Overview: index.md\n{nav}"
    )


def _page(title: str, *lines: str) -> str:
    return "\n".join([f"# {title}", "", *lines, ""])


def _front(export: Export) -> str:
    counts = [f"| [{status}](statuses/{status}/index.md) | {count} |" for status, count in export.summary.items()]
    failing = [record for record in export.citations if record.status not in ("resolved", "retracted")]
    return _page(
        "Citations",
        *(["| Status | Citations |", "| --- | ---: |", *counts] if counts else ["Nothing is cited yet."]),
        *(["", "## Needs attention", "", *_table(failing, "")] if failing else []),
        "",
        f"Exported as `{export.privacy}`. The same data is in [citations.json](citations.json).",
    )


def _table(records: Sequence[CitationRecord], up: str) -> list[str]:
    rows = [
        f"| [{text(record.preferred_handle or record.citation_id)}]({up}citations/{record.citation_id}.md) "
        f"| {record.status} | {text(str(record.current or record.locator))} |"
        for record in records
    ]
    return ["| Citation | Status | Place |", "| --- | --- | --- |", *rows]


def _citation(record: CitationRecord) -> str:
    facts = {
        "ID": record.citation_id,
        "Status": record.status + (f": {record.reason}" if record.reason else ""),
        "Place": record.current or record.locator,
        "Flags": ", ".join(record.flags),
        "Aliases": ", ".join(record.aliases),
        "Tags": ", ".join(record.tags),
        "Label": record.label,
        "Cited": record.created_at,
        "Last accepted": record.accepted_at,
        "Batch": record.batch_id,
        "Content hash": record.content_hash,
        "Length": record.length,
    }
    lines = [f"- **{name}:** {text(str(value))}" for name, value in facts.items() if value]
    if record.link and "://" in record.link:
        lines += ["", f"[Open the place](<{quote(record.link, safe=':/?#=&%@+,')}>)"]
    if record.text:
        lines += [
            "",
            '<pre style="white-space: pre-wrap">' + "&#10;".join(map(text, record.text.split("\n"))) + "</pre>",
        ]
    if record.notes:
        lines += ["", "## Notes", "", *(f"- {text(note.time[:10])}: {text(note.text)}" for note in record.notes)]
    return _page(text(record.preferred_handle or record.citation_id), *lines)
