"""Guard the manuscripts that `verify --record` has recorded: a quotation that is edited or added must be right too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..errors import C2SError
from ..findings import Finding, new_finding
from ..notes.claims import Claim
from ..workspace.snapshot import Snapshot
from ..writing.verify.guard import misquotations
from ..writing.verify.references import Referring


def quotation_findings(snapshot: Snapshot, verified: Sequence[Claim]) -> Iterator[Finding]:
    by_note = defaultdict(list)
    for claim in verified:
        by_note[claim.path].append(claim)
    for name, claims in by_note.items():
        try:
            yield from _of_note(snapshot, name, claims)
        except C2SError as error:
            # A note that is gone has put its claims out of date, which says so.
            if error.code != "artifact_missing":
                yield new_finding("note_unreadable", error.message, (name, None))


def _of_note(snapshot: Snapshot, name: str, claims: list[Claim]) -> Iterator[Finding]:
    accepted = (event for claim in claims if claim.citation for event in claim.citation.acceptances)
    recorded = {event.receipt.place.artifact for event in accepted}

    def is_recorded(referring: Referring) -> bool:
        return any(copy.artifact in recorded for each in referring.cited if each.work for copy in each.work.copies)

    # Where a source has changed under a sentence that has not, its citation is reported instead.
    told = {claim.span for claim in claims if claim.state == "failing" and not claim.outdated}
    for finding, item in misquotations(snapshot, name, is_recorded):
        if item.sentence not in told:
            yield finding
