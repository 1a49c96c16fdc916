"""Put questions to the copies of works. Each copy is read once for all of its questions, or not at all if cached."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from cite2site_adapters import Document, Span

from ...anchoring.forms import content_hash
from ...errors import C2SError
from ...replay.outcome import Unreadable
from ...replay.projection import counted
from ...replay.state import Citation
from ...sources.library import Copy
from ...workspace.ahead import ReadAhead
from ...workspace.artifacts import open_bytes, read_bytes
from ...workspace.cache import Cache
from ...workspace.snapshot import Snapshot
from ..answers import Passage, Verdict

if TYPE_CHECKING:
    from ...search.proposals import Proposer

_AROUND = 300
_MOST_CACHED = 5000
# Past so many bytes of files, one is read again rather than kept for the search of other works.
_MOST_HELD = 500 << 20


class Question(NamedTuple):
    kind: Literal["quotation", "elsewhere", "claim"]
    """`elsewhere` only asks whether a work that was not cited has a quotation."""
    words: str
    locator: str = ""


class Reply(Struct, omit_defaults=True):
    verdict: Verdict | None = None
    passages: list[Passage] = []
    hidden: list[str] = []
    page: str | None = None
    unsupported_figures: list[str] = []


class _Reader:
    def __init__(self, artifact: str, document: Document, size: int) -> None:
        from ...anchoring.quoted import QuotedDocument
        from ...anchoring.select import is_pictures

        if not document.text.strip() or is_pictures(document, 0, len(document.text)):
            raise Unreadable("unsupported", "artifact_image_only", f"{artifact} has no text. It may need OCR.")
        self._artifact, self._document, self._quoted = artifact, document, QuotedDocument(document)
        self.size = size

    @cached_property
    def _proposer(self) -> "Proposer":
        from ...search.proposals import Proposer

        return Proposer(self._document)

    def reply(self, question: Question) -> Reply:
        kind, words, locator = question
        if kind == "claim":
            passages = [self._passage(span) for span in self._proposer.propose(words, locator)]
            return Reply(passages=passages, unsupported_figures=self._proposer.unsupported_figures(words))
        if found := self._quoted.find(words, locator):
            return Reply(found.verdict, [self._passage(found.span)], found.hidden, found.page)
        if kind == "quotation" and (span := self._quoted.nearest(words)):
            return Reply("altered", [self._passage(span)])
        # A scanned page may well have the words.
        return Reply("unchecked" if self._document.pictures and kind == "quotation" else "not_found")

    def _passage(self, span: Span) -> Passage:
        document, (start, end) = self._document, span
        text, address, line = document.passage(start, end), document.address(start, end), document.line(start)
        before, after = document.text[max(0, start - _AROUND) : start], document.text[end : end + _AROUND]
        return Passage(self._artifact, start, end, address, text, line, content_hash(text), before, after)


class _Asking(NamedTuple):
    """What is asked of one copy."""

    wanted: dict[str, Question]
    adapter: str | None
    options: dict[str, str]
    content: bytes
    """Names the bytes, and how they are read."""
    known: dict[str, Reply]


class Asker:
    def __init__(self, snapshot: Snapshot, cached: bool) -> None:
        self._snapshot = snapshot
        self._cache = Cache(snapshot.folder, "verify") if cached and snapshot.folder.exists else None
        self._readers: dict[str, _Reader] = {}
        self.replies: dict[tuple[str, Question], Reply] = {}
        self.unread: dict[str, C2SError] = {}
        """By artifact."""

    def ask(self, asked: Mapping[Copy, Sequence[Question]], label: str) -> None:
        copies, questions = {copy.artifact: copy for copy in asked}, defaultdict[str, list[Question]](list)
        for copy, each in asked.items():
            questions[copy.artifact] += each
        askings: dict[Copy, _Asking] = {}
        for artifact, copy in copies.items():
            if artifact not in self.unread:
                with self._noting_unread(artifact):
                    askings[copy] = self._asking(copy, questions[artifact])
        unanswered = [copy for copy, each in askings.items() if each.wanted.keys() - each.known.keys()]
        # PDFs and workbooks are read in processes of their own, so threads can wait for several.
        ahead = ReadAhead[Copy, _Reader](lambda copy: self._answer(copy, askings[copy]))
        ahead.expect([copy for copy in unanswered if copy.file])
        held = sum(reader.size for reader in self._readers.values())
        for copy in counted(unanswered, label, self._snapshot.progress):
            with self._noting_unread(copy.artifact):
                reader, asking = ahead.get(copy), askings[copy]
                if copy.artifact not in self._readers and (held := held + reader.size) < _MOST_HELD:
                    self._readers[copy.artifact] = reader
                if self._cache and copy.file:
                    newest = list(asking.known.items())[-max(_MOST_CACHED, len(asking.wanted)) :]
                    self._cache.put(copy.artifact, asking.content, dict(newest))
        for copy, (wanted, *_, known) in askings.items():
            if copy.artifact not in self.unread:
                self.replies.update(((copy.artifact, each), known[key]) for key, each in wanted.items())

    @contextmanager
    def _noting_unread(self, artifact: str) -> Iterator[None]:
        try:
            yield
        except C2SError as error:
            self.unread[artifact] = error

    def _asking(self, copy: Copy, questions: Sequence[Question]) -> _Asking:
        # Its citations may have named an encoding or an adapter.
        cited = self._cited.get(copy.artifact, ())
        adapter, options = (cited[-1].receipt.adapter, cited[-1].receipt.options or {}) if cited else (None, {})
        content, known = b"", None
        if self._cache and copy.file:
            content = _content(read_bytes(copy.artifact, copy.file.path), adapter, options)
            known = self._cache.get(copy.artifact, content, dict[str, Reply])
        return _Asking({_key(each): each for each in questions}, adapter, options, content, known or {})

    @cached_property
    def _cited(self) -> Mapping[str, Sequence[Citation]]:
        return self._snapshot.state.by_artifact()

    def _answer(self, copy: Copy, asking: _Asking) -> _Reader:
        """Adds the replies that `asking` lacks."""
        reader = self._readers.get(copy.artifact) or self._open(copy, asking)
        asking.known.update({key: reader.reply(each) for key, each in asking.wanted.items() if key not in asking.known})
        return reader

    def _open(self, copy: Copy, asking: _Asking) -> _Reader:
        if not copy.file:
            return _Reader(copy.artifact, self._snapshot.files.read(copy.artifact, None, {}).document, 0)
        data = read_bytes(copy.artifact, copy.file.path)
        if asking.content not in (b"", _content(data, asking.adapter, asking.options)):
            raise C2SError("artifact_unstable", f"{copy.artifact} changed while it was read.", "Try again.")
        opened = open_bytes(copy.artifact, data, asking.adapter, asking.options)
        return _Reader(copy.artifact, opened.document, len(data))


def _content(data: bytes, adapter: str | None, options: dict[str, str]) -> bytes:
    return xxh3_128_digest(data) + f"{adapter}{options}".encode()


def _key(question: Question) -> str:
    return xxh3_128_hexdigest("\0".join(question).encode(errors="replace"))
