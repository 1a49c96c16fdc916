"""What all of the site's pages are made of, as Markdown that MkDocs and Zensical both build."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from ..publication import CitationFile
from ..records import name_of, place_of
from .groups import slug
from .markup import MARKS, in_ascii, text

_State = TypeVar("_State", bound=str)
PAGE = 100
CITATIONS = ["| Citation | Status | Place |", "| --- | --- | --- |"]
MEANINGS = {
    "resolved": "The cited words are where they should be.",
    "changed": "The cited words are no longer there.",
    "ambiguous": "The words are there, and nothing shows that this is the cited place.",
    "moved": "The cited file is gone, and another has the words.",
    "missing": "The cited file is gone.",
    "unavailable": "The cited file could not be looked at.",
    "unsupported": "The cited file could not be read.",
    "retracted": "The citation was withdrawn.",
}
Pages = Iterator[tuple[str, str]]
"""Each page's path and Markdown."""


def badge(state: str) -> str:
    mark = f'<span aria-hidden="true">{MARKS.get(state, "✕")}</span>'
    return f'<span class="badge {state}">{mark} {state.replace("_", " ")}</span>'


def counted(state: str, number: int) -> str:
    """One element, so that no line breaks between the two."""
    return f'<span class="counted">{badge(state)} {number:,}</span>'


def tally(numbers: Mapping[_State, int]) -> str:
    return " ".join(counted(*each) for each in numbers.items()) or "None"


def legend(numbers: Mapping[_State, int], folder: str) -> list[str]:
    """Each count leads to its list. `folder` is empty, or ends in a slash."""
    links = " ".join(f"[{counted(state, number)}]({folder}{state}/index.md)" for state, number in numbers.items())
    return [links, "{: .legend }", ""] if numbers else []


def page(title: str, body: Sequence[str], kicker: str = "", head: str = "") -> str:
    """`title` and `head` are inert lines. The front matter is in ASCII, which every YAML parser reads alike."""
    matter = f'title: "{in_ascii(title)}"\nkicker: "{kicker}"\nhead: \'' + head.replace("'", "''")
    return "\n".join([f"---\n{matter}'\n---\n# {title}\n", *body, ""])


def paged(
    folder: str, title: str, kicker: str, header: list[str], rows: list[str], above: Sequence[str] = (), head: str = ""
) -> Pages:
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


def address_of_row(folder: str, index: int) -> str:
    """The built page that has this row of a paged list."""
    return f"{folder}/_page-{index // PAGE + 1}/" if index >= PAGE else f"{folder}/"


def details(entries: Mapping[str, object]) -> list[str]:
    return [f"{name}\n:   {value}\n" for name, value in entries.items() if value]


def home(folder: str, key: str) -> str:
    """A handle's page is built to `NAME/` from either file, and a folder for each would slow the export."""
    name = slug(key, folder)
    return f"{name}.md" if folder == "handles" and name.lower() not in ("index", "readme") else f"{name}/index.md"


def group_link(folder: str, key: str, up: str, label: str | None = None) -> str:
    return f"[{text(label or key)}]({up}{folder}/{home(folder, key)})"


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
