"""`search`: rank passages, cited words, claims and sources together."""

import shlex
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from math import log1p
from typing import get_args

from msgspec.structs import replace

from ..anchoring.forms import content_hash
from ..errors import C2SError
from ..ledger.receipt import Place
from ..replay.outcome import STATUSES
from ..workspace.artifacts import choose_adapter
from ..workspace.cache import Cache
from ..workspace.snapshot import Snapshot, Workspace
from .answers import HitCitation, SearchAnswer, SearchHit
from .corpus import Corpus, Entry
from .index import Index
from .query import Query
from .requests import Kind, Search
from .standing import standings
from .terms import plain, terms

_KINDS = get_args(Kind)
_CANDIDATES = 200
"""The passages, besides those asked for, that are taken from the index to be ranked with the ledger's texts."""
_RECORDED = 1.1
"""What someone chose to record comes before a passage that is just as like the query."""
_Found = tuple[SearchHit, list[str]]


def search(workspace: Workspace, request: Search) -> SearchAnswer:
    if request.kind not in (None, *_KINDS) or request.status not in (None, *STATUSES) or request.limit < 1:
        hint = f"The kinds are {', '.join(_KINDS)}; the statuses, {', '.join(STATUSES)}; a limit is 1 or more."
        raise C2SError("usage", "The kind, status or limit is not valid.", hint)
    query, snapshot = Query(request.text), Snapshot(workspace)
    within = _filter(snapshot, request)
    corpus = Corpus(snapshot)
    ledger = _Ledger(snapshot, corpus, request, within)
    recorded = [(hit, terms(plain(hit.text, hyphenated=True))) for hit in ledger.hits()]
    size, holders = len(recorded), Counter(term for _, words in recorded for term in query.found_in(words))
    found, problems = [each for each in recorded if query.found_in(each[1])], corpus.problems
    if request.kind in (None, "passage") and request.tag is None and request.status is None:
        try:
            with closing(Index(corpus, Cache(snapshot.folder, "search"))) as index:
                best = index.best(query, filter(within, corpus.entries), _CANDIDATES + request.limit)
                found += [(SearchHit("passage", each.text, each.place), each.terms) for each in best]
                holders.update({term: index.holders(term) for term in query.terms})
                size, problems = size + index.size, problems | index.problems
        except sqlite3.Error as error:
            hint = "It needs SQLite with FTS5, and holds up to 1 GiB. List files to leave out in .c2signore."
            raise C2SError("search_failed", f"The search index cannot be built: {error}.", hint) from None
    weights = {term: log1p((size - holders[term] + 0.5) / (holders[term] + 0.5)) for term in query.terms}

    def rank(each: _Found) -> tuple[float, int, str, int, str]:
        hit, words = each
        score = query.score(words, weights) * (1 if hit.kind == "passage" else _RECORDED)
        place = (hit.place.artifact, hit.place.start) if hit.place else ("", 0)
        return -score, _KINDS.index(hit.kind), *place, hit.id or ""

    hits = _distinct([hit for hit, _ in sorted(found, key=rank)], request.limit + 1)
    return SearchAnswer(
        hits=[_citable(hit, corpus, ledger) if hit.kind == "passage" else hit for hit in hits[: request.limit]],
        more=len(hits) > request.limit,
        warnings=list(dict.fromkeys(why for name, why in sorted(problems.items()) if within(name))),
    )


def _filter(snapshot: Snapshot, request: Search) -> Callable[[str], bool]:
    if request.artifact is None:
        return lambda _: True
    name = snapshot.artifact_of(request.artifact)
    within = snapshot.files.roots.covers(request.artifact, name)
    if not (any(map(within, snapshot.state.by_artifact())) or name.endswith(":.") or snapshot.files.exists(name)):
        raise C2SError("artifact_missing", f"{name} does not exist.", "Check the path.")
    return within


