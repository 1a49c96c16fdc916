"""What callers ask for. `schemas/` is generated from these types."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from msgspec import Struct

BatchMode = Literal["all_or_nothing", "partial"]


class SelectionArgs(TypedDict, total=False):
    """The keywords that select a passage: one of `quote`, `lines`, or `start` with `end`."""

    quote: str | None
    occurrence: int | None
    lines: str | None
    symbol: str | None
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
    start: int | None = None
    end: int | None = None
    encoding: str | None = None
    adapter: str | None = None
    expected_content_hash: str | None = None
    """Refuse unless the selected text has this hash."""

    @property
    def addresses(self) -> dict[str, str]:
        """The parts that the adapter resolves, by kind."""
        return {kind: str(value) for kind in ("lines", "symbol") if (value := getattr(self, kind)) is not None}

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
