"""What the extension may ask. Each message is about one web page, and reaches only that page's citations."""

from typing import Annotated

from msgspec import Meta, Struct

from ...answers import Answer
from ...errors import C2SError
from ...ledger.urls import public_url
from ...replay.outcome import Status
from ...repository import Repository
from .capture import Capture

# Together these keep a list under the browser's limit, at four bytes a character.
_LISTED, _CANDIDATES, _CHARACTERS = 20, 3, 2000


class _AboutPage(Struct, tag_field="action", forbid_unknown_fields=True):
    url: str


class List(_AboutPage, tag="list"):
    skip: Annotated[int, Meta(ge=0)] = 0


class Cite(_AboutPage, tag="cite"):
    capture: Capture
    handle: str | None = None


class Recheck(_AboutPage, tag="recheck"):
    capture: Capture


class _AboutCitation(_AboutPage):
    citation_id: str


class Rename(_AboutCitation, tag="rename"):
    handle: str


class Retract(_AboutCitation, tag="retract"):
    pass


class Restore(_AboutCitation, tag="restore"):
    pass


class AcceptCandidate(_AboutCitation, tag="accept-candidate"):
    token: str


class AcceptSelection(_AboutCitation, tag="accept-selection"):
    capture: Capture


Message = List | Cite | Recheck | Rename | Retract | Restore | AcceptCandidate | AcceptSelection


class Offer(Struct):
    text: str
    token: str


class Entry(Struct):
    citation_id: str
    preferred_handle: str | None
    status: Status
    checked_at: str | None
    reason: str | None
    text: str | None
    candidates: list[Offer]


class Listing(Answer, kw_only=True):
    project: str
    citations: list[Entry]
    next_skip: int | None


class Cited(Answer, kw_only=True):
    citation_id: str | None
    existing: bool
    text: str


def answer(repository: Repository, message: Message) -> Answer:
    url = public_url(message.url)  # refuses all but http and https
    if isinstance(message, _AboutCitation) and message.citation_id not in _cited(repository, url):
        raise C2SError("citation_not_found", "This page has no such citation.", "Open the popup again.")
    match message:
        case List(skip=skip):
            keys = _cited(repository, url)
            entries = [_entry(repository, key) for key in keys[skip : skip + _LISTED]]
            more = skip + _LISTED if skip + _LISTED < len(keys) else None
            return Listing(project=repository.project.name, citations=entries, next_skip=more)
        case Cite(capture=capture, handle=handle):
            done = repository.cite_selection(url, snapshot=capture.snapshot, handle=handle, **capture.selection())
            return Cited(citation_id=done.citation_id, existing=done.existing, text=_short(done.text))
        case Recheck(capture=capture):
            repository.recheck(artifact=url, snapshot=capture.snapshot)
        case Rename(citation_id=key, handle=handle):
            repository.set_handle(key, handle, action="rename")
        case Retract(citation_id=key):
            repository.retract(key)
        case Restore(citation_id=key):
            repository.restore(key)
        case AcceptCandidate(citation_id=key, token=token):
            repository.accept_current(key, token=token)
        case AcceptSelection(citation_id=key, capture=capture):
            selection = capture.selection()
            # Accepting reads the page's latest snapshot, which this makes the captured one.
            repository.recheck([key], snapshot=capture.snapshot)
            repository.accept_current(key, **selection)
    return Answer()


def _cited(repository: Repository, url: str) -> list[str]:
    """Newest first."""
    return [record.citation_id for record in reversed(repository.citations(artifact=url).citations)]


def _entry(repository: Repository, key: str) -> Entry:
    shown = repository.show(key)
    record, text = shown.citation, shown.text and _short(shown.text)
    offers = [Offer(_short(each.text), each.token) for each in shown.candidates[:_CANDIDATES]]
    return Entry(key, record.preferred_handle, record.status, record.checked_at, record.reason, text, offers)


def _short(text: str) -> str:
    return text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"