class _Ledger:
    """The citations, claims and sources that pass the filters."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, request: Search, within: Callable[[str], bool]) -> None:
        self._snapshot, self._state, self._corpus = snapshot, snapshot.state, corpus
        self._request, self._within = request, within
        self._standings = standings(snapshot, corpus, self._state.by_artifact())
        self._placed: dict[str, list[tuple[Place, str]]] = defaultdict(list)
        for key, standing in sorted(self._standings.items()):
            if standing.current:
                self._placed[standing.current.artifact].append((standing.current, key))

    def hits(self) -> Iterator[SearchHit]:
        for kind, hits in (("citation", self._citations), ("claim", self._claims), ("source", self._sources)):
            if self._request.kind in (None, kind):
                yield from hits()

    def overlapping(self, place: Place) -> list[HitCitation]:
        return [self._named(key) for each, key in self._placed[place.artifact] if _meet(each, place)]

    def _named(self, key: str) -> HitCitation:
        return HitCitation(key, self._state.citations[key].preferred_handle, self._standings[key].status)

    def _passes(self, key: str) -> bool:
        tag, status = self._request.tag, self._request.status
        return tag in (None, *self._state.citations[key].tags) and status in (None, self._standings[key].status)

    def _citations(self) -> Iterator[SearchHit]:
        for key, citation in self._state.citations.items():
            _, current, text = self._standings[key]
            place = current or citation.receipt.place
            wanted = self._passes(key) and self._within(place.artifact)
            if wanted and (text := text or self._snapshot.files.quotes.get(citation.receipt.content_hash)):
                pointer = None if citation.retracted else f"[cite:{citation.name}]"
                yield SearchHit("citation", text, place, [self._named(key)], key, cite=pointer)

    def _claims(self) -> Iterator[SearchHit]:
        if not self._state.claims:
            return
        from ..notes.claims import as_citations

        found = standings(self._snapshot, self._corpus, as_citations(self._state.claims.values()))
        for key, link in self._state.claims.items():
            _, place, text = found[key]
            cited = link.citation_id in self._standings and self._passes(link.citation_id)
            if cited and place and text and self._within(place.artifact):
                yield SearchHit("claim", text, place, [self._named(link.citation_id)], key)

    def _sources(self) -> Iterator[SearchHit]:
        for key, source in self._state.sources.by_key.items():
            fields = source.fields
            if source.withdrawn or self._request.status or self._request.tag not in (None, *fields.tags):
                continue
            if self._request.artifact is None or any(map(self._within, fields.artifacts)):
                parts = ["; ".join(fields.authors), fields.year, fields.title, fields.container, fields.summary]
                text = ". ".join(str(part).rstrip(".") for part in [*parts, fields.doi] if part)
                yield SearchHit("source", text, None, id=key, cite=f"[src:{key}]")


def _meet(one: Place, other: Place) -> bool:
    return one.artifact == other.artifact and one.start < other.end and other.start < one.end


def _distinct(hits: list[SearchHit], most: int) -> list[SearchHit]:
    """Without the passages that a better hit shows already."""
    kept: list[SearchHit] = []
    for hit in hits:
        if len(kept) == most:
            break
        if not (hit.kind == "passage" and any(_shows(each, hit) for each in kept)):
            kept.append(hit)
    return kept


def _shows(hit: SearchHit, passage: SearchHit) -> bool:
    """A citation that fails has only the place where it was, and other words may stand there now."""
    stands = hit.kind == "claim" or (hit.kind == "citation" and hit.citations[0].status == "resolved")
    return bool(stands and hit.place and passage.place and _meet(hit.place, passage.place))


def _citable(hit: SearchHit, corpus: Corpus, ledger: _Ledger) -> SearchHit:
    assert hit.place
    expected = content_hash(hit.text)
    command = _command(corpus.entries[hit.place.artifact], hit.place, expected)
    return replace(hit, citations=ledger.overlapping(hit.place), content_hash=expected, cite=command)


def _command(entry: Entry, place: Place, expected: str) -> str:
    options = {"artifact": place.artifact, "start": place.start, "end": place.end}
    options |= {name: value for name, value in entry.options.items() if name in ("encoding", "key_column")}
    if entry.adapter and entry.adapter != choose_adapter(place.artifact, None).name:
        options["adapter"] = entry.adapter
    flags = [part for name, value in options.items() for part in (f"--{name.replace('_', '-')}", str(value))]
    return shlex.join(["c2s", "cite", *flags, "--expected-content-hash", expected])
