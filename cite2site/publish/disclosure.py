"""The one place where the policy decides what is given away."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from ..ledger.events import HandleBound
from ..ledger.subjects.sources import Source, Sources
from ..replay.outcome import Outcome
from ..replay.policy import Privacy, PublishPolicy
from ..replay.state import Citation, State
from .cautions import cautioned
from .links import FileLink, place_link
from .records import CitationRecord, ClaimRecord, NoteRecord, SourceRecord
from .terms import Rules, Terms

if TYPE_CHECKING:
    from ..notes.claims import Claim, Survey

OWNER = Terms("snippet", notes=True, labels=True)
"""For the person who asked for one citation's words, and can read its file anyway."""
_OF_EVIDENCE = (
    "citation_id",
    "citation_status",
    "source_key",
    "reason",
    "fact",
    "confidence",
    "judged_by",
    "judged_at",
)


def disclose(citation: Citation, outcome: Outcome, terms: Terms, file_link: FileLink | None = None) -> CitationRecord:
    first, last = citation.acceptances[0], citation.acceptances[-1]
    place = last.receipt.place
    record = CitationRecord(
        citation.id,
        outcome.status,
        citation.preferred_handle,
        [name for name in citation.handles(HandleBound) if name != citation.preferred_handle],
        place.artifact,
        place,
        outcome.current,
        [candidate.place for candidate in outcome.candidates],
        outcome.elsewhere,
        (*outcome.flags, "image") if last.receipt.extent == "image" else outcome.flags,
        outcome.reason,
        citation.tags,
        first.batch_id,
        first.time,
        last.time,
        outcome.checked_at,
    )
    if terms.mode == "metadata_only":
        return record
    record.content_hash, record.length = last.receipt.content_hash, place.end - place.start
    words = outcome.text or outcome.accepted_text
    # Someone who retracts a citation expects its words to leave the site.
    if terms.mode == "snippet" and (terms is OWNER or not citation.retracted):
        record.text = cut(words, terms.max_snippet)
        became = next((each.text for each in outcome.candidates[:1] if outcome.status == "changed"), None)
        if terms is not OWNER and terms.max_share is None and words == record.text:
            record.changed_to = became if became == cut(became, terms.max_snippet) else None
    if terms.mode == "private_link" and outcome.current and file_link:
        most = terms.max_snippet if terms.max_share is None else 0
        record.link = place_link(outcome.current, last.receipt, words, most, file_link)
    if terms.labels:
        record.label = citation.label
    if terms.notes:
        record.notes = [NoteRecord(event.time, event.note or "", event.actor) for event in citation.notes]
    return record


def cut(words: str | None, most: int | None) -> str | None:
    if words is None or most is None or len(words) <= most:
        return words
    return f"{words[:most].rstrip()}…" if most else None


