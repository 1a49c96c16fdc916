"""A receipt: one reading of an artifact, with fingerprints in place of the words. See `docs/format.md`."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Annotated, Literal

from msgspec import Meta, Struct, json

FORMAT = 2
LEAST_WIDTH = 16
MOST_WIDTH = 4096
"""Copies that are alike for longer than this on a side cannot be told apart by that side."""

Bits16 = Annotated[int, Meta(ge=0, le=0xFFFF)]
Count = Annotated[int, Meta(ge=0, le=1 << 40)]
Compare = Literal["text", "syntax"]
Form = Literal["prose", "code", "mixed"]


class Side(Struct, frozen=True, gc=False, array_like=True, forbid_unknown_fields=True):
    """One side's surroundings. Neither hash can be tested without the passage's own words."""

    width: Annotated[int, Meta(ge=LEAST_WIDTH, le=MOST_WIDTH)]
    probe: Bits16
    hash: str


class Fingerprint(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    form: Form
    digest: str
    length: Annotated[int, Meta(ge=1, le=1 << 40)]
    probes: tuple[Bits16, Bits16]
    left: Side | None = None
    """None where no width told this copy from the others."""
    right: Side | None = None
    edges: tuple[int, int] | None = None
    """None where both ends fell cleanly between tokens."""
    unit: Literal["lines", "scope"] | None = None
    copies: Count = 1
    """Those that could pass, this one included; 0 where there were too many to count."""
    frames: Count = 0
    """How often the same two sides already enclosed other words."""
    scope: tuple[str, ...] = ()
    """Of its scope's name, then of each key."""
    margins: bool = False
    """It begins or ends in a running head or page number, so those count as text."""
    parts: "tuple[Fingerprint, ...]" = ()
    """For a block of cells: each, and all must pass."""
    format: int = 1
    """Format 1 has none of the fields below, so there their absence says nothing."""
    whole: str | None = None
    """The kind of thing that it is all of: file, page, paragraph, symbol and so on."""
    inactive: str | None = None
    """A hash of its parts that were struck, commented out or hidden."""
    setting: str | None = None
    """A hash of the keys, definitions or table cells that it must stay in."""
    home: str | None = None
    """Hashes of the headings above it and of their text's ends, or of the definitions around a comment."""
    peers: Count = 1
    """How many of the copies were in that home."""
    others: Count = 0
    """Copies that could not pass, for their setting, their unit or not being in force."""
    rest: str | None = None
    """A hash of the rest of its sentence or statement."""
    compared: str | None = None
    """The hash to compare, where it is not `digest`, which also has a PDF's hyphens and a block quote's marks."""
    hyphens: tuple[str, ...] = ()
    """In a PDF, a hash of the place of each hyphen between letters within a line."""
    line_hyphens: tuple[str, ...] = ()
    """The same for those at line ends, which may be real or the typesetter's."""
    loose: "Loose | None" = None

    @property
    def compare(self) -> Compare:
        return "syntax" if self.loose and self.loose.view == "syntax" else "text"


class Loose(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """A second fingerprint, of code as its tokens or of a comment as prose, which outlasts a formatter."""

    view: Literal["syntax", "comment"]
    mark: Fingerprint
    nesting: str | None = None
    """A hash of the kinds of block that hold it."""


class Place(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """A range of an artifact's canonical text."""

    artifact: str
    start: Count
    end: Count
    address: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.artifact}:{self.line}" if self.line else f"{self.artifact} ({self.address})"


class Fetch(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """How a web page was got, or why it could not be."""

    url: str
    """After redirects, and without credentials."""
    time: str
    via: Literal["http", "saved"]
    status: int | None = None
    bytes: Count = 0
    media_type: str | None = None
    charset: str | None = None
    snapshot: str | None = None
    """The hash of the bytes, under which `quotes/` keeps them."""
    error: str | None = None


class Receipt(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """One reading of an artifact, dated by its event."""

    place: Place
    adapter: str
    adapter_version: str
    normaliser: int
    extent: str
    request_hash: str
    """Of what was asked for."""
    document_hash: str
    """Of the whole canonical text that was read."""
    content_hash: str
    """Of the passage exactly as it stood."""
    fingerprint: Fingerprint
    options: dict[str, str] | None = None
    symbol: str | None = None
    """The definition that the passage is, as the user named it."""
    fetch: Fetch | None = None
    size: Count = 0
    """The length of the canonical text."""


def request_hash(
    artifact: str,
    addresses: Mapping[str, str],
    quote: str | None = None,
    occurrence: int | None = None,
    offsets: tuple[int | None, int | None] = (None, None),
) -> str:
    return sha256(json.encode([artifact, quote, occurrence, addresses, *offsets])).hexdigest()[:32]


def is_url(artifact: str) -> bool:
    return artifact[:8].lower().startswith(("http://", "https://"))
