"""What an adapter promises. `tests/adapter_contract.py` holds each one to it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import BinaryIO, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

Span = tuple[int, int]
Options = Mapping[str, str]
ViewKind = Literal["syntax", "comment"]
Change = Literal["layout", "comments", "annotations", "logic"]
_Placed = TypeVar("_Placed", bound=tuple[int, int] | tuple[int, int, object])
UNKNOWN = "\ufffd"
"""Stands for a glyph whose font does not say which characters it is."""
MOST_TAGS = 10_000_000
"""An empty element takes 30 times its size in memory."""


def touched(spans: Sequence[_Placed], start: int, end: int) -> Sequence[_Placed]:
    """Those of some ordered spans that a range overlaps."""
    return spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]


def clipped(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """The parts of some ordered spans that lie in a range."""
    if found := list(touched(spans, start, end)):
        found[0] = max(found[0][0], start), found[0][1]
        found[-1] = found[-1][0], min(found[-1][1], end)
    return found


def spliced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """A text with other words in place of some ordered spans."""
    pieces, done = [], 0
    for start, end, words in edits:
        pieces += [text[done:start], words]
        done = end
    return "".join([*pieces, text[done:]])


def number_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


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


def unparsable(line: int | None) -> AdapterError:
    message = f"The code cannot be parsed at line {line}, so its syntax cannot be compared."
    return AdapterError("syntax_unparsable", message, "Correct the code, or use --compare text.")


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


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    """A lower one holds the higher ones that follow it."""


class Inactive(NamedTuple):
    """Text that is there and not in force."""

    start: int
    end: int
    kind: Literal["struck", "comment", "hidden"]


class Setting(NamedTuple):
    """What a passage stands in, apart from headings. It is recorded only as a hash."""

    kind: Literal["key", "definition", "comment"]
    """A `key`, such as a key path or a row and column, must stay as it is. So must a `definition`, though another may
    come to enclose it. The definitions around a `comment` only tell it from its copies."""
    names: tuple[str, ...]
    """Outermost first. An empty one stands for an item of a list that has no name."""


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
    continuations: Sequence[Span] = ()
    """Marks that only carry a block on to its next line, as `>` does in Markdown. In order. They are not compared."""
    footnotes: Sequence[Span] = ()
    """The notes at the foot of pages and columns, each with its line end, and note marks, without one. In order.

    A quote may pass over them, and they then belong to it."""
    breaks: Sequence[int] = ()
    """Where pages begin."""
    pictures: Sequence[Span] = ()
    """Stand-ins for content that has no text, in order. Each can be cited only as a whole."""
    extractor: str = ""
    """The version of a library whose upgrade could change the text."""

    @property
    def former(self) -> "Document":
        """The same bytes as format 1 read them, against which its receipts are checked."""
        return self

    def counterpart(self, offset: int) -> tuple[Span, Span] | None:
        """The part of `former` that holds an offset, and the same part here. For parts that have changed order."""
        return None

    def headings(self) -> Sequence[Heading] | None:
        """All of them, in order. None for a format that has no such thing, as code has not."""
        return None

    def setting(self, start: int, end: int) -> Setting | None:
        """The keys, definitions or table cells that a range stands in. None where there are none to know."""
        return None

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        """The struck, commented or hidden spans that overlap a range, in order and not cut to it."""
        return ()

    def footnotes_in(self, start: int, end: int) -> Sequence[Span]:
        """Those of `footnotes` that overlap a range. A PDF examines only the pages that it touches."""
        return touched(self.footnotes, start, end)

    def printed_page(self, offset: int) -> str | None:
        """What a reader would call the page at an offset, where that is known."""
        return None

    def around(self, kind: str, start: int, end: int) -> Span | None:
        """A range widened to all of the pages, paragraphs or the like that it touches. `kind` is as for `region`.

        None where it stands in no such thing, or where citing one does not promise that it is complete.
        """
        return None

    def statement(self, start: int, end: int) -> Span | None:
        """For code and data, a range widened to the statements that it touches. None in prose, which has sentences."""
        return None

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

    def view(self, kind: ViewKind) -> "View":
        """The code as its tokens, or the comments as prose. Raises AdapterError where there is no such reading."""
        raise AdapterError("compare_unsupported", "Only source code has a syntax to compare.", "Use --compare text.")

    def change(self, old: str, start: int, end: int) -> Change | None:
        """How a range of code differs from the words that it had. None where that cannot be told."""
        return None


class View(Document):
    """Another reading of a document, in which less counts. It has a text and offsets of its own."""

    def from_source(self, start: int, end: int) -> Span | None:
        """None for a range that it does not hold, such as a part of a token. AdapterError for unparsable code."""
        raise NotImplementedError

    def to_source(self, start: int, end: int) -> Span:
        raise NotImplementedError

    def near(self, source_offset: int) -> int:
        """An offset of its own, about there."""
        return source_offset

    def nesting(self, offset: int) -> tuple[str, ...]:
        """The kinds of block that hold a place, such as a loop or a branch."""
        return ()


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
