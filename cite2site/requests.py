"""What callers ask for. `schemas/` is generated from these types."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from msgspec import Struct

BatchMode = Literal["all_or_nothing", "partial"]
ADDRESSES = (
    "lines",
    "symbol",
    "page",
    "slide",
    "chapter",
    "paragraph",
    "footnote",
    "sheet",
    "cell",
    "conversation",
    "message",
)


class SelectionArgs(TypedDict, total=False):
    """The keywords that select a passage: a quote, an address, both, or `start` with `end`."""

    quote: str | None
    occurrence: int | None
    lines: str | None
    symbol: str | None
    page: int | str | None
    slide: int | str | None
    chapter: int | str | None
    paragraph: int | str | None
    footnote: int | str | None
    sheet: str | None
    cell: str | None
    conversation: str | None
    message: int | str | None
    whole: bool
    key_column: str | None
    start: int | None
    end: int | None
    encoding: str | None
    adapter: str | None
    expected_content_hash: str | None


class CiteArgs(SelectionArgs, total=False):
    handle: str | None
    handle_from_first_line: bool
    tags: Sequence[str]
    label: str | None
    note: str | None


class Selection(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    quote: str | None = None
    occurrence: int | None = None
    """Which of several equal quotes, from 1."""
    lines: str | None = None
    """`12-15`, from 1, both ends included. With `quote`, it narrows the search."""
    symbol: str | None = None
    """A definition in source code, such as `Class.method`."""
    page: int | str | None = None
    """A page's number from 1, a range, or a printed label such as `iv`."""
    slide: int | str | None = None
    chapter: int | str | None = None
    paragraph: int | str | None = None
    footnote: int | str | None = None
    sheet: str | None = None
    cell: str | None = None
    """`Sheet!B2` or `B2:C4`; in a notebook, `3` or `3:output`."""
    conversation: str | None = None
    message: int | str | None = None
    whole: bool = False
    key_column: str | None = None
    """The columns that identify a row, by header or letter, with commas between."""
    start: int | None = None
    end: int | None = None
    encoding: str | None = None
    adapter: str | None = None
    expected_content_hash: str | None = None
    """Refuse unless the selected text has this hash."""

    @property
    def addresses(self) -> dict[str, str]:
        """The parts that the adapter resolves, by kind."""
        given = {kind: str(value) for kind in ADDRESSES if (value := getattr(self, kind)) is not None}
        for outer, joint, inner in (("sheet", "!", "cell"), ("conversation", "/", "message")):
            if outer in given and inner in given:
                given[inner] = given.pop(outer) + joint + given[inner]
        return given | {"whole": ""} if self.whole else given

    @property
    def is_given(self) -> bool:
        return bool(self.addresses) or any(part is not None for part in (self.quote, self.start, self.end))


class CiteRequest(Selection, kw_only=True):
    artifact: str
    client_item_id: str | None = None
    """Comes back in a batch's answer. It defaults to the row's number."""
    handle: str | None = None
    handle_from_first_line: bool = False
    tags: Sequence[str] = ()
    label: str | None = None
    note: str | None = None


class BatchRequest(Struct, forbid_unknown_fields=True):
    items: list[CiteRequest]
    mode: BatchMode = "all_or_nothing"


class SourceArgs(TypedDict, total=False):
    """The fields of a source record. In an amendment, an empty value clears its field."""

    type: str | None
    title: str | None
    authors: Sequence[str] | None
    year: int | str | None
    date: str | None
    container: str | None
    pages: str | None
    publisher: str | None
    url: str | None
    doi: str | None
    retrieved_on: str | None
    retrieval_status: str | None
    summary: str | None
    tags: Sequence[str] | None
    peer_reviewed: bool | None
    credibility: str | None
    artifacts: Sequence[str] | None
    replaces: str | None


class LinkRequest(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A claim, named by `footnote`, `claim` or `lines`; and its evidence, named by `citation` or by `quote`."""

    page: str
    """The note."""
    footnote: str | None = None
    claim: str | None = None
    """The note's words."""
    lines: str | None = None
    occurrence: int | None = None
    """Which use of the footnote, or which copy of the words, from 1."""
    citation: str | None = None
    source: str | None = None
    """A source's key, a file or a URL. It defaults to the footnote's URL."""
    quote: str | None = None
    """The source's words, which are cited if they are not yet."""
    judgement: str | None = None
    confidence: float | str | None = None
    judged_by: str | None = None
    client_item_id: str | None = None
