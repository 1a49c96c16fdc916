"""One document's claims: those that it has, the new ones, and keeping both when line numbers are corrected."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from itertools import accumulate

from msgspec.structs import replace

from cite2site_adapters import Region, Span

from ..anchoring.forms import content_hash, digest
from ..anchoring.select import trimmed
from ..citations.reading import Reading
from ..citations.requests import Selection
from ..ledger.events import ClaimLinked
from ..ledger.receipt import Receipt
from ..notes.claims import as_citations
from ..notes.note import MARKER, Note
from ..notes.placing import Placed, Placer
from ..notes.syntax import parse_note
from ..replay.projection import resolve
from ..workspace.notes import rewrite
from ..workspace.transaction import Transaction
from .citing import Cited, OneVersion
from .references import Page, Reference


def _asked(text: str) -> str:
    """A link keeps this hash of the reference that it was made for, by which a later run knows it."""
    return digest(text)[:32]


class Linking:
    def __init__(
        self, transaction: Transaction, path: str, links: list[ClaimLinked], made_for: Mapping[str, str]
    ) -> None:
        """`made_for` has each adopted claim's reference, which a link made by hand since does not repeat."""
        self._made_for = made_for
        self._transaction, self._reading = transaction, Reading(transaction.files, path, None, {})
        self.page = Page(path, self._reading.document.text)
        self.references = self.page.references()
        self._intact: list[tuple[ClaimLinked, Span]] = []
        self._by_sentence: dict[tuple[Span, str], ClaimLinked] = {}
        """Each is there under its citation's ID, and under the hash of its reference."""
        self._edited: dict[str, list[ClaimLinked]] = defaultdict(list)
        self._new: dict[str, tuple[ClaimLinked | Cited, Span, str]] = {}
        """What is to be linked, by claim ID: its evidence or former link, its words and its reference's hash."""
        self._keys: dict[tuple[Span, str], str] = {}
        self._moved: Callable[[int], int] = lambda offset: offset
        if links:
            self._index(links)

    def _placed(self, links: list[ClaimLinked]) -> tuple[Note, dict[str, Placed]]:
        path, document = self.page.path, self._reading.document
        outcomes = resolve(path, document, as_citations(links)[path], self._transaction.files)
        anchors, note = (
            dict(zip((link.claim_id for link in links), outcomes, strict=True)),
            parse_note(path, document.text),
        )
        return note, Placer(note).place(links, anchors)

    def _index(self, links: list[ClaimLinked]) -> None:
        note, places = self._placed(links)
        for link in links:
            span, _, change = places[link.claim_id]
            if change or not span:
                self._edited[self._made_for.get(link.claim_id, "")].append(link)
                continue
            self._intact.append((link, span))
            for key in (link.citation_id, self._made_for.get(link.claim_id, "")):
                self._by_sentence[span, key] = self._by_sentence[note.sentences_around(span), key] = link

    def _span(self, reference: Reference) -> Span:
        return trimmed(self._reading.passages, Region(*reference.claim))[:2]

    def adopted_before(self, reference: Reference) -> ClaimLinked | None:
        """One whose sentence was edited since stays out of date, until a person has looked at it."""
        asked = _asked(reference.text)
        link = self._by_sentence.get((self._span(reference), asked))
        return link or (self._edited[asked].pop() if self._edited.get(asked) else None)

    def withdrawn(self, reference: Reference, unlinked: Container[tuple[str, str, str]]) -> bool:
        words = self.page.text[slice(*self._span(reference))]
        return (self.page.path, _asked(reference.text), content_hash(words)) in unlinked

    def link(self, reference: Reference, cited: Cited) -> tuple[str, bool]:
        """The claim's ID, and whether the ledger has it already. `record` adds the events."""
        key = self._span(reference), cited.citation.id
        if known := self._by_sentence.get(key):
            return known.claim_id, True
        if key not in self._keys:
            self._keys[key] = self._transaction.fresh_key()
            self._new[self._keys[key]] = cited, key[0], _asked(reference.text)
        return self._keys[key], False

    def may_correct(self, reference: Reference) -> bool:
        """An edit would count as the writer's confirmation of any pointer in the sentence."""
        start, end = reference.claim
        return not MARKER.search(self.page.text[start:end]) and not MARKER.match(
            self.page.text[end : end + 220].lstrip(" .\n")
        )

    def correct(self, corrections: Mapping[Reference, str]) -> None:
        """Write new line numbers into the document. The claims around them keep their evidence and judgements."""
        page, edits = self.page, sorted(corrections, key=lambda each: each.span)

        def change(lines: list[str]) -> str:
            for each in reversed(edits):
                row, at = each.rows[0] - 1, page.column(each.span[0])
                lines[row] = lines[row][:at] + corrections[each] + lines[row][at + len(each.text) :]
            return "".join(lines)

        file = self._transaction.files.roots.path_of(page.path)
        rewrite(page.path, file, page.text, change)
        self._reading = Reading(OneVersion(self._transaction.folder, file.read_bytes()), page.path, None, {})
        ends = [each.span[1] for each in edits]
        growth = [0, *accumulate(len(corrections[each]) - len(each.text) for each in edits)]
        self._moved = lambda offset: offset + growth[bisect_right(ends, offset)]
        _, places = self._placed([link for link, _ in self._intact])
        for link, (start, end) in self._intact:
            placed = places[link.claim_id]
            lost = placed.change or placed.span != (self._moved(start), self._moved(end))
            # A new link would settle a dispute between branches, which is for a person to do.
            if lost and not self._transaction.state.disputed(link.claim_id):
                self._new[link.claim_id] = link, (start, end), self._made_for.get(link.claim_id, "")
        renamed = {(each.claim[0], _asked(each.text)): _asked(corrections[each]) for each in edits}
        for key, (evidence, span, asked) in self._new.items():
            self._new[key] = evidence, span, renamed.get((span[0], asked), asked)

    def record(self) -> None:
        regions = [Region(self._moved(start), self._moved(end)) for _, (start, end), _ in self._new.values()]
        receipts = self._reading.receipts([(region, Selection()) for region in regions])
        for (key, (source, _, asked)), region, receipt in zip(self._new.items(), regions, receipts, strict=True):
            self._transaction.add(replace(_event(key, source, receipt), reference=asked or None))
            self._transaction.keep(receipt, self._reading.text(region))


def _event(key: str, source: ClaimLinked | Cited, receipt: Receipt) -> ClaimLinked:
    if isinstance(source, Cited):
        return ClaimLinked(key, source.citation.id, receipt, source.evidence)
    judge = source.judged_by or (source.actor.id if source.judgement and source.actor else None)
    return replace(source, receipt=receipt, judged_by=judge, id="", time="", actor=None, imported=None)
