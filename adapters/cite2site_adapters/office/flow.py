"""The order and addresses of a word processor's text, the same for DOCX and ODT so that one converts to the other."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Literal, NamedTuple, get_args

from ..blocks import Block, clean
from ..parts.structure import Paragraph, StructuredDocument, Table, TableCell

Aside = Literal["text box", "footnote", "endnote", "header", "footer"]


class FlowCell(NamedTuple):
    row: int
    column: int
    items: "list[Item]"
    rows: int = 1
    columns: int = 1
    header: bool = False
    """Whether its row repeats at the top of each page."""


Item = Paragraph | list[FlowCell]
"""A paragraph or a table."""


def paragraphs(items: Iterable[Item], place: TableCell | None = None) -> Iterator[Paragraph]:
    """Those that have text, in tables too."""
    for item in items:
        if isinstance(item, list):
            table = Table(place)
            for cell in item:
                inner = table.add(cell.row, cell.column - 1, cell.rows, cell.columns, "column" if cell.header else "")
                yield from paragraphs(cell.items, inner)
        elif clean(item.text).strip():
            yield item._replace(place=place) if place else item


class Flow:
    """What stands beside the body follows it, so that no note or box splits a sentence."""

    def __init__(self) -> None:
        self._asides: dict[Aside, list[list[Paragraph]]] = {kind: [] for kind in get_args(Aside)}
        self._tables = count(1)

    def set_aside(self, kind: Aside, items: Iterable[Item]) -> None:
        # An empty note still takes its number on the page.
        if (found := list(paragraphs(items))) or kind in ("footnote", "endnote"):
            self._asides[kind].append(found)

    def document(self, body: list[Item]) -> StructuredDocument:
        blocks, beside = list(self._body(body)), []
        for kind, asides in self._asides.items():
            margin = kind in ("header", "footer")
            texts = [("\n\n".join(clean(each.text).strip() for each in aside), aside) for aside in asides]
            # Each section may hold its own copy of one header.
            for number, (text, aside) in enumerate(dict(texts).items() if margin else texts, 1):
                blocks.append(Block(text, f"{kind} {number}", {kind: str(number)} if kind == "footnote" else {}))
                # A table in a margin only lays it out.
                beside += [each._replace(level=0, place=None if margin else each.place) for each in aside]
        # They are no part of the body's last section.
        beside[:1] = [each._replace(opens=True) for each in beside[:1]]
        return StructuredDocument(blocks, ["paragraph", "footnote"], [*paragraphs(body), *beside])

    def _body(self, items: Iterable[Item]) -> Iterator[Block]:
        numbers = count(1)
        for item in items:
            if isinstance(item, list):
                yield from self._table(item)
            elif clean(item.text).strip():
                number = next(numbers)
                yield Block(item.text, f"paragraph {number}", {"paragraph": str(number)})

    def _table(self, cells: list[FlowCell]) -> Iterator[Block]:
        number = next(self._tables)
        for cell in cells:
            for item in cell.items:
                if isinstance(item, list):
                    yield from self._table(item)
                else:
                    yield Block(item.text, f"table {number}, row {cell.row}, column {cell.column}")
