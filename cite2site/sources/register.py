"""`register`: a source for each URL in plain footnotes."""

from msgspec.structs import asdict, replace

from ..ledger.events import SourceAdded, SourceAmended
from ..ledger.receipt import is_url
from ..ledger.source import SourceFields
from ..ledger.subjects.sources import EMPTY, Source, faults
from ..workspace.fetching import fetch_in_groups, refusal
from ..workspace.pages import Page
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import named_notes, read_note
from ..workspace.transaction import begin
from .answers import RegisterAnswer
from .records import tidy
from .requests import Register

_UNREAD = ("none", "unreachable")


def register(workspace: Workspace, request: Register) -> RegisterAnswer:
    snapshot = Snapshot(workspace)
    titles: dict[str, str] = {}
    for name in named_notes(snapshot, request.notes):
        note = read_note(snapshot, name)
        for link in filter(None, [each.link for each in note.definitions.values()] if note else ()):
            if titles.get(link.url, link.url) == link.url:
                titles[link.url] = tidy(link.title) or link.url
    with begin(workspace) as transaction:
        sources = transaction.state.sources
        keys = {url: found[0].key for url in titles if (found := sources.of(url))}
        known = len(keys)
        for url in [url for url in titles if url not in keys]:
            fields = SourceFields(
                type="webpage", title=titles[url], url=url.replace("`", "%60"), retrieval_status="none"
            )
            transaction.add(SourceAdded(keys.setdefault(url, transaction.fresh_key()), fields, "registered"))
        transaction.commit()
    answer = RegisterAnswer(
        new=len(keys) - known, known=known, keys=list(keys.values()), fetched=0, unreachable=0, warnings=[]
    )
    if request.fetch:
        unread = [url for url, key in keys.items() if _unread(sources.by_key[key])]
        fetch_in_groups(workspace, unread, lambda pages: _amend(workspace, pages, keys, answer))
    return answer


def _unread(source: Source) -> bool:
    return source.fields.retrieval_status in _UNREAD and not source.withdrawn and is_url(source.fields.url or "")


def _described(page: Page) -> SourceFields:
    from .exchange.metadata import of_page

    fetch = page.fetch
    if fetch.error:
        return SourceFields(retrieval_status="unreachable", retrieved_on=fetch.time[:10])
    # A program has seen its title. No one has read it.
    fields = of_page(page.data, fetch.media_type, fetch.charset)
    return replace(fields, retrieval_status="metadata", retrieved_on=fetch.time[:10])


def _amend(workspace: Workspace, pages: dict[str, Page], keys: dict[str, str], answer: RegisterAnswer) -> None:
    """Each page leaves its mark on its record, so a run that stops takes up the rest."""
    failures = [refusal(url, page.fetch).message for url, page in pages.items() if page.fetch.error]
    answer.warnings += failures
    answer.unreachable += len(failures)
    answer.fetched += len(pages) - len(failures)
    found = {keys[url]: _described(page) for url, page in pages.items()}
    with begin(workspace) as transaction:
        for key, fields in found.items():
            source = transaction.state.sources.by_key[key]
            # A footnote's title is only a label. What a person has typed stays.
            open_fields = {"retrieval_status", "retrieved_on", *["title"] * (source.origin == "registered")}
            changes: dict[str, object] = {}
            for name, value in asdict(fields).items():
                old, empty = getattr(source.fields, name), getattr(EMPTY, name)
                fits = not any(faults(replace(source.fields, **changes, **{name: value})))
                if value not in (empty, old) and (old == empty or name in open_fields) and fits:
                    changes[name] = value
            if changes and _unread(source):
                transaction.add(SourceAmended(key, replace(EMPTY, **changes)))
        transaction.commit()
