"""Serve an editor on standard input and output."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types

from ...errors import C2SError
from ...ledger.events import Actor
from ..stdio import BadMessage, as_refusal
from . import commands
from .diagnostics import Diagnostics
from .editor import Editor
from .features import FEATURES
from .wire import listen


def _follow_files(editor: Editor, diagnostics: Diagnostics) -> None:
    @editor.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        editor.options = params.initialization_options if isinstance(params.initialization_options, dict) else {}

    @editor.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        editor.texts[params.text_document.uri] = params.text_document.text
        diagnostics.refresh(params.text_document.uri)

    @editor.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        editor.texts[uri] = editor.workspace.get_text_document(uri).source
        diagnostics.refresh(uri)

    @editor.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        diagnostics.refresh(params.text_document.uri)

    @editor.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        editor.texts.pop(params.text_document.uri, None)
        diagnostics.refresh(params.text_document.uri)


def _add_feature(editor: Editor, method: str, options: Any, answer: Callable[[Editor, Any], Awaitable[object]]) -> None:
    @editor.feature(method, options)
    async def handle(params: Any) -> object:
        try:
            return await answer(editor, params)
        except C2SError:
            return None  # these come at every move of the cursor; the diagnostics tell what is wrong
        except Exception as error:
            editor.refuse(as_refusal(error))
            return None


def _add_command(editor: Editor, diagnostics: Diagnostics, name: str) -> None:
    @editor.command(name)
    async def handle(*arguments: Any) -> Any:
        answer = await commands.run(editor, commands.COMMANDS[name], arguments)
        diagnostics.refresh()
        return answer


async def _serve(editor: Editor) -> int:
    diagnostics = Diagnostics(editor)
    editor.on_open = diagnostics.watch
    _follow_files(editor, diagnostics)
    for feature in FEATURES:
        _add_feature(editor, *feature)
    for name in commands.COMMANDS:
        _add_command(editor, diagnostics, name)

    def lost(why: BadMessage) -> None:
        # It may have been a change. Positions in a text that we no longer have must not be cited.
        for uri in [uri for uri in editor.texts if f'"{uri}"'.encode() in why.ends.replace(b"\\/", b"/")]:
            del editor.texts[uri]
            diagnostics.refresh(uri)
        editor.tell(f"Cite2Site passed over a message from the editor. {why}", types.MessageType.Warning)

    try:
        await listen(editor.protocol, lost)
    except SystemExit as exit:
        return int(exit.code or 0)
    finally:
        diagnostics.close()
    return 0


def serve(repo: str | None, actor: Actor) -> int:
    """Until the editor says to exit, or goes. Returns the exit status."""
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it would log the files' text with a bad message
    return asyncio.run(_serve(Editor(repo, actor)))
