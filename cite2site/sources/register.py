"""`register`: a source for each URL in plain footnotes."""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict, replace

from ..answers import RegisterAnswer
from ..ledger.events import SourceAdded, SourceAmended
from ..ledger.receipt import is_url
from ..ledger.source import SourceFields
from ..notes.parse import link_in
from ..replay.sources import EMPTY, Source, faults
from ..workspace.pages import Page
from ..workspace.fetching import fetch_all, refusal
from ..workspace.snapshot import Session
from .records import fresh_key, tidy
from ..workspace.survey import named_notes, read_note

_PAGES_A_SEGMENT = 20
_UNREAD = ("none", "unreachable")


def register(open_session: Callable[[], Session], paths: Sequence[str], fetch: bool) -> RegisterAnswer:
    session = open_session()
    titles: dict[str, str] = {}
    for name in named_notes(session, paths):
        note = read_note(session, name)
        for link in filter(None, map(link_in, note.definitions.values() if note else ())):
            if titles.get(link.url, link.url) == link.url:
                titles[link.url] = tidy(link.title) or link.url
    with session.writing():
        sources = session.state.sources
        keys = {url: found[0].key for url in titles if (found := sources.of(url))}
        known = len(keys)
        for url in [url for url in titles if url not in keys]:
            fields = SourceFields(
                type="webpage", title=titles[url], url=url.replace("`", "%60"), retrieval_status="none"
            )
            session.add(SourceAdded(keys.setdefault(url, fresh_key(session)), fields, "registered"))
    answer = RegisterAnswer(
        new=len(keys) - known, known=known, keys=list(keys.values()), fetched=0, unreachable=0, warnings=[]
    )
    if fetch:
        _fetch(open_session, {url: key for url, key in keys.items() if _unread(sources.by_key[key])}, answer)
    return answer


def _unread(source: Source) -> bool:
    return source.fields.retrieval_status in _UNREAD and not source.withdrawn and is_url(source.fields.url or "")


def _fetch(open_session: Callable[[], Session], keys: dict[str, str], answer: RegisterAnswer) -> None:
    """Each page leaves its mark on its record, so a run that stops takes up the rest."""
    found: dict[str, SourceFields] = {}
    try:
        for url, page in fetch_all(open_session(), list(keys)):
            found[keys[url]] = _described(page)
            if page.fetch.error:
                answer.unreachable += 1
                answer.warnings.append(refusal(url, page.fetch).message)
            else:
                answer.fetched += 1
            if len(found) == _PAGES_A_SEGMENT:
                full, found = found, {}
                _amend(open_session(), full)
    finally:
        _amend(open_session(), found)


def _described(page: Page) -> SourceFields:
    from .exchange.metadata import of_page

    fetch = page.fetch
    if fetch.error:
        return SourceFields(retrieval_status="unreachable", retrieved_on=fetch.time[:10])
    # A program has seen its title. No one has read it.
    fields = of_page(page.data, fetch.media_type, fetch.charset)
    return replace(fields, retrieval_status="metadata", retrieved_on=fetch.time[:10])


def _amend(session: Session, found: dict[str, SourceFields]) -> None:
    with session.writing():
        for key, fields in found.items():
            source = session.state.sources.by_key[key]
            # A footnote's title is only a label. What a person has typed stays.
            open_fields = {"retrieval_status", "retrieved_on", *["title"] * (source.origin == "registered")}
            changes: dict[str, object] = {}
            for name, value in asdict(fields).items():
                old, empty = getattr(source.fields, name), getattr(EMPTY, name)
                fits = not any(faults(replace(source.fields, **changes, **{name: value})))
                if value not in (empty, old) and (old == empty or name in open_fields) and fits:
                    changes[name] = value
            if changes and _unread(source):
                session.add(SourceAmended(key, replace(EMPTY, **changes)))
