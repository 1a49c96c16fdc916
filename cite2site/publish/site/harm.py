"""What needs attention, in the order of the harm that it can do."""

from collections.abc import Iterable

from ..publication import CitationFile
from ..records import ClaimRecord, FactRecord
from .markup import shown_state

# Words that are gone come before words that cannot be placed or looked at, and those before words that are intact.
_STATUSES = ("changed", "missing", "ambiguous", "unsupported", "unavailable", "moved")
STATES = ("contradicted", "failing", "out_of_date", "not_checked", "checked")
TROUBLE = STATES[:3]


def failing_citations(citations: Iterable[CitationFile]) -> list[CitationFile]:
    """Within a status, those that most stands on come first."""

    def harm(each: CitationFile) -> tuple[int, int]:
        # Where only an older copy has the words, the cited file is as good as gone.
        status = "missing" if "older_copy" in each.citation.flags else each.citation.status
        return _STATUSES.index(status), -len(each.claims) - len(each.facts)

    return sorted((each for each in citations if each.citation.status in _STATUSES), key=harm)


def claim_harm(claim: ClaimRecord) -> tuple[int, int]:
    """Least for the worst. A claim that fails only because its file moved comes after those that are out of date."""
    state, status = shown_state(claim), claim.citation_status
    if state != "failing":
        return STATES.index(state), 0
    if status == "moved":
        return STATES.index("out_of_date"), 1
    return STATES.index(state), _STATUSES.index(status) if status in _STATUSES else 0


def fact_harm(fact: FactRecord) -> int:
    return STATES.index(fact.state)
