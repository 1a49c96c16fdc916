"""`register`: a source for each work that plain footnotes name."""

from collections.abc import Iterable

from msgspec.structs import asdict, replace

from ..ledger.events import SourceAdded, SourceAmended, SourceRestored
from ..ledger.receipt import is_url
from ..ledger.source import SourceFields
from ..ledger.subjects.sources import EMPTY, Source, faults
from ..notes.catalogue import Catalogue, identities
from ..notes.markdown import named_works
from ..workspace.fetching import fetch_in_groups, refusal
from ..workspace.pages import Page
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import named_notes, naming_notes
from ..workspace.transaction import begin
from .answers import RegisterAnswer
from .records import tidy
from .requests import Register

_UNREAD = ("none", "unreachable")


def register(workspace: Workspace, request: Register) -> RegisterAnswer:
    snapshot = Snapshot(workspace)
    notes = naming_notes(snapshot, named_notes(snapshot, request.notes))
    works = _merged(work for note in notes for work in named_works(note, request.links))
    with begin(workspace) as transaction:
        sources = transaction.state.sources
        catalogue = Catalogue(sources)
        records = [next(iter(catalogue.of(work)), None) for work in works]
        known = {source.key: source for source in records if source}
        restored = [key for key, source in known.items() if catalogue.is_pruned(source)]
        for key in restored:
            transaction.add(SourceRestored(key))
        keys = []
        for work, source in zip(works, records, strict=True):
            keys.append(source.key if source else transaction.fresh_key())
            if not source:
                transaction.add(SourceAdded(keys[-1], _record(work), "registered"))
        transaction.commit()
    answer = RegisterAnswer(
        new=records.count(None),
        known=len(known),
        keys=list(dict.fromkeys(keys)),
        fetched=0,
        unreachable=0,
        warnings=[],
        restored=restored,
    )
    if request.fetch:
        by_url = {work.url: key for work, key in zip(works, keys, strict=True) if work.url}
        unread = [url for url, key in by_url.items() if _unread(sources.by_key[key])]
        fetch_in_groups(workspace, unread, lambda pages: _amend(workspace, pages, by_url, answer))
    return answer


def _merged(named: Iterable[SourceFields]) -> list[SourceFields]:
    """Each work once, as the fullest of its mentions describes it. Two URLs with one DOI stay two."""
    works: dict[str, SourceFields] = {}
    for work in named:
        first = works.setdefault(name := identities(work)[0], work)
        works[name] = max(first, work, key=lambda each: (bool(each.authors), bool(each.year), each.title != each.url))
    covered = {name for work in works.values() for name in identities(work)[1:] if name != work.url}
    return [work for name, work in works.items() if work.url or name not in covered]


def _record(work: SourceFields) -> SourceFields:
    url = work.url and work.url.replace("`", "%60")
    return replace(work, title=tidy(work.title or "") or url, url=url, retrieval_status="none")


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
