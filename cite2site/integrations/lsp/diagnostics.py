"""Keep the open files' diagnostics and marks in step with typing, saves and other processes' writes."""

import asyncio
from threading import Event, Thread

from lsprotocol import types

from ...editor.answers import OutlineAnswer, PlacedFinding
from ...errors import C2SError
from ...repository import Repository
from ..stdio import as_refusal
from .editor import Editor, to_lsp

_PAUSE = 0.15
"""Seconds without a change before looking."""
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
# An editor opens many files that are none of our business.
_NOT_OURS = {"repository_not_found", "path_outside_roots", "buffer_unsaved", "usage"}


class Diagnostics:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._stale: dict[str, None] = {}
        self._task: asyncio.Task[None] | None = None
        self._stop, self._watchers = Event(), list[Thread]()

    def refresh(self, first: str | None = None) -> None:
        """All open files, since a note's findings follow from other files."""
        self._stale = dict.fromkeys([*filter(None, [first]), *self._stale, *self._editor.texts])
        if self._task:
            self._task.cancel()
        self._task = asyncio.ensure_future(self._catch_up())

    async def _catch_up(self) -> None:
        await asyncio.sleep(_PAUSE)
        for uri in list(self._stale):
            self._publish(uri, await self._outline(uri))
            del self._stale[uri]

    async def _outline(self, uri: str) -> OutlineAnswer | C2SError:
        try:
            file = self._editor.file(uri)
            return await self._editor.work(file.repository.outline, file.path, buffers=file.buffers)
        except Exception as error:
            why = as_refusal(error)
            return OutlineAnswer(marks=[], findings=[]) if why.code in _NOT_OURS else why

    def _publish(self, uri: str, outline: OutlineAnswer | C2SError) -> None:
        if isinstance(outline, C2SError):
            # No diagnostics would read as "all is well".
            top, message = types.Position(0, 0), f"Citations cannot be checked. {outline.message} {outline.hint}"
            found = [types.Diagnostic(types.Range(top, top), message, _SEVERITIES["error"], outline.code, source="c2s")]
        else:
            found = [_diagnostic(placed) for placed in outline.findings]
        self._editor.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))
        if self._editor.options.get("marks"):
            marks = [
                {
                    "range": to_lsp(mark.range),
                    "citation": mark.citation.citation_id,
                    "status": mark.citation.status,
                    "acceptable": mark.acceptable,
                }
                for mark in (outline.marks if isinstance(outline, OutlineAnswer) else ())
            ]
            self._editor.protocol.notify("c2s/marks", {"uri": uri, "marks": marks})

    def watch(self, repository: Repository) -> None:
        """Not through the client, as some do not watch, and none watches the named roots."""
        loop = asyncio.get_running_loop()

        def follow() -> None:
            try:
                for _ in repository.saves(self._stop):
                    loop.call_soon_threadsafe(self.refresh)
            except C2SError as error:
                message = f"{error.message} Diagnostics will follow only what this editor does. {error.hint}"
                loop.call_soon_threadsafe(self._editor.tell, message, types.MessageType.Warning)

        self._watchers.append(Thread(target=follow))
        self._watchers[-1].start()

    def close(self) -> None:
        self._stop.set()
        for watcher in self._watchers:
            watcher.join()


def _diagnostic(placed: PlacedFinding) -> types.Diagnostic:
    finding = placed.finding
    message = f"{finding.message} {finding.hint}".strip()
    return types.Diagnostic(to_lsp(placed.range), message, _SEVERITIES[finding.severity], finding.code, source="c2s")
