"""Prose in a text file, with the headings, comments and tables of its markup."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ..protocol import Heading, Inactive, Setting, touched
from .lines import LineDocument, TextAdapter
from .markup import LATEX, Markup, find_headings, find_inactive, markup_of

if TYPE_CHECKING:
    from .tables import TextTable


class TextDocument(LineDocument):
    @cached_property
    def _markup(self) -> Markup:
        return markup_of(self.name)

    @property
    def _prose(self) -> str:
        """The text, with blanks for any part in which markup means nothing."""
        return self.text

    @cached_property
    def _inactive(self) -> list[Inactive]:
        return list(find_inactive(self._markup, self._prose))

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return touched(self._inactive, start, end)

    def headings(self) -> list[Heading]:
        """A heading inside a longer comment does not count."""
        return [
            heading
            for heading in find_headings(self._markup, self._prose)
            if all(each.start >= heading.start for each in self.inactive(heading.start, heading.start + 1))
        ]

    @cached_property
    def _tables(self) -> "list[tuple[int, int, TextTable]]":
        if ("&" if self._markup is LATEX else "|") not in self._prose:
            return []
        from .tables import latex_tables, pipe_tables

        return list((latex_tables if self._markup is LATEX else pipe_tables)(self._prose))

    def setting(self, start: int, end: int) -> Setting | None:
        cells = (cell for _, _, table in touched(self._tables, start, end) for cell in touched(table.cells, start, end))
        names = tuple(name for _, _, cell_names in cells for name in cell_names)
        return Setting("key", names) if names else None


ADAPTER = TextAdapter("text", TextDocument)
