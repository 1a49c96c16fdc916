"""What an adapter promises. `tests/adapter_contract.py` holds each one to it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO, Literal, NamedTuple, Protocol, runtime_checkable

Span = tuple[int, int]
Options = Mapping[str, str]
MOST_TAGS = 10_000_000
"""An empty element takes 30 times its size in memory."""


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


def damaged(kind: str) -> AdapterError:
    return AdapterError("artifact_damaged", f"It is damaged, or is not {kind}.", "Save or download it again.")


def too_large(message: str) -> AdapterError:
    return AdapterError("artifact_too_large", message, "Split it.")


def limit_tags(count: int) -> None:
    if count > MOST_TAGS:
        raise too_large(f"It has more than {MOST_TAGS:,} tags.")


def encrypted() -> AdapterError:
    return AdapterError("artifact_encrypted", "It is encrypted.", "Cite a copy that is saved without a password.")


class Region(NamedTuple):
    """The text that an address names."""

    start: int
    end: int
    unit: Literal["lines", "scope"] | None = None
    """What a passage selected this way must go on filling."""


class Scope(NamedTuple):
    """A part of a document that has an identity of its own, such as a cell or a message.

    A passage inside it is looked for only in a scope that has all the same keys, wherever that now lies.
    """

    start: int
    end: int
    name: str
    """What it must always be called: a message's ID, a column's header. Recorded only as a hash."""
    keys: Iterable[str] = ()
    """What tells it from others of that name, such as a row's key. Recorded only as hashes."""
    facts: Iterable[str] = ()
    """Everything that an earlier reading might have taken for a key, `keys` included."""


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
    typeset: bool = False
    """Whether the text was extracted from a layout, so that a quote may differ from it in spacing and superscripts."""
    margins: Sequence[Span] = ()
    """Running heads and page numbers, in order. A passage reads across them."""
    breaks: Sequence[int] = ()
    """Where pages begin."""
    pictures: Sequence[Span] = ()
    """Stand-ins for content that has no text, in order. Each can be cited only as a whole."""
    extractor: str = ""
    """The version of a library whose upgrade could change the text."""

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

    def scopes(self) -> Iterable[Scope]:
        """All of them."""
        return ()

    def singles_out(self, scope: Scope, facts: Sequence[str]) -> bool:
        """Whether no other scope of this name has all these facts, whatever its words."""
        return True

    def parts(self, start: int, end: int) -> Iterable[Span]:
        """The lines, paragraphs, pages or cells that a range touches, in reading order."""
        return [(start, end)]

    def pieces(self, start: int, end: int) -> list[Span]:
        """Where a range stands for several scopes, such as a block of cells: each, to be followed by itself."""
        return []

    def gather(self, pieces: Sequence[Span]) -> tuple[Span, str] | None:
        """The range that holds these pieces, and their words. None if something has come to stand among them."""
        return None

    def passage(self, start: int, end: int) -> str:
        """The words that a range stands for."""
        return self.text[start:end]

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


@runtime_checkable
class StreamingAdapter(Protocol):
    """An adapter for files that are too large to hold, which is handed the open file instead."""

    def stream(self, file: BinaryIO, name: str, options: Options) -> Document: ...
