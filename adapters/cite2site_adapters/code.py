"""Source code, configuration and any text of unknown type: spacing counts."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from .protocol import AdapterError, Region, Span
from .text import TextAdapter, TextDocument

if TYPE_CHECKING:
    from .symbols import Definition


class CodeDocument(TextDocument):
    def code_spans(self, start: int, end: int) -> list[Span]:
        return [(start, end)]

    @cached_property
    def _source(self) -> bytes:
        return self.text.encode()

    @cached_property
    def _definitions(self) -> "dict[str, list[Definition]]":
        from .symbols import definitions

        by_name: dict[str, list[Definition]] = {}
        for found in definitions(self._source, self.name):
            by_name.setdefault(found.path[-1], []).append(found)
        return by_name

    def region(self, kind: str, value: str) -> Region:
        if kind != "symbol":
            return super().region(kind, value)
        path = tuple(re.split(r"\.|::", value.strip().removesuffix("()")))
        found = [each for each in self._definitions.get(path[-1], ()) if each.path[-len(path) :] == path]
        found = [each for each in found if each.path == path] or found
        regions = [self._region(each) for each in [each for each in found if each.has_body] or found]
        if not regions:
            raise AdapterError("symbol_not_found", f"The file does not define {value!r}.", "Write it as Class.method.")
        if len(regions) > 1:
            places = ", ".join(self.address(region.start, region.end) for region in regions[:10])
            message = f"{value!r} names {len(regions)} definitions: {places}."
            raise AdapterError("symbol_ambiguous", message, "Add its class's name, or select it with --lines.")
        return regions[0]

    def _region(self, found: "Definition") -> Region:
        start, end = found.start, found.end
        if len(self._source) != len(self.text):
            start, end = (len(self._source[:at].decode()) for at in (start, end))
        return Region(start, end, "lines")


ADAPTER = TextAdapter("code", CodeDocument)
