"""A highlight, as every kind of file gives it."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from msgspec import json

from cite2site_adapters import Span
from cite2site_adapters.pdf.page import Quad

from ...errors import C2SError


class Highlight(NamedTuple):
    name: str
    """What to call it in an answer."""
    source: str
    """Its document, as the file names it."""
    identity: str = ""
    """The same on every run. It is the `request_hash` of its receipts."""
    spans: Sequence[Span] = ()
    """Where it lies, if it is stored in its document. Otherwise it has a quote."""
    quote: str | None = None
    prefix: str = ""
    suffix: str = ""
    shapes: Mapping[int, Sequence[Quad]] = {}
    """What it covers on each page of a PDF, from 0."""
    comment: str = ""
    tags: Sequence[str] = ()
    problem: C2SError | None = None


class Listing(NamedTuple):
    highlights: list[Highlight]
    skipped: int = 0
    """Annotations that mark no words, such as replies and drawings."""


def identity(*parts: object) -> str:
    return sha256(json.encode(["highlight", *parts])).hexdigest()[:32]


def broken(why: str, hint: str) -> C2SError:
    """The refusal of a whole file."""
    return C2SError("highlights_invalid", why, hint)


def malformed(name: str, why: str) -> Highlight:
    return Highlight(name, "", problem=C2SError("row_invalid", why, "Make the highlight again, or cite it by hand."))
