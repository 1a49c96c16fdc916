"""The search page, and its index of what the other pages show."""

from collections.abc import Iterable, Iterator, Mapping

from ..publication import CitationFile, Publication
from ..records import name_of, place_of
from .batches import Batch
from .citation import explanation
from .claims import Claims, place_of_claim, remarks_on
from .groups import Groups, slug
from .layout import address_of_row, page
from .lists import source_details
from .markup import claim_words, shown_state

Entry = tuple[str, str, str, str]
"""A page's address, title, kind or state, and other words."""


def search_page() -> str:
    fallback = "<noscript><p>Search needs JavaScript. The lists in the menu do not.</p></noscript>"
    return page("Search", ['<p id="found" role="status"></p>', "", '<ul id="results"></ul>', "", fallback])


def _joined(words: Iterable[str | None]) -> str:
    return " · ".join(dict.fromkeys(filter(None, words)))


def _citation(each: CitationFile) -> Entry:
    record = each.citation
    words = [str(place_of(record)), record.label, record.text, record.changed_to and f"now: {record.changed_to}"]
    if record.status != "resolved":
        words += [explanation(each), *map(str, [*record.candidates, *record.elsewhere])]
    words += [*record.tags, *[name.handle for name in each.names], record.citation_id]
    words += [note.text for note in record.notes or ()]
    for step in each.history:
        words += step.reason, step.author
    return f"citations/{record.citation_id}/", name_of(record), record.status, _joined(words)


def search_index(
    publication: Publication, groups: Mapping[str, Groups], claims: Claims, batches: Mapping[str, Batch]
) -> Iterator[Entry]:
    yield from map(_citation, publication.citations)
    for key, source in publication.sources.items():
        words = [*source_details(source).values(), source.summary, source.url]
        yield f"sources/{slug(key, 'sources')}/", source.title or key, "source", _joined(words)
    for fact in publication.facts:
        about = f"{fact.amount} · as of {fact.as_of} · {fact.state.replace('_', ' ')}"
        yield f"citations/{fact.citation_id}/#facts", fact.name, "fact", about
    for folder, kind in (("artifacts", "artifact"), ("tags", "tag"), ("dates", "date")):
        yield from ((f"{folder}/{slug(key, folder)}/", key, kind, "") for key in groups[folder])
    yield from ((f"batches/{slug(key, 'batches')}/", key, "batch", each.about) for key, each in batches.items())
    yield from ((f"{claims.folder_of(note)}/", note, "note", "") for note in claims.by_note)
    for index, problem in enumerate(publication.problems):
        yield address_of_row("problems", index), problem.description, "problem", problem.path or ""
    for claim, address in claims.addresses():
        words = [claim.text and claim_words(claim.text), *remarks_on(claim)]
        words += [name for _, name, _ in claims.evidence_of(claim)]
        yield address, f"Claim at {place_of_claim(claim)}", shown_state(claim), _joined(words)
