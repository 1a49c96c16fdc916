"""What a replay reads: the files as they are now, and the accepted words where they are kept."""

from collections.abc import Sequence
from pathlib import Path

from cite2site_adapters import Document, Options

from ..anchoring.forms import content_hash
from ..anchoring.locate import Anchor, locate
from ..anchoring.passages import Passages
from ..ledger.receipt import Receipt
from ..replay.outcome import Neighbours, Unreadable
from ..replay.problems import root_of
from .artifacts import choose_adapter, parse, read_bytes
from .folder import Folder
from .git import Git
from .quotes import Quotes
from .roots import Roots

_COMMITS_SEARCHED = 200


class Files:
    """One operation's view of the disk."""

    def __init__(self, folder: Folder, cwd: Path | None = None) -> None:
        self.folder = folder
        self.roots = Roots(folder, cwd)
        self.quotes = Quotes(folder)
        self._last: tuple[str, bytes] | None = None

    def read(self, artifact: str, adapter: str | None, options: Options) -> Document:
        reader = choose_adapter(artifact, adapter)
        # One artifact's citations may need several readings, and all must be of the same bytes.
        if self._last is None or self._last[0] != artifact:
            self._last = artifact, read_bytes(artifact, self.roots.path_of(artifact))
        return parse(artifact, self._last[1], reader, options)

    def document(self, artifact: str, receipt: Receipt) -> Document:
        adapter = receipt.adapter if artifact == receipt.place.artifact else None
        return self.read(artifact, adapter, receipt.options or {})

    def territory(self, receipt: Receipt) -> object:
        family = choose_adapter("", receipt.adapter).family
        return root_of(receipt.place.artifact), family, frozenset((receipt.options or {}).items())

    def neighbours(self, receipts: Sequence[Receipt]) -> Neighbours:
        from .search import FileSearch

        base = self.roots.base(root_of(receipts[0].place.artifact))
        return FileSearch(base, receipts, self.folder.config().search)

    def reads_alike(self, receipt: Receipt) -> bool:
        return choose_adapter("", receipt.adapter).version == receipt.adapter_version

    def accepted_texts(self, receipts: Sequence[Receipt]) -> list[str | None]:
        texts = [self.quotes.get(receipt.content_hash) for receipt in receipts]
        if wanted := {index: receipts[index] for index, text in enumerate(texts) if text is None}:
            for index, text in self._from_git(wanted).items():
                texts[index] = text
        return texts

    def _from_git(self, wanted: dict[int, Receipt]) -> dict[int, str]:
        """Look through the artifact's committed versions for the words."""
        first = next(iter(wanted.values()))
        artifact = first.place.artifact
        root = root_of(artifact)
        found: dict[int, str] = {}
        try:
            self.roots.path_of(artifact)
            git, adapter = Git(self.roots.base(root)), choose_adapter(artifact, first.adapter)
        except Unreadable:
            return found
        versions = git.versions(artifact.partition(":")[2] if root else artifact, _COMMITS_SEARCHED)
        for data in git.blobs([blob for _, blob in versions]):
            try:
                document = parse(artifact, data or b"", adapter, first.options or {})
            except Unreadable:
                continue
            found |= _recover(document, {index: wanted[index] for index in wanted.keys() - found.keys()})
            if len(found) == len(wanted):
                break
        return found


def _recover(document: Document, wanted: dict[int, Receipt]) -> dict[int, str]:
    found = {}
    for index, receipt in wanted.items():
        if content_hash(text := document.text[receipt.place.start : receipt.place.end]) == receipt.content_hash:
            found[index] = text
    # The version that was cited may never have been committed, though its words were.
    if rest := {index: receipt for index, receipt in wanted.items() if index not in found}:
        anchors = [Anchor(r.fingerprint, r.place.start, r.place.end) for r in rest.values()]
        for index, verdict in zip(rest, locate(Passages(document), anchors), strict=True):
            if verdict.words:
                found[index] = document.text[slice(*verdict.span)] if verdict.span else verdict.words
    return found
