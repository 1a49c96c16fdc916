"""A bibliographic record of an outside work."""

from typing import Literal

from msgspec import Struct

SourceType = Literal["book", "chapter", "article", "report", "webpage", "recording"]
RetrievalStatus = Literal["full", "partial", "metadata", "unreachable", "none"]
Origin = Literal["added", "imported", "registered"]

UNTITLED = "[No title]"
"""The title of a record whose library gave it none."""


class Original(Struct, frozen=True, forbid_unknown_fields=True):
    """A library's entry in the library's own terms, so that an export loses nothing."""

    format: str
    """`bibtex` or `csl`."""
    type: str
    fields: tuple[tuple[str, str], ...]
    """Names and values, in order. A value is BibTeX with its braces, or JSON."""


class SourceFields(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Loosely typed, so that a bad record from elsewhere is a finding and does not lock the ledger."""

    type: str | None = None
    title: str | None = None
    authors: tuple[str, ...] = ()
    """`Family, Given` or `Family, Suffix, Given`. Any other name is kept whole, as is one in {braces}."""
    year: int | None = None
    date: str | None = None
    """Of publication, as `2021-03` or `2021-03-09`, where more than the year is known."""
    container: str | None = None
    pages: str | None = None
    publisher: str | None = None
    url: str | None = None
    doi: str | None = None
    retrieved_on: str | None = None
    retrieval_status: str | None = None
    summary: str | None = None
    tags: tuple[str, ...] = ()
    peer_reviewed: bool | None = None
    credibility: str | None = None
    artifacts: tuple[str, ...] = ()
    """The files that are copies of it."""
    replaces: str | None = None
    citekey: str | None = None
    """What the user's library and manuscripts call it."""
    original: Original | None = None
