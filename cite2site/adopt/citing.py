"""Cite lines of an earlier version of a file, unless the ledger has that passage already."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cite2site_adapters import TEXT_ADAPTERS, Options
from cite2site_adapters.registry import raw_adapter

from ..citations.reading import Reading
from ..citations.requests import Selection
from ..errors import C2SError
from ..ledger.events import CitationAccepted
from ..ledger.receipt import Place, Receipt
from ..ledger.subjects.citations import evidence_of, tagging
from ..replay.projection import resolve
from ..replay.state import Citation
from ..workspace.artifacts import Opened, open_bytes
from ..workspace.evidence import Files
from ..workspace.folder import Folder
from ..workspace.transaction import Transaction
from ..workspace.tree import artifact_name
from .targets import Found, Source


class Cited(NamedTuple):
    citation: Citation
    evidence: str
    """Of the words that the reference meant. The citation may have been accepted with others since."""
    place: Place
    commit: str | None = None


class OneVersion(Files):
    """Gives the same bytes for any file."""

    def __init__(self, folder: Folder, data: bytes) -> None:
        super().__init__(folder, None, lambda _: None, {}, {})
        self._data = data

    def read(self, artifact: str, adapter: str | None, options: Options) -> Opened:
        return open_bytes(artifact, self._data, adapter, options)


class PastCiting:
    def __init__(self, transaction: Transaction, tags: Sequence[str]) -> None:
        self._transaction, self._tags = transaction, tags
        self._known: dict[tuple[str, str], list[tuple[Citation, int]]] = defaultdict(list)
        """By file and words, each citation that ever had them, with the number of that acceptance."""
        for citation in transaction.state.citations.values():
            for number, event in enumerate(citation.acceptances):
                self._known[_words(event.receipt)].append((citation, number))

    def cite(self, source: Source) -> Iterator[tuple[Found, Cited | C2SError]]:
        transaction, chosen = self._transaction, {}
        try:
            reading = _by_line(OneVersion(transaction.folder, source.data), artifact_name(None, source.path))
        except C2SError as error:
            yield from ((target.found, error) for target in source.targets)
            return
        for found, (first, last) in source.targets:
            selection = Selection(lines=f"{first}-{last}")
            try:
                chosen[found] = reading.select(selection), selection
            except C2SError as error:
                yield found, error
        receipts = reading.receipts(list(chosen.values()))
        standing = self._standing(reading, receipts)
        for (found, (region, _)), receipt in zip(chosen.items(), receipts, strict=True):
            if (span := (receipt.place.start, receipt.place.end)) not in standing:
                transaction.add(CitationAccepted(key := transaction.fresh_key(), "cite", receipt))
                standing[span] = transaction.state.citations[key], 0
                transaction.add(*tagging(standing[span][0], self._tags))
                transaction.keep(receipt, reading.text(region))
                self._known[_words(receipt)].append(standing[span])
            citation, number = standing[span]
            evidence = evidence_of(citation.acceptances[: number + 1])
            yield found, Cited(citation, evidence, receipt.place, source.commit or None)

    def _standing(self, reading: Reading, receipts: list[Receipt]) -> dict[tuple[int, int], tuple[Citation, int]]:
        """Where the ledger's citations of the same words stand in this version."""
        alike = [each for words in dict.fromkeys(map(_words, receipts)) for each in self._known.get(words, ())]
        # The last one at a place answers for it, so active citations and their latest acceptances come last.
        alike.sort(key=lambda each: (not each[0].retracted, each[1]))
        then = [Citation(citation.id, citation.acceptances[: number + 1]) for citation, number in alike]
        outcomes = resolve(reading.artifact, reading.document, then, self._transaction.files) if then else []
        found = zip(alike, outcomes, strict=True)
        return {(place.start, place.end): each for each, outcome in found if (place := outcome.current)}


def _by_line(files: Files, artifact: str) -> Reading:
    """The lines of a template, a table or a notebook are those of its source, as a Git host shows it."""
    with suppress(C2SError):
        if (reading := Reading(files, artifact, raw_adapter(artifact), {})).opened.adapter.name in TEXT_ADAPTERS:
            return reading
    return Reading(files, artifact, "code", {})


def _words(receipt: Receipt) -> tuple[str, str]:
    return receipt.place.artifact, receipt.fingerprint.digest
