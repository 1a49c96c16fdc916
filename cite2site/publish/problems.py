"""What `check` finds that no status of a citation, a claim or a fact shows. A site must not look well without it."""

from collections.abc import Container, Iterable, Iterator

from ..findings import KINDS, Finding
from ..notes.claims import Survey
from .cautions import CAUTIONS, is_caution
from .disclosure import Disclosure
from .publication import Problem
from .site.markup import sentence

_OF_STATES = ("claim_unsupported", "claim_misquotes", "claim_out_of_date", "claim_contradicted")


def other_problems(
    findings: Iterable[Finding],
    found: Survey,
    policy: Disclosure,
    citations: Container[str],
    sources: Container[str],
    notes: Container[str],
) -> Iterator[Problem]:
    """The last three are those that are published. A message may name anything, so only its kind is told."""
    state = found.state
    # A claim or a fact whose citation is not in the ledger has no page that could show its state.
    unlisted = {claim.link.claim_id for claim in found.claims if claim.link and not (claim.citation or claim.source)}
    for each in findings:
        kind, subject = KINDS[each.code], each.subject or ""
        if kind.about == "status" or (each.code == "fact_unsupported" and each.citation_id):
            continue
        if each.code in _OF_STATES and subject not in unlisted:
            continue
        fact = state.facts.get(subject.lower()) if each.code == "fact_conflict" else None
        cited = fact.citation_id if fact else each.citation_id
        is_hidden = (
            (cited and cited not in citations)
            or (subject in state.sources.by_key and subject not in sources)
            or (each.path and not each.citation_id and policy.rules.hides(each.path))
        )
        if not is_hidden and (each.severity == "error" or is_caution(each)):
            what = sentence(CAUTIONS[each.code]) if each.code in CAUTIONS else kind.description
            path = each.path if each.path and each.path in notes and kind.about != "citation" else None
            yield Problem(each.code, what, cited, path, each.line if path else None)
