"""Source records in other programs' formats. Bytes in, bytes out: nothing here touches the ledger."""

from collections.abc import Callable
from typing import NamedTuple

from ...ledger.source import Original, SourceFields

Pairs = tuple[tuple[str, str], ...]
Warn = Callable[[str], object]
"""Is told of each odd value."""


class Raw(NamedTuple):
    """An entry as it was parsed. Its values cost more to read, and a manuscript needs few of them."""

    where: str
    """What a message calls it, such as `Entry 3 (smith2020)`."""
    line: int | None
    citekey: str | None
    original: Original
    parent: Original | None = None
    """The entry that its `crossref` names."""
    warnings: tuple[str, ...] = ()


class Broken(NamedTuple):
    """A part of a library that could not be read."""

    where: str
    line: int | None
    cause: str
    hint: str

    @property
    def message(self) -> str:
        return f"{self.where}: {self.cause}."


class Parsed(NamedTuple):
    entries: list[Raw]
    broken: list[Broken]
    folders: tuple[str, ...] = ()
    """Where the library says that its files lie."""


class Entry(NamedTuple):
    """One record as it was read, before it is validated."""

    where: str
    fields: SourceFields
    key: str | None = None
    """Its key, where Cite2Site wrote it."""
    warnings: tuple[str, ...] = ()
