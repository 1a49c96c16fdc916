"""What the search is asked, and what it answers."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from cite2site_adapters import Span

from ..ledger.receipt import Fingerprint
from .conditions import Fault

Reason = Literal["absent", "replaced", "twins", "short", "cut_short", "scope", "keys", "syntax", "nesting"] | Fault


class Anchor(NamedTuple):
    mark: Fingerprint
    start: int
    end: int
    size: int = 0
    """Of the document as it was, if that is known."""
    symbol: str | None = None
    """For a receipt of format 1, which records no setting."""


class Verdict(Struct, gc=False):
    """Spans are source offsets."""

    span: Span | None = None
    """Set only when the citation passes."""
    reason: Reason | None = None
    """Set only when it does not."""
    sides: int = 0
    """How many of the two sides are as they were."""
    inner_sides: int = 0
    """How many of those are text, and not the edge of the file."""
    places: Sequence[Span] = ()
    """Where a person should look, best first."""
    words: str | None = None
    """The passage as it stands in the stream, if it was found at all."""
    text: str | None = None
    """The words that passed, where they are not all that the span holds, as in a block of cells."""
    rest_changed: bool = False
    obstacle: str | None = None
    """Why its syntax could not be compared."""
