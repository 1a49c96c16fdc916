"""What `search` returns."""

from collections.abc import Sequence

from msgspec import Struct

from ..ledger.receipt import Place
from ..operation import Answer
from ..replay.outcome import Status
from .requests import Kind as _Kind


class HitCitation(Struct):
    citation_id: str
    preferred_handle: str | None
    status: Status


class SearchHit(Struct):
    kind: _Kind
    text: str
    place: Place | None
    """None for a source. For a citation whose words are gone, where they were accepted."""
    citations: Sequence[HitCitation] = ()
    """The citation itself, those that overlap a passage, or the one that a claim stands on."""
    id: str | None = None
    """A citation's or claim's ID, or a source's key."""
    content_hash: str | None = None
    """Of a passage, for `expected_content_hash`."""
    cite: str | None = None
    """The command that cites a passage, or the pointer to write for a citation or a source."""


class SearchAnswer(Answer, kw_only=True):
    hits: list[SearchHit]
    more: bool
    """Whether the limit left any out."""
    warnings: list[str]
    """The files that could not be searched."""
