"""Gather what the policy lets an export say."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from ..findings import Finding
from ..ledger.events import Event, Restored, Retracted
from ..notes.claims import Survey, Use
from ..replay.projection import counted
from ..replay.state import Citation
from ..workspace.snapshot import Snapshot
from ..workspace.survey import survey
from .answers import Exposure
from .cards import Cards
from .cautions import cautioned
from .disclosure import Disclosure, disclose_source
from .files_state import files_state
from .problems import other_problems
from .publication import VERSION, CitationFile, Publication, Step
from .records import CitationRecord, ClaimRecord, FactRecord, SourceRecord
from .showing import name_records, record_of
from .terms import Terms, stricter

Checker = Callable[[Snapshot, Survey, Mapping[str, str]], Iterable[Finding]]
"""Given the notes, and why some cannot be read, it gives the findings of `check`."""


def gather(snapshot: Snapshot, policy: Disclosure, exposures: list[Exposure] | None, check: Checker) -> Publication:
    """For a dry run, it adds to `exposures` what becomes public, and by which rule."""
    state, outcomes = snapshot.state, snapshot.outcomes()
    unreadable: dict[str, str] = {}
    found = survey(snapshot, None, outcomes, unreadable)
    lost: set[str] = set()
    records, with_facts = {}, {fact.citation_id for fact in state.facts.values()}
    for key, citation in counted(state.citations.items(), "Applying the policy", snapshot.progress):
        terms, record = policy.terms(citation, outcomes[key]), record_of(snapshot, policy, citation, outcomes[key])
        if not terms.hidden:
            records[key] = record
            quotable = terms.mode == "snippet" and terms.max_snippet != 0 and "image" not in record.flags
            if quotable and not (record.text or citation.retracted):
                lost.add(key)
        if exposures is not None:
            reason = record.notes is not None and any(map(_reason, citation.standings))
            public = _shown(record) + ["fact"] * (key in with_facts) + ["retraction's reason"] * reason
            exposures.append(_exposure(key, citation.artifact, terms, public))
    sources = _sources(found, policy, records, exposures)
    claims = [policy.claim(claim, found) for claim in found.claims if not policy.rules.hides(claim.path)]
    claims = [claim for claim in claims if claim.citation_id or claim.source_key]
    claims_of: dict[str | None, list[ClaimRecord]] = defaultdict(list)
    for claim in claims:
        claims_of[claim.citation_id].append(claim)
    cards, pages = Cards(found, policy, lambda citation: records[citation.id]), []
    shown = {claim.path for claim in claims}
    for path in dict.fromkeys(claim.path for claim in found.claims):
        terms = policy.rules.of(path, ())
        quoted = terms.quotes_uncounted
        if path in shown:
            uses = [use for use in found.uses.get(path, ()) if _is_public(use, found, policy)]
            pages.append(cards.page(path, uses, quoted and terms.max_snippet is None))
        if exposures is not None and (path in shown or terms.hidden):
            exposures.append(_exposure(None, path, terms, ["claims", *["their words"] * quoted]))
    facts = [
        FactRecord.of(fact, cautioned(found.of_fact(fact), found).state)
        for _, fact in sorted(state.facts.items())
        if fact.citation_id in records
    ]
    facts_of: dict[str, list[FactRecord]] = defaultdict(list)
    for fact in facts:
        facts_of[fact.citation_id].append(fact)
    files = []
    for key, record in records.items():
        citation = state.citations[key]
        keys = [source.key for source in state.sources_of(citation) if source.key in sources] if sources else ()
        history, names = _history(citation, policy, record.notes is not None), name_records(citation)
        standing = claims_of.get(key, ()), facts_of.get(key, ())
        files.append(CitationFile(VERSION, record, history, names, keys, *standing, key in lost))
    live = [record for record in records.values() if record.status != "retracted"]
    read = {record.artifact for record in live} | {record.current.artifact for record in live if record.current}
    title, heads = snapshot.policy.publish.title, snapshot.ledger.heads
    problems = list(other_problems(check(snapshot, found, unreadable), found, policy, records, sources, shown))
    read_state = files_state(snapshot, read | shown)
    return Publication(title, policy.rules.mode, heads, files, sources, claims, facts, pages, read_state, problems)


def _sources(
    found: Survey, policy: Disclosure, cited: Iterable[str], exposures: list[Exposure] | None
) -> dict[str, SourceRecord]:
    state, sources = found.state, {}
    if not state.sources.by_key:
        return {}
    # A registered source is made of a footnote's words, so it is as hidden as the notes that use it.
    using: dict[str, list[Terms]] = defaultdict(list)
    for claim in found.claims:
        if claim.source:
            using[claim.source.key].append(policy.rules.of(claim.path, ()))
    quoted = {source.key for key in cited for source in state.sources_of(state.citations[key])}
    for key, source in state.sources.by_key.items():
        terms = policy.source_terms(source)
        if source.origin == "registered" and key not in quoted:
            notes = using[key] or [policy.rules.of(path, ()) for path in sorted(found.named_in.get(key, ()))]
            if not notes and key not in state.sources.replacements:
                continue  # its footnote is gone, and may have been in a hidden note
            if all(each.hidden for each in notes):
                terms = reduce(stricter, notes, terms)
        if not terms.hidden:
            sources[key] = disclose_source(source, state.sources)
        if exposures is not None:
            exposures.append(_exposure(None, f"src:{key}", terms, ["source record"]))
    return sources


def _is_public(use: Use, found: Survey, policy: Disclosure) -> bool:
    """Not a remark, nor a marker of hidden evidence, whose very name would give that away."""
    if not use.claims:
        # A pointer may still use a name that a hidden citation has given up.
        former = found.state.holders.get(use.marker.name.lower(), ()) if use.marker.kind == "cite" else ()
        hidden = any(policy.terms(found.state.citations[key], found.outcomes[key]).hidden for key in former)
        return use.marker.kind != "footnote" and not hidden
    if use.link and policy.rules.hides(use.link.url):
        return False
    records = [policy.claim(claim, found) for claim in use.claims if claim.citation or claim.source]
    return not records or any(each.citation_id or each.source_key for each in records)


def _reason(event: Event) -> str | None:
    return event.reason if isinstance(event, Retracted) else None


def _history(citation: Citation, policy: Disclosure, reasons: bool) -> list[Step]:
    steps = {}
    for event in citation.acceptances:
        place, adapter = event.receipt.place, event.receipt.adapter
        if not policy.rules.hides(place.artifact, citation.tags):
            steps[event.clock, event.id] = Step(event.id, event.time, event.action, event.actor, place, adapter)
    for look in citation.rechecks:
        steps[look.clock, look.id] = Step(look.id, look.time, "recheck", look.actor, result=look.result)
    for each in citation.standings:
        action = "restore" if isinstance(each, Restored) else "retract"
        reason = _reason(each) if reasons else None
        steps[each.clock, each.id] = Step(each.id, each.time, action, each.actor, reason=reason)
    return [steps[key] for key in sorted(steps)]


def _shown(record: CitationRecord) -> list[str]:
    parts = {"hash": record.content_hash, "words": record.text, "diff": record.changed_to, "link": record.link}
    own = {"label": record.label, "notes": record.notes}
    return ["metadata", *(name for name, value in (parts | own).items() if value)]


def _exposure(citation_id: str | None, artifact: str, terms: Terms, shown: list[str]) -> Exposure:
    if terms.hidden:
        return Exposure(citation_id, artifact, "hidden", [], list(terms.rules))
    return Exposure(citation_id, artifact, terms.mode, shown, list(terms.rules))
