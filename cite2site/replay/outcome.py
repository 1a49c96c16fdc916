"""What replay finds for one citation, and what it needs from outside to find it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, Protocol, get_args

from msgspec import Struct

from cite2site_adapters import Document, Span

from ..anchoring import format1
from ..anchoring.conditions import definition
from ..anchoring.verdict import Anchor
from ..errors import C2SError
from ..ledger.receipt import Place, Receipt
from .state import Citation

Status = Literal["resolved", "changed", "ambiguous", "moved", "missing", "unavailable", "unsupported", "retracted"]
STATUSES: tuple[Status, ...] = get_args(Status)


def summarise(statuses: Iterable[Status]) -> dict[Status, int]:
    counts = Counter(statuses)
    return {status: counts[status] for status in STATUSES if counts[status]}


class Unreadable(C2SError):
    """A refusal when citing, and a status in a replay."""

    def __init__(self, status: Status, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.status = status


class Candidate(Struct, frozen=True, gc=False):
    """Words that a person might accept in place of the cited ones."""

    place: Place
    text: str
    document_hash: str


class Outcome(Struct, gc=False):
    """Holds source text: only `publish.disclosure` may turn it into something to show."""

    status: Status
    current: Place | None = None
    text: str | None = None
    """The words at `current`."""
    document_hash: str = ""
    """Of the document that holds `current`."""
    flags: tuple[str, ...] = ()
    reason: str | None = None
    """Why it does not pass, without source text."""
    candidates: Sequence[Candidate] = ()
    elsewhere: Sequence[Place] = ()
    accepted_text: str | None = None
    """The accepted words, where they no longer stand and could be recovered."""
    checked_at: str | None = None
    """When a web page was last fetched."""
    new_home: Place | None = None
    """Where a failing citation's definition now stands intact, having left its file."""


class Neighbours(Protocol):
    """One pass serves many artifacts, each as if it were alone. Ask about a document once it has been given."""

    def __iter__(self) -> Iterator[tuple[str, Document]]: ...

    def covers(self, artifact: str, found: str) -> bool: ...

    def cut_short_for(self, artifact: str) -> bool: ...


class Evidence(Protocol):
    def document(self, artifact: str, receipt: Receipt) -> Document:
        """Read an artifact as the receipt's artifact was read, or raise Unreadable."""
        ...

    def data(self, artifact: str) -> bytes:
        """A file's bytes, or raise Unreadable."""
        ...

    def neighbours(self, receipts: Sequence[Receipt]) -> Neighbours:
        """The files to which these passages, which have one `search_key`, may have gone."""
        ...

    def older_copies(
        self, sightings: Sequence[tuple[Citation, str]], in_any_setting: bool = False
    ) -> Iterable[tuple[str, str]]:
        """Given one artifact's citations, each with another file that has its words: the pairs that are not new."""
        ...

    def search_key(self, receipt: Receipt) -> object:
        """Equal for receipts that have the same neighbours."""
        ...

    def expect(self, receipts: Sequence[Receipt]) -> None:
        """Announce the order in which artifacts will be asked for, so that slow ones can be read ahead."""
        ...

    def reads_alike(self, receipt: Receipt, document: Document) -> bool:
        """Whether the adapter is still the version that wrote the receipt."""
        ...

    def accepted_texts(self, receipts: Sequence[Receipt]) -> list[str | None]:
        """The accepted words of receipts of one artifact, where they are kept. Verified by hash."""
        ...


def anchor_of(citation: Citation) -> Anchor:
    receipt = citation.receipt
    mark, place = receipt.fingerprint, receipt.place
    if mark.format != 1:
        return Anchor(mark, place.start, place.end, receipt.size)
    # Relocating keeps the words, and so what they were all of.
    selected = next((event.receipt for event in reversed(citation.acceptances) if event.action != "relocate"), receipt)
    return Anchor(format1.with_unit(mark, selected), place.start, place.end, receipt.size, receipt.symbol)


def place_in(artifact: str, document: Document, span: Span, symbol: str | None = None) -> Place:
    address = document.address(*span)
    return Place(artifact, *span, f"{symbol}, {address}" if symbol else address, document.line(span[0]))


def symbol_at(document: Document, span: Span, symbol: str | None) -> str | None:
    """The symbol, if it names this span."""
    return symbol if definition(document, symbol) == span else None
