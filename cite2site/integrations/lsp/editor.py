"""The connection to one editor: its open files, their repositories, and the ways to talk to its user."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from ... import __version__
from ...editor.answers import InspectAnswer, Spot
from ...editor.text import Point, Range
from ...errors import C2SError
from ...ledger.events import Actor
from ...repository import Repository

_Result = TypeVar("_Result")
_Given = ParamSpec("_Given")


class File(NamedTuple):
    """An open file, as it was when a request came."""

    repository: Repository
    path: str
    buffers: dict[str, str]

    @property
    def text(self) -> str:
        return self.buffers[self.path]


class Editor(LanguageServer):
    def __init__(self, repo: str | None, actor: Actor) -> None:
        # Whole texts: pygls misplaces a partial change after a form feed or U+2028.
        super().__init__("c2s", __version__, types.TextDocumentSyncKind.Full)
        self.texts: dict[str, str] = {}
        """By URI."""
        self.options: dict[str, Any] = {}
        self.on_open: Callable[[Repository], None] = lambda _: None
        self._repo, self._actor = repo, actor
        self._repositories: dict[Path, Repository] = {}
        self._worker = ThreadPoolExecutor(1)

    def repository(self, path: str | None = None) -> Repository:
        """That of --repo; or else the nearest above the file; or else the workspace's, as for a file in a root."""
        found = Repository(self._repo) if self._repo else None
        if not found and path:
            with suppress(C2SError):
                found = Repository(cwd=Path(path).parent)
        project = (found or Repository(cwd=self.workspace.root_path or (Path(path).parent if path else "."))).project
        if project not in self._repositories:
            self._repositories[project] = Repository(project, actor=self._actor)
            self.on_open(self._repositories[project])
        return self._repositories[project]

    def file(self, uri: str) -> File:
        if (path := path_of(uri)) is None:
            raise C2SError("buffer_unsaved", "This text is not in a file.", "Save it in the project first.")
        if uri not in self.texts:
            raise C2SError("usage", f"The editor has not sent the text of {path}.", "Open it, or open it again.")
        return File(self.repository(path), path, self.buffers())

    def buffers(self) -> dict[str, str]:
        return {path: text for uri, text in self.texts.items() if (path := path_of(uri))}

    async def work(self, job: Callable[_Given, _Result], *args: _Given.args, **named: _Given.kwargs) -> _Result:
        """One job at a time, in order, while messages are still read."""
        return await asyncio.wrap_future(self._worker.submit(job, *args, **named))

    async def inspect(self, uri: str, where: Range) -> InspectAnswer:
        file = self.file(uri)
        return await self.work(file.repository.inspect, file.path, where, buffers=file.buffers)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))

    def refuse(self, error: C2SError) -> None:
        self.tell(f"{error.message} {error.hint}".strip() + f" [{error.code}]", types.MessageType.Error)

    async def choose(self, message: str, titles: Sequence[str]) -> int:
        actions = [types.MessageActionItem(title) for title in titles]
        asked = types.ShowMessageRequestParams(types.MessageType.Info, message, actions)
        chosen = await self.window_show_message_request_async(asked)
        if chosen is None or chosen.title not in titles:
            raise declined()
        return titles.index(chosen.title)

    async def ask(self, prompt: str, value: str, otherwise: str) -> str:
        """LSP cannot ask for text. A client that can says so with the option `input`."""
        if not self.options.get("input"):
            raise C2SError("usage", "This editor cannot ask for a name.", otherwise)
        typed = await self.protocol.send_request_async("c2s/input", {"prompt": prompt, "value": value})
        if not isinstance(typed, str) or not typed.strip():
            raise declined()
        return typed


def declined() -> C2SError:
    return C2SError("declined", "Nothing was recorded.")


def path_of(uri: str) -> str | None:
    return to_fs_path(uri) if uri.startswith("file:") else None


def from_lsp(where: types.Range | types.Position) -> Range:
    start, end = (where.start, where.end) if isinstance(where, types.Range) else (where, where)
    return Point(start.line, start.character), Point(end.line, end.character)


def to_lsp(where: Range) -> types.Range:
    return types.Range(types.Position(*where[0]), types.Position(*where[1]))


def location(spot: Spot) -> types.Location:
    return types.Location(from_fs_path(spot.path) or "", to_lsp(spot.range))
