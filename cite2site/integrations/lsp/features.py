"""The requests that only look: code actions, hover, completion, definition and references; and rename."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from lsprotocol import types

from ...publish.records import name_of
from . import commands, wording
from .editor import Editor, from_lsp, location, to_lsp

_MOST_LOST = 5


async def code_actions(editor: Editor, params: types.CodeActionParams) -> list[types.CodeAction]:
    """Each citation at the range has actions of its own, so choosing an action chooses the citation."""
    uri, selected = params.text_document.uri, params.range.start != params.range.end
    found = await editor.inspect(uri, from_lsp(params.range))
    place = msgspec.to_builtins(commands.Target.at(uri, from_lsp(params.range)))
    actions = []

    def add(title: str, command: str, citation: str | None = None) -> None:
        kind = types.CodeActionKind.QuickFix if command == "accept" else None
        if not params.context.only or kind in params.context.only:
            call = types.Command(title, f"c2s.{command}", arguments=[place | {"citation": citation}])
            actions.append(types.CodeAction(title, kind, command=call))

    exact = [mark for mark in found.marks if mark.range == from_lsp(params.range) and mark.citation.current]
    if selected and found.adapter and not exact:
        add("Cite with C2S", "cite")
    for mark in found.marks:
        titles = {"renameHandle": "Rename handle", "addAlias": "Add alias", "open": "Open"}
        titles |= {"accept": "Accept"} if mark.acceptable else {}
        titles = {"restore": "Restore"} if mark.citation.status == "retracted" else titles | {"retract": "Retract"}
        for command, title in titles.items():
            add(f"{title}: {wording.choice(mark.citation)}", command, mark.citation.citation_id)
    for mark in found.lost[:_MOST_LOST] if selected else ():
        add(f"Accept the selection: {wording.choice(mark.citation)}", "accept", mark.citation.citation_id)
    for key, citation in {each.citation.citation_id: each.citation for each in found.pointers if each.citation}.items():
        add(f"Open: {wording.choice(citation)}", "open", key)
    return actions


async def hover(editor: Editor, params: types.HoverParams) -> types.Hover | None:
    found = await editor.inspect(params.text_document.uri, from_lsp(params.position))
    parts = [(wording.pointer_text(pointer), pointer.range) for pointer in found.pointers]
    parts += [(wording.citation_text(mark.citation), mark.range) for mark in found.marks]
    text = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(text for text, _ in parts))
    return types.Hover(text, to_lsp(parts[0][1])) if parts else None


async def completion(editor: Editor, params: types.CompletionParams) -> types.CompletionList | None:
    file = editor.file(params.text_document.uri)
    found = await editor.work(file.repository.completions, file.path, file.text, from_lsp(params.position)[0])
    if found.range is None:
        return None
    items = [
        types.CompletionItem(
            each.name,
            kind=types.CompletionItemKind.Reference,
            detail=each.detail,
            filter_text=f"{each.name} {each.detail}",
            text_edit=types.TextEdit(to_lsp(found.range), each.name),
        )
        for each in found.completions
    ]
    return types.CompletionList(found.more, items)


async def definition(editor: Editor, params: types.DefinitionParams) -> list[types.Location] | None:
    found = await editor.inspect(params.text_document.uri, from_lsp(params.position))
    return [location(spot) for spot in dict.fromkeys(each.target for each in found.pointers) if spot] or None


async def references(editor: Editor, params: types.ReferenceParams) -> list[types.Location]:
    file = editor.file(params.text_document.uri)
    found = await editor.work(file.repository.references, file.path, from_lsp(params.position), buffers=file.buffers)
    return [location(spot) for spot in found.spots]


async def prepare_rename(editor: Editor, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    found = await editor.inspect(params.text_document.uri, from_lsp(params.position))
    # In code, Rename is the language's own wherever there is another way to type a handle.
    if found.adapter == "code" and editor.options.get("input"):
        return None
    named = [(mark.citation, mark.range) for mark in found.marks if mark.citation.status != "retracted"]
    named += [(pointer.citation, pointer.range) for pointer in found.pointers if pointer.citation]
    if not named:
        return None
    return types.PrepareRenamePlaceholder(to_lsp(named[0][1]), name_of(named[0][0]))


async def rename(editor: Editor, params: types.RenameParams) -> types.WorkspaceEdit:
    """The way in which any editor can send a name. It changes the ledger, and never a file."""
    name = params.new_name.strip()
    target = commands.Target.at(params.text_document.uri, from_lsp(params.position), name.removeprefix("+"))
    await commands.run(editor, commands.add_alias if name.startswith("+") else commands.rename_handle, [target])
    return types.WorkspaceEdit(changes={})


FEATURES: list[tuple[str, Any, Callable[[Editor, Any], Awaitable[object]]]] = [
    (types.TEXT_DOCUMENT_CODE_ACTION, None, code_actions),
    (types.TEXT_DOCUMENT_HOVER, None, hover),
    (types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[":", "-"]), completion),
    (types.TEXT_DOCUMENT_DEFINITION, None, definition),
    (types.TEXT_DOCUMENT_REFERENCES, None, references),
    (types.TEXT_DOCUMENT_PREPARE_RENAME, None, prepare_rename),
    (types.TEXT_DOCUMENT_RENAME, None, rename),
]
