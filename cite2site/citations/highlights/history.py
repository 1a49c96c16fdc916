"""What was ever cited, so that a rerun undoes nothing that its user has decided since."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...ledger.events import AnyEvent, Tagged
from ...ledger.receipt import Receipt
from ...replay.state import Citation


class History:
    def __init__(self, citations: Iterable[Citation], events: Iterable[AnyEvent]) -> None:
        self._by_request: dict[tuple[str, str], dict[str, Citation]] = defaultdict(dict)
        self._replaced: dict[object, Citation] = {}
        for citation in citations:
            for event in citation.acceptances:
                for artifact in (event.receipt.place.artifact, citation.artifact):
                    self._by_request[artifact, event.receipt.request_hash][citation.id] = citation
            for event in citation.acceptances[:-1]:
                self._replaced |= dict.fromkeys(_keys(event.receipt), citation)
        self.removed_tags = {
            (event.citation_id, tag) for event in events if isinstance(event, Tagged) for tag in event.remove
        }

    def of_highlight(self, artifact: str, identity: str) -> list[Citation]:
        """The citations that an earlier run made of it."""
        return list(self._by_request.get((artifact, identity), {}).values())

    def of_passage(self, receipt: Receipt) -> Citation | None:
        """The citation that had these words in this place, before it was accepted again."""
        return next((self._replaced[key] for key in _keys(receipt) if key in self._replaced), None)


def _keys(receipt: Receipt) -> Iterator[object]:
    place, mark = receipt.place, receipt.fingerprint
    yield place.artifact, receipt.document_hash, place.start, place.end
    if mark.left and mark.right and mark.copies == 1:
        yield place.artifact, mark.digest, mark.left, mark.right