class Disclosure:
    """Works out the terms for each thing, and applies them."""

    def __init__(self, state: State, policy: PublishPolicy, asked: Privacy | None, file_link: FileLink) -> None:
        self.rules = Rules(policy, asked)
        self._state, self._file_link, self._has_rules = state, file_link, bool(policy.rules)
        self._default = self.rules.of("", ())
        self._allowances: dict[str, int] = {}

    def terms(self, citation: Citation, outcome: Outcome) -> Terms:
        terms = self._default
        if self._has_rules:
            # Words that have moved into a private file are private.
            places = [outcome.current, *(each.place for each in outcome.candidates)]
            terms = self.rules.strictest(
                {citation.artifact, *(each.artifact for each in places if each)}, citation.tags
            )
        if terms.max_share is not None and terms.mode == "snippet":
            allowance = self._allowance(citation, terms.max_share)
            return terms._replace(
                max_snippet=allowance if terms.max_snippet is None else min(allowance, terms.max_snippet)
            )
        return terms

    @cached_property
    def _by_artifact(self) -> dict[str, list[Citation]]:
        return self._state.by_artifact()

    def _allowance(self, citation: Citation, share: float) -> int:
        """An artifact's share goes to its citations in the order they were made, whichever of them are asked for."""
        if citation.id not in self._allowances:
            citations = self._by_artifact[citation.artifact]
            size, used = max(citations[-1].receipt.size, *(each.receipt.place.end for each in citations)), 0
            for each in citations:
                terms, place = self.rules.of(each.artifact, each.tags), each.receipt.place
                room = size if terms.max_snippet is None else terms.max_snippet
                left = max(0, int(size * (share if terms.max_share is None else terms.max_share)) - used)
                self._allowances[each.id] = min(room, left)
                # One that no share binds is quoted in full, and that counts against the others.
                room = room if terms.max_share is None else min(room, left)
                used += min(room, place.end - place.start) * (terms.mode == "snippet" and not each.retracted)
        return self._allowances[citation.id]

    def citation(self, citation: Citation, outcome: Outcome, terms: Terms) -> CitationRecord:
        record = disclose(citation, outcome, terms, self._file_link)
        if self._has_rules and record.elsewhere:
            record.elsewhere = [each for each in record.elsewhere if not self.rules.hides(each.artifact, citation.tags)]
        if self._has_rules and "artifact_moved" in record.flags:
            # The rules were asked about its candidates' files, and its new home need not be one of them.
            homes = tuple(f"the file seems to have moved to {each.artifact}, and " for each in record.candidates)
            if not (record.reason or "").startswith(homes):
                record.reason = "the file seems to have moved, and the words are not in it"
        return record

    def source_terms(self, source: Source) -> Terms:
        files = source.fields.artifacts
        moved = [later for name in files for later in self._state.later_names(name)] if self._has_rules else []
        names = filter(None, (*files, *moved, source.fields.url))
        return self.rules.strictest((*names, ""), source.fields.tags)

    def claim(self, claim: Claim, survey: Survey) -> ClaimRecord:
        """Of hidden evidence, only the state and the judgement are left."""
        claim, terms = cautioned(claim, survey), self.rules.of(claim.path, ())
        words = cut(survey.words(claim), terms.max_snippet) if terms.quotes_uncounted else None
        record = disclose_claim(claim, survey, words)
        secret = claim.citation and self.terms(claim.citation, survey.outcomes[claim.citation.id]).hidden
        # The evidence may be from another work than the one that the claim names.
        works = [claim.source, *(survey.state.sources_of(claim.citation)[:1] if claim.citation else ())]
        if secret or any(work and self.source_terms(work).hidden for work in works):
            return replace(record, **dict.fromkeys(_OF_EVIDENCE))
        return record


def disclose_claim(claim: Claim, survey: Survey, words: str | None) -> ClaimRecord:
    """`words` are the claim's own, where its reader may see them."""
    link, citation, marker = claim.link, claim.citation, claim.marker
    judged = link if link and link.judgement else None
    return ClaimRecord(
        link.claim_id if link else None,
        claim.kind,
        claim.path,
        claim.line,
        marker.name if marker and marker.kind == "footnote" else link.footnote if link else None,
        claim.state,
        claim.reason,
        citation.id if citation else None,
        survey.outcomes[citation.id].status if citation else None,
        claim.source.key if claim.source else None,
        claim.fact.name if claim.fact else None,
        judged.judgement if judged else None,
        judged.confidence if judged else None,
        judged.judged_by or (judged.actor.id if judged.actor else None) if judged else None,
        judged.time if judged else None,
        claim.outdated,
        words,
    )


def disclose_source(source: Source, sources: Sources) -> SourceRecord:
    from ..notes.bibliography import bibliography_line

    return SourceRecord(
        **asdict(replace(source.fields, original=None)),  # only the exports for other programs hold it
        key=source.key,
        origin=source.origin,
        withdrawn=source.withdrawn,
        replaced_by=sources.replacements.get(source.key),
        bibliography_line=bibliography_line(source.key, source.fields),
    )
