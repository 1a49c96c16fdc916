"""Put questions to the copies of works. Each copy is read once for all of its questions, or not at all if cached."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from cite2site_adapters import Document, Span

from ...anchoring.forms import content_hash
from ...errors import C2SError
from ...replay.outcome import Unreadable
from ...sources.library import Copy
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
    def __init__(self, artifact: str, document: Document) -> None:
        from ...anchoring.quoted import QuotedDocument
        from ...anchoring.select import is_pictures

        if not document.text.strip() or is_pictures(document, 0, len(document.text)):
            raise Unreadable("unsupported", "artifact_image_only", f"{artifact} has no text. It may need OCR.")
        self._artifact, self._document, self._quoted = artifact, document, QuotedDocument(document)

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


class Asker:
    def __init__(self, snapshot: Snapshot, cached: bool) -> None:
        self._snapshot = snapshot
        self._cache = Cache(snapshot.folder, "verify") if cached and snapshot.folder.exists else None
        self._readers: dict[str, _Reader] = {}
        self._held = 0
        self.replies: dict[tuple[str, Question], Reply] = {}
        self.unread: dict[str, C2SError] = {}
        """By artifact."""

    def ask(self, copy: Copy, questions: Iterable[Question]) -> None:
        artifact = copy.artifact
        wanted = {_key(each): each for each in questions if (artifact, each) not in self.replies}
        if not wanted or artifact in self.unread:
            return
        try:
            data = read_bytes(artifact, copy.file.path) if copy.file else b""
            # Its citations may have named an encoding or an adapter.
            cited = self._snapshot.state.by_artifact().get(artifact, ())
            adapter, options = (cited[-1].receipt.adapter, cited[-1].receipt.options or {}) if cited else (None, {})
            cache, content = self._cache if copy.file else None, xxh3_128_digest(data) + f"{adapter}{options}".encode()
            known = (cache and cache.get(artifact, content, dict[str, Reply])) or {}
            if fresh := {key: question for key, question in wanted.items() if key not in known}:
                reader = self._readers.get(artifact) or self._open(copy, data, adapter, options)
                known |= {key: reader.reply(question) for key, question in fresh.items()}
                if cache:
                    cache.put(artifact, content, dict(list(known.items())[-max(_MOST_CACHED, len(wanted)) :]))
        except C2SError as error:
            self.unread[artifact] = error
        else:
            self.replies.update(((artifact, question), known[key]) for key, question in wanted.items())

    def _open(self, copy: Copy, data: bytes, adapter: str | None, options: dict[str, str]) -> _Reader:
        if copy.file:
            opened = open_bytes(copy.artifact, data, adapter, options)
        else:
            opened = self._snapshot.files.read(copy.artifact, None, {})
        reader = _Reader(copy.artifact, opened.document)
        if (held := self._held + len(data)) < _MOST_HELD:
            self._readers[copy.artifact], self._held = reader, held
        return reader


def _key(question: Question) -> str:
    return xxh3_128_hexdigest("\0".join(question).encode(errors="replace"))
