"""The order and addresses of a word processor's text, the same for DOCX and ODT so that one converts to the other."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Literal, NamedTuple, get_args

from .blocks import Block, BlockDocument, clean

Aside = Literal["text box", "footnote", "endnote", "header", "footer"]


class Cell(NamedTuple):
    row: int
    column: int
    items: "list[Item]"


Item = str | list[Cell]
"""A paragraph or a table."""


def paragraphs(items: Iterable[Item]) -> Iterator[str]:
    """Those that have text, in tables too."""
    for item in items:
        if not isinstance(item, str):
            for cell in item:
                yield from paragraphs(cell.items)
        elif text := clean(item).strip():
            yield text


class Flow:
    """What stands beside the body follows it, so that no note or box splits a sentence."""

    def __init__(self) -> None:
        self._asides: dict[Aside, list[str]] = {kind: [] for kind in get_args(Aside)}
        self._tables = count(1)

    def set_aside(self, kind: Aside, items: Iterable[Item]) -> None:
        text = "\n\n".join(paragraphs(items))
        # An empty note still takes its number on the page.
        if text or kind in ("footnote", "endnote"):
            self._asides[kind].append(text)

    def document(self, body: Iterable[Item]) -> BlockDocument:
        return BlockDocument([*self._body(body), *self._beside()], ["paragraph", "footnote"])

    def _body(self, items: Iterable[Item]) -> Iterator[Block]:
        numbers = count(1)
        for item in items:
            if not isinstance(item, str):
                yield from self._table(item)
            elif clean(item).strip():
                number = next(numbers)
                yield Block(item, f"paragraph {number}", {"paragraph": str(number)})

    def _table(self, cells: list[Cell]) -> Iterator[Block]:
        number = next(self._tables)
        for cell in cells:
            for item in cell.items:
                if isinstance(item, str):
                    yield Block(item, f"table {number}, row {cell.row}, column {cell.column}")
                else:
                    yield from self._table(item)

    def _beside(self) -> Iterator[Block]:
        for kind, texts in self._asides.items():
            # Each section may hold its own copy of one header.
            for number, text in enumerate(dict.fromkeys(texts) if kind in ("header", "footer") else texts, 1):
                yield Block(text, f"{kind} {number}", {kind: str(number)} if kind == "footnote" else {})
