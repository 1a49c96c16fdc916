"""What an adapter promises. `tests/adapter_contract.py` holds each one to it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

Span = tuple[int, int]
Options = Mapping[str, str]


class AdapterError(Exception):
    """The bytes cannot be read, or an address is not in them. The message never quotes the artifact."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint = code, message, hint

    def __str__(self) -> str:
        return self.message


def missing_extra(extra: str, what: str) -> AdapterError:
    hint = f'Install it from a checkout of Cite2Site: pip install ".[{extra}]"'
    return AdapterError("extra_missing", f"{what} needs the {extra!r} extra, which is not installed.", hint)


class Region(NamedTuple):
    """The text that an address names."""

    start: int
    end: int
    unit: Literal["lines", "scope"] | None = None
    """What a passage selected this way must go on filling."""


class Scope(NamedTuple):
    """A part of a document that has an identity of its own, such as a cell or a message.

    A passage inside it is looked for only in a scope with the same key, wherever that now lies.
    """

    start: int
    end: int
    keys: Iterable[str]
    """Ways to name it. The first is recorded, hashed with the passage; any may match later."""


class Document:
    """An artifact's canonical text and the addresses in it. Offsets are code points, end excluded."""

    text: str
    extent: str = "whole"
    """How much of the artifact was read, for the receipt."""
    options: Options = {}
    """What a later reading needs to get the same text, such as a legacy encoding. It is published."""
    warnings: Sequence[str] = ()
    scoped: bool = False
    """Whether `scope` can answer."""
    hyphenated: bool = False
    """Whether a hyphen between letters at a line end may be the typesetter's."""

    def address(self, start: int, end: int) -> str:
        """Name a place as a person would. Addresses are published, so they hold no source text."""
        raise NotImplementedError

    def line(self, offset: int) -> int | None:
        """The line that an editor would open, from 1, where the format has lines."""
        return None

    def code_spans(self, start: int, end: int) -> list[Span]:
        """The parts of a range in which indentation and spacing count."""
        return []

    def scope(self, start: int, end: int) -> Scope | None:
        """The scope that holds the whole of a range."""
        return None

    def region(self, kind: str, value: str) -> Region:
        """Find an address. `kind` is the flag that gave it: lines, page, cell, and so on."""
        raise AdapterError(
            "selector_unsupported", f"This format cannot be selected by --{kind}.", "Select the passage with --quote."
        )


class Adapter(Protocol):
    name: str
    version: str
    """Changes whenever the same bytes could give another text."""
    family: str
    """A file may be renamed to any format of its family and still be followed."""

    def read(self, data: bytes, name: str, options: Options) -> Document:
        """Read an artifact, or raise AdapterError. `name` is its file name, for its suffix."""
        ...
