"""What a replay reads: the files as they are now, and the accepted words where they are kept."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cite2site_adapters import TEXT_ADAPTERS, Document, Options

from ..anchoring.forms import content_hash
from ..anchoring.locate import locate
from ..anchoring.passages import Passages
from ..anchoring.verdict import Anchor
from ..ledger.receipt import Fetch, Receipt, is_url
from ..notes.markdown import may_hold_markers
from ..replay.outcome import Neighbours, Unreadable
from ..replay.problems import root_of
from ..replay.state import Citation
from .ahead import ReadAhead
from .artifacts import Opened, adapter_at, choose_adapter, family_of, open_bytes, open_file, read_bytes
from .folder import Folder
from .git import Git
from .history import History
from .notes import note_text
from .pages import Page
from .quotes import Quotes
from .roots import Roots
from .search import FileSearch

_COMMITS_SEARCHED = 200
# These are extracted in other processes, so several can be read at once.
_SLOW = (".pdf", ".xlsx", ".xlsm", ".xls", ".ods")
_Request = tuple[str, str | None, frozenset[tuple[str, str]]]


class Files:
    """One operation's view of the disk."""

    def __init__(
        self,
        folder: Folder,
        cwd: Path | None,
        last_fetch: Callable[[str], Fetch | None],
        pages: Mapping[str, Page | Unreadable],
        unsaved: Mapping[str, str],
    ) -> None:
        """A replay sees `unsaved` text; `read` never does."""
        self.folder = folder
        self.roots = Roots(folder, cwd)
        self.quotes = Quotes(folder)
        self.pages, self._unsaved = pages, unsaved
        self._markdown: dict[str, str] = {}
        """The cited Markdown that was read, so that notes need no second reading. Empty where it has no marker."""
        self._last_fetch = last_fetch
        self._last: tuple[_Request, Opened] | None = None
        self._ahead: ReadAhead[_Request, Opened] = ReadAhead(self._open)

    def read(self, artifact: str, adapter: str | None, options: Options) -> Opened:
        if is_url(artifact):
            stored = None if artifact in self.pages else self._last_fetch(artifact)
            return self._page(artifact, stored, adapter, options)
        request = (artifact, adapter, frozenset(options.items()))
        if self._last is None or self._last[0] != request:
            self._last = request, (opened := self._ahead.get(request))
            if opened.adapter.name == "markdown":
                text = opened.document.text
                self._markdown[artifact] = text if may_hold_markers(text) else ""
        return self._last[1]

    def _open(self, request: _Request) -> Opened:
        artifact, adapter, options = request
        return open_file(artifact, self.roots.path_of(artifact), adapter, dict(options))

    def stored_page(self, fetch: Fetch | None) -> Page | None:
        """What a fetch got, if `quotes/` has it."""
        if fetch is None or (data := self.quotes.snapshot(fetch.snapshot or "")) is None:
            return None
        return Page(fetch, data)

    def _page(self, url: str, fetch: Fetch | None, adapter: str | None, options: Options) -> Opened:
        page = self.pages.get(url)
        if isinstance(page, Unreadable):
            raise page
        if (page := page or self.stored_page(fetch)) is None:
            hint = "Fetch it with --fetch, or with `c2s recheck`."
            raise Unreadable("unavailable", "snapshot_missing", f"There is no snapshot of {url} here.", hint)
        request = (f"{url}#{page.fetch.snapshot}", adapter, frozenset(options.items()))
        if self._last is None or self._last[0] != request:
            self._last = request, page.open(url, adapter, options)
        return self._last[1]._replace(fetch=page.fetch)

    def exists(self, artifact: str) -> bool:
        return not is_url(artifact) and (artifact == "." or self.roots.path_of(artifact).exists())

    def note_text(self, name: str) -> str:
        text = self._unsaved.get(name, self._markdown.get(name))
        return note_text(name, self.roots.path_of(name)) if text is None else text

    def read_ahead(self, requests: Iterable[tuple[str, str | None, Options]]) -> None:
        slow = [each for each in requests if each[0].lower().endswith(_SLOW) and not is_url(each[0])]
        self._ahead.expect([(artifact, adapter, frozenset(options.items())) for artifact, adapter, options in slow])

    def expect(self, receipts: Sequence[Receipt]) -> None:
        self.read_ahead((each.place.artifact, each.adapter, each.options or {}) for each in receipts)

    def document(self, artifact: str, receipt: Receipt) -> Document:
        if is_url(artifact):
            return self._page(artifact, receipt.fetch, receipt.adapter, receipt.options or {}).document
        adapter = adapter_at(artifact, receipt)
        if artifact in self._unsaved and receipt.adapter in TEXT_ADAPTERS:
            return open_bytes(artifact, self._unsaved[artifact].encode(), adapter, {}).document
        return self.read(artifact, adapter, receipt.options or {}).document

    def data(self, artifact: str) -> bytes:
        return read_bytes(artifact, self.roots.path_of(artifact))

    def search_key(self, receipt: Receipt) -> object:
        return root_of(receipt.place.artifact), family_of(receipt.adapter), frozenset((receipt.options or {}).items())

    def neighbours(self, receipts: Sequence[Receipt]) -> Neighbours:
        base = self.roots.base(root_of(receipts[0].place.artifact))
        return FileSearch(base, receipts, self.folder.config().search)

    @cached_property
    def history(self) -> History:
        return History(self.folder, self.roots, self)

    def older_copies(
        self, sightings: Sequence[tuple[Citation, str]], in_any_setting: bool = False
    ) -> Iterable[tuple[str, str]]:
        return self.history.older_copies(sightings, in_any_setting)

    def reads_alike(self, receipt: Receipt, document: Document) -> bool:
        adapter = choose_adapter("", receipt.adapter)
        versions = {adapter.version, getattr(adapter, "former_version", None) or adapter.version}
        extractor = f"+{document.extractor}" if document.extractor else ""
        return receipt.adapter_version in {version + extractor for version in versions}

    def accepted_texts(self, receipts: Sequence[Receipt]) -> list[str | None]:
        texts = [self.quotes.get(receipt.content_hash) for receipt in receipts]
        wanted = {index: receipts[index] for index, text in enumerate(texts) if text is None}
        recovered = self._from_git(wanted) if wanted else {}
        return [recovered.get(index, text) for index, text in enumerate(texts)]

    def _from_git(self, wanted: dict[int, Receipt]) -> dict[int, str]:
        """Look through the artifact's committed versions for the words."""
        first = next(iter(wanted.values()))
        artifact, found = first.place.artifact, dict[int, str]()
        for data in self._versions(first):
            with suppress(Unreadable):
                document = open_bytes(artifact, data or b"", first.adapter, first.options or {}).document
                found |= recover_words(document, {index: wanted[index] for index in wanted.keys() - found.keys()})
            if len(found) == len(wanted):
                break
        return found

    def _versions(self, receipt: Receipt) -> Iterator[bytes | None]:
        """First those from before this branch's last edits, which are quick to list and mostly have the words."""
        artifact = receipt.place.artifact
        try:
            self.roots.path_of(artifact)
        except Unreadable:
            return
        tried = set()
        if not (root := root_of(artifact)):
            for edit in self.history.edits_of(receipt, artifact):
                tried.add(edit.old_blob)
                yield from self.history.blobs([edit.old_blob])
        git = Git(self.roots.base(root))
        versions = git.versions(artifact.partition(":")[2] if root else artifact, _COMMITS_SEARCHED)
        yield from git.blobs([blob for _, blob in versions if blob not in tried])


def recover_words(document: Document, wanted: dict[int, Receipt]) -> dict[int, str]:
    """The words of those receipts that one version of their file has."""
    found = {}
    for index, receipt in wanted.items():
        if content_hash(text := document.passage(receipt.place.start, receipt.place.end)) == receipt.content_hash:
            found[index] = text
    # The version that was cited may never have been committed, though its words were.
    if rest := {index: receipt for index, receipt in wanted.items() if index not in found}:
        anchors = [Anchor(r.fingerprint, r.place.start, r.place.end) for r in rest.values()]
        for index, verdict in zip(rest, locate(Passages(document), anchors), strict=True):
            if verdict.words:
                found[index] = verdict.text or (document.text[slice(*verdict.span)] if verdict.span else verdict.words)
    return found
