"""`diff`: the events that a branch added, each with the words before and after it."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from ..ledger.events import AnyEvent, CitationAccepted, ClaimLinked, ClaimUnlinked, Restored, Retracted
from ..replay.state import Citation, State
from ..workspace.revisions import Revisions
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import Replayed
from .answers import DiffAnswer, DiffCitation, DiffEvent, DiffEventKind
from .base import Base
from .markdown import as_markdown
from .requests import Diff, DiffMarkdown
from .sentences import Sentences
from .words import Words

_Reading = CitationAccepted | ClaimLinked


class _Step(NamedTuple):
    kind: DiffEventKind
    citation_id: str
    event: AnyEvent
    old: _Reading | None
    new: _Reading | None


def diff(workspace: Workspace, request: Diff) -> DiffAnswer:
    snapshot = Snapshot(workspace)
    ledger, known = snapshot.ledger, snapshot.state.citations
    with Revisions(snapshot.folder.project).kept_running() as git:
        base = Base(snapshot, git, request.ref)
        added = {event.id for event in ledger.events} - base.events.keys()
        steps = [step for step in _steps(ledger.events, added) if step.citation_id in known]
        listed = {step.event.id for step in steps}
        others = (event for event in ledger.events if event.id in added and event.id not in listed)
        return DiffAnswer(
            merge_bases=base.commits,
            citations=sorted(_citations(snapshot, base, steps), key=_urgency) if steps else [],
            other_events=dict(Counter(str(event.__struct_config__.tag) for event in others)),
            removed_events=len(base.events.keys() - ledger.by_id.keys()),
            changed_settings=base.changed_settings(),
        )


def diff_markdown(workspace: Workspace, request: DiffMarkdown) -> str:
    return as_markdown(diff(workspace, request))


def _steps(events: list[AnyEvent], added: Container[str]) -> Iterator[_Step]:
    acceptances: dict[str, CitationAccepted] = {}
    latest: dict[str, CitationAccepted] = {}
    links: dict[str, ClaimLinked] = {}
    for event in events:
        step = None
        if isinstance(event, CitationAccepted):
            # After a merge, the one before it in the ledger need not be one that its writer saw.
            seen = [acceptances[key] for key in event.supersedes if key in acceptances]
            old = seen[-1] if seen else latest.get(event.citation_id)
            kind: DiffEventKind = "relocated" if event.action == "relocate" else "accepted"
            step = _Step("cited" if event.action == "cite" else kind, event.citation_id, event, old, event)
            acceptances[event.id] = latest[event.citation_id] = event
        elif isinstance(event, Retracted):
            step = _Step("retracted", event.citation_id, event, latest.get(event.citation_id), None)
        elif isinstance(event, Restored):
            step = _Step("restored", event.citation_id, event, None, latest.get(event.citation_id))
        elif isinstance(event, ClaimLinked):
            step = _Step("linked", event.citation_id, event, links.get(event.claim_id), event)
            links[event.claim_id] = event
        elif isinstance(event, ClaimUnlinked) and (link := links.get(event.claim_id)):
            step = _Step("unlinked", link.citation_id, event, link, None)
        if step and event.id in added:
            yield step


def _citations(snapshot: Snapshot, base: Base, steps: list[_Step]) -> Iterator[DiffCitation]:
    grouped = defaultdict(list)
    for step in steps:
        grouped[step.citation_id].append(step)
    words, outcomes = Words(snapshot, base), Replayed(snapshot)
    words.fetch(each.receipt for step in steps for each in (step.old, step.new) if each)
    then = State(sorted(base.events.values(), key=lambda event: (event.clock, event.id)))
    sentences = Sentences(snapshot, base, then, words, grouped.keys())
    for key, group in grouped.items():
        citation, outcome = snapshot.state.citations[key], outcomes[key]
        events = [_event(step, citation, words) for step in group]
        place = outcome.current or citation.receipt.place
        yield DiffCitation(key, citation.preferred_handle, outcome.status, place, events, sentences.on(key))


def _event(step: _Step, citation: Citation, words: Words) -> DiffEvent:
    kind, _, event, old, new = step
    told = DiffEvent(kind, event.id, event.time, event.actor, getattr(event, "reason", None))
    if isinstance(event, ClaimLinked | ClaimUnlinked):
        told.claim_id = event.claim_id
        told.old_judgement, told.judgement = (getattr(each, "judgement", None) for each in (old, new))
    told.old, told.new = (
        words.of(each.receipt, None if told.claim_id else citation) if each else None for each in (old, new)
    )
    told.same_words = bool(old and new and old.receipt.fingerprint.digest == new.receipt.fingerprint.digest)
    return told


def _urgency(citation: DiffCitation) -> tuple[int, str, int]:
    kinds = {event.kind for event in citation.events}
    rank = 2 if "cited" in kinds else 0 if kinds & {"accepted", "retracted", "unlinked"} else 1
    return rank, citation.place.artifact, citation.place.start
