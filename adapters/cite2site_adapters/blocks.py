"""A document made of blocks, such as paragraphs, slides or messages, each with its own address."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .protocol import AdapterError, Document, Options, Region, Scope, Span, clipped

_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff\ud800-\udfff]")
_NUMBERS = re.compile(r"(\d{1,9})\s*[-–]\s*(\d{1,9})")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")


def clean(text: str) -> str:
    """Text with LF line ends, and without what no file or terminal should be given."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _UNPRINTABLE.sub("", text)


def scripted(text: str, raised: bool) -> str:
    """A raised or lowered figure in Unicode, so that 10² does not read as 102. Other text stays as it is."""
    return text.translate(_RAISED if raised else _LOWERED) if re.fullmatch(r"\s*[-+−\d]+\s*", text) else text


class Block(NamedTuple):
    text: str
    address: str
    """It is published, so it holds no source text."""
    names: Mapping[str, str] = {}
    """How it is selected, such as `{"slide": "4"}`. Blocks that share a name are selected together."""
    code: bool = False
    scope: str | None = None
    """Its identity, where a passage must stay in this very block."""


class BlockDocument(Document):
    """Blocks without text are left out."""

    typeset = True
    gap = "\n\n"
    """What stands between two blocks."""

    def __init__(self, blocks: Iterable[Block], selectors: Iterable[str] = ()) -> None:
        """`selectors` are the kinds of name that the format has, whether or not this file uses them."""
        self.blocks: list[Block] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._named: dict[str, dict[str, Span]] = {kind: {} for kind in selectors}
        texts, at = [], 0
        for block in blocks:
            text = clean(block.text).rstrip()
            if not (text := text.lstrip("\n") if block.code else text.lstrip()):
                continue
            for kind, value in block.names.items():
                spans = self._named.setdefault(kind, {})
                spans[value] = (spans[value][0] if value in spans else at, at + len(text))
            texts.append(text)
            self.blocks.append(block._replace(text=""))
            self.starts.append(at)
            self.ends.append(at + len(text))
            at += len(text) + len(self.gap)
        self.text = self.gap.join(texts)
        self.scoped = any(block.scope is not None for block in self.blocks)

    def touched(self, start: int, end: int) -> range:
        """The indexes of the blocks in a range. An empty range has the block at or before it."""
        first, last = bisect_right(self.ends, start), bisect_left(self.starts, end)
        if first < last or not self.blocks:
            return range(first, last)
        at = max(0, bisect_right(self.starts, start) - 1)
        return range(at, at + 1)

    def address(self, start: int, end: int) -> str:
        if not (touched := self.touched(start, end)):
            return "empty document"
        first, last = self.blocks[touched[0]].address, self.blocks[touched[-1]].address
        return first if first == last else f"{first} to {last}"

    def parts(self, start: int, end: int) -> Iterable[Span]:
        return [(self.starts[index], self.ends[index]) for index in self.touched(start, end)]

    def around(self, kind: str, start: int, end: int) -> Span | None:
        if kind not in self._named or not (touched := self.touched(start, end)):
            return None
        return min(start, self._unit(kind, touched[0])[0]), max(end, self._unit(kind, touched[-1])[1])

    def _unit(self, kind: str, index: int) -> Span:
        """A block without such a name, as a paragraph that is now in a table, is a unit by itself."""
        name = self.blocks[index].names.get(kind)
        return (self.starts[index], self.ends[index]) if name is None else self._named[kind][name]

    def code_spans(self, start: int, end: int) -> list[Span]:
        spans = [(self.starts[i], self.ends[i]) for i in self.touched(start, end) if self.blocks[i].code]
        return clipped(spans, start, end)

    def scope(self, start: int, end: int) -> Scope | None:
        touched = self.touched(start, end) if self.scoped else ()
        return self._scope(touched[0]) if len(touched) == 1 else None

    def scopes(self) -> Iterable[Scope]:
        return filter(None, map(self._scope, range(len(self.blocks))))

    def _scope(self, index: int) -> Scope | None:
        name = self.blocks[index].scope
        return None if name is None else Scope(self.starts[index], self.ends[index], name)

    def region(self, kind: str, value: str) -> Region:
        if kind not in self._named:
            return super().region(kind, value)
        spans, value = self._named[kind], value.strip()
        if value in spans:
            return Region(*spans[value], "scope" if self.scope(*spans[value]) else None)
        if numbers := _NUMBERS.fullmatch(value):
            low, high = map(int, numbers.groups())
            known = {int(name): span for name, span in spans.items() if name.isdecimal()}
            found = [span for number, span in known.items() if low <= number <= high]
            if found and high <= max(known):
                return Region(min(found)[0], max(found)[1])
        raise AdapterError("range_invalid", f"There is no {kind} {value} with text.", "`c2s read` lists the addresses.")


@dataclass
class FormatAdapter:
    """An adapter that is one function."""

    name: str
    family: str
    parse: Callable[[bytes, Options], Document]
    version: str = "1"
    former_version: str | None = None
    """The version whose reading its documents give as `former`."""

    def read(self, data: bytes, name: str, options: Options) -> Document:
        return self.parse(data, options)
