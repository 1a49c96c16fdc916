"""The words of receipts, and which of them a reviewer may see."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from cite2site_adapters import Document

from ..anchoring.forms import content_hash, digest
from ..ledger.receipt import Receipt, is_url
from ..publish.disclosure import cut
from ..publish.terms import Rules
from ..replay.outcome import Unreadable
from ..replay.projection import counted
from ..replay.state import Citation
from ..workspace.artifacts import open_bytes
from ..workspace.evidence import recover_words
from ..workspace.snapshot import Snapshot
from ..workspace.tree import artifact_name
from .answers import DiffWords
from .base import Base

_Key = tuple[str, str]


def _key(receipt: Receipt) -> _Key:
    return receipt.place.artifact, receipt.content_hash


class Words:
    """Whoever can read a branch can read its tracked files, so only a rule that names one withholds it."""

    def __init__(self, snapshot: Snapshot, base: Base) -> None:
        self._files, self._base, policy = snapshot.files, base, snapshot.policy.publish
        self._rules, self._progress = Rules(policy, None), snapshot.progress
        self._open_rules = Rules(
            replace(policy, mode="snippet", allow_snippet=True, max_snippet=None, max_share=None), None
        )
        self._tracked = {artifact_name(None, path) for path in base.git.tracked_in_clear()}
        self._texts: dict[_Key, str] = {}
        self._committed: set[_Key] = set()
        """Found in a commit, though Git may no longer track the file."""

    def fetch(self, receipts: Iterable[Receipt]) -> None:
        """Each version of a file is read once for all of its receipts."""
        groups: dict[object, dict[_Key, Receipt]] = defaultdict(dict)
        for receipt in receipts:
            artifact = receipt.place.artifact
            if artifact in self._tracked and (text := self._files.quotes.get(receipt.content_hash)) is not None:
                self._texts[_key(receipt)] = text
            else:
                groups[artifact, receipt.adapter, frozenset((receipt.options or {}).items())][_key(receipt)] = receipt
        for wanted in counted(groups.values(), "Reading versions", self._progress):
            self._fetch(list(wanted.values()))

    def _fetch(self, wanted: list[Receipt]) -> None:
        first, by_version = wanted[0], defaultdict(list)
        artifact = first.place.artifact
        for receipt in wanted:
            by_version[receipt.document_hash].append(receipt)
        at_base = list(self._versions(first, filter(None, [self._base.blobs.get(artifact)])))
        for document in self._versions(first, self._base.later_blobs.get(artifact, ())):
            self._take(document, by_version.pop(digest(document.text), []), committed=True)
        for document in at_base:
            self._take(document, wanted, committed=True)
        for receipt in self._lacking(wanted):
            if (text := self._files.quotes.get(receipt.content_hash)) is not None:
                self._texts[_key(receipt)] = text
        if self._lacking(wanted):
            with suppress(Unreadable):
                self._take(self._files.document(artifact, first), wanted, committed=False)
        # A citation that was failing before the branch began has its words further back.
        if (older := self._lacking(wanted)) and not is_url(artifact):
            texts = zip(older, self._files.accepted_texts(older), strict=True)
            self._texts.update((_key(receipt), text) for receipt, text in texts if text is not None)

    def _lacking(self, receipts: list[Receipt]) -> list[Receipt]:
        return [receipt for receipt in receipts if _key(receipt) not in self._texts]

    def _versions(self, like: Receipt, blobs: Iterable[str]) -> Iterator[Document]:
        for blob in blobs:
            with suppress(Unreadable):
                data = self._base.git.read(blob) or b""
                yield open_bytes(like.place.artifact, data, like.adapter, like.options or {}).document

    def _take(self, document: Document, receipts: list[Receipt], committed: bool) -> None:
        wanted = dict(enumerate(self._lacking(receipts)))
        for index, text in recover_words(document, wanted).items():
            # Words that pass in another layout are not the recorded ones, and would hide what was accepted.
            if content_hash(text) == wanted[index].content_hash:
                self._texts[_key(wanted[index])] = text
                self._committed.update([_key(wanted[index])] * committed)

    def of(self, receipt: Receipt, citation: Citation | None = None) -> DiffWords:
        """Without a citation they are a claim's own."""
        artifact = receipt.place.artifact
        public = artifact in self._tracked or _key(receipt) in self._committed
        terms = (self._open_rules if public else self._rules).of(artifact, citation.tags if citation else ())
        # Someone who retracts a citation expects its words to be published no more.
        if not terms.quotes_uncounted or (citation and citation.retracted and not public):
            return DiffWords(receipt.place, None, "withheld")
        text = cut(self._texts.get(_key(receipt)), terms.max_snippet)
        return DiffWords(receipt.place, text, "not_kept" if text is None else None)

    def of_note(self, path: str, text: str | None, committed: bool = False) -> str | None:
        terms = (self._open_rules if committed or path in self._tracked else self._rules).of(path, ())
        return cut(text, terms.max_snippet) if terms.quotes_uncounted else None
