"""The commands behind the code actions. Each takes one `Target`, and returns its operation's answer or refusal."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from lsprotocol import types
from msgspec import Struct

from ...answers import Problem, Refusal
from ...editor.answers import Mark, SavedAnswer
from ...editor.text import Point, Range
from ...errors import C2SError
from ...ledger.receipt import is_url
from ...publish.records import CandidateRecord, CitationRecord, name_of
from ...repository import Repository
from ..stdio import as_refusal
from . import wording
from .editor import Editor, declined, location, path_of


class _Position(Struct):
    line: int
    character: int


class _Range(Struct):
    start: _Position
    end: _Position


class Target(Struct, forbid_unknown_fields=True):
    uri: str | None = None
    range: _Range | None = None
    citation: str | None = None
    """Without it, the one at the range; the user chooses among several."""
    name: str | None = None

    @classmethod
    def at(cls, uri: str, where: Range, name: str | None = None) -> "Target":
        return cls(uri, _Range(_Position(*where[0]), _Position(*where[1])), name=name)

    @property
    def place(self) -> tuple[str, Range]:
        if self.uri is None or self.range is None:
            raise C2SError("usage", "The command names no place.", "Give it a `uri` and a `range`.")
        start, end = self.range.start, self.range.end
        return self.uri, (Point(start.line, start.character), Point(end.line, end.character))


Command = Callable[[Editor, Target], Awaitable[Struct]]


def _is_live(mark: Mark) -> bool:
    return mark.citation.status != "retracted"


async def _chosen_citation(
    editor: Editor, target: Target, fits: Callable[[Mark], bool] = _is_live, pointers: bool = False, lost: bool = False
) -> tuple[Repository, str]:
    if target.citation:
        return editor.repository(target.uri and path_of(target.uri)), target.citation
    uri, where = target.place
    found = await editor.inspect(uri, where)
    records: list[CitationRecord] = [mark.citation for mark in found.marks if fits(mark)]
    records += [pointer.citation for pointer in found.pointers if pointers and pointer.citation]
    records = records or [mark.citation for mark in found.lost if lost and where[0] != where[1]]
    records = list({record.citation_id: record for record in records}.values())
    if not records:
        raise C2SError("citation_not_found", "There is no citation here that this applies to.")
    chosen = await editor.choose("Which citation?", [*map(wording.choice, records)]) if records[1:] else 0
    return editor.repository(path_of(uri)), records[chosen].citation_id


async def _saved(editor: Editor, target: Target) -> tuple[Repository, SavedAnswer]:
    uri, where = target.place
    file = editor.file(uri)
    return file.repository, await editor.work(file.repository.saved_selection, file.path, file.text, where)


def _selection(saved: SavedAnswer) -> dict[str, Any]:
    """The hash refuses a file that changes between the look and the write."""
    return {
        "start": saved.start,
        "end": saved.end,
        "adapter": saved.adapter,
        "encoding": saved.encoding,
        "expected_content_hash": saved.content_hash,
    }


async def cite(editor: Editor, target: Target) -> Struct:
    repository, saved = await _saved(editor, target)
    answer = await editor.work(repository.cite_selection, saved.artifact, handle=target.name, **_selection(saved))
    what = f"{'Already cited as' if answer.existing else 'Cited'} {answer.preferred_handle or answer.citation_id}"
    editor.tell("\n".join([f"{what}: {wording.excerpt(answer.text, 200)}", *answer.warnings]))
    return answer


async def rename_handle(editor: Editor, target: Target) -> Struct:
    repository, ref = await _chosen_citation(editor, target, pointers=True)
    if (name := target.name) is None:
        now = (await editor.work(repository.show, ref)).citation
        hint = "Use its Rename on the cited words."
        name = await editor.ask(f"New handle for {name_of(now)}", now.preferred_handle or "", hint)
    answer = await editor.work(repository.set_handle, ref, name, action="rename")
    editor.tell(f"{answer.citation_id} is now {answer.preferred_handle}.")
    return answer


async def add_alias(editor: Editor, target: Target) -> Struct:
    repository, ref = await _chosen_citation(editor, target, pointers=True)
    if (name := target.name) is None:
        name = await editor.ask("New alias", "", "Use its Rename on the cited words, and type +ALIAS.")
    answer = await editor.work(repository.set_handle, ref, name, action="alias")
    editor.tell(f"{answer.preferred_handle or answer.citation_id} also answers to {name.strip()}.")
    return answer


async def open_(editor: Editor, target: Target) -> Struct:
    repository, ref = await _chosen_citation(editor, target, lambda _: True, pointers=True)
    answer = await editor.work(repository.show, ref)
    spots = (await editor.work(repository.definition, ref, buffers=editor.buffers())).spots
    window = editor.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        if spots:
            there = location(spots[0])
            await editor.window_show_document_async(types.ShowDocumentParams(there.uri, False, True, there.range))
        elif is_url(answer.citation.artifact):
            await editor.window_show_document_async(types.ShowDocumentParams(answer.citation.artifact, external=True))
    editor.tell(wording.citation_text(answer.citation))
    return answer


async def accept(editor: Editor, target: Target) -> Struct:
    repository, ref = await _chosen_citation(editor, target, lambda mark: mark.acceptable, lost=True)
    saved = (await _saved(editor, target))[1] if target.range else None
    shown = await editor.work(repository.show, ref)
    offers: list[CandidateRecord | str] = []
    try:
        await editor.work(repository.accept_current, ref)  # with no token it records nothing, and gives the offers
    except C2SError as error:
        if error.code == "no_candidate" and not (saved and saved.text):
            error.hint = "Select the new words and accept them, or retract it."  # its own hint names flags
            raise
        if error.code not in ("confirmation_required", "no_candidate"):
            raise
        offers += error.details.get("candidates", ())
    if saved:
        offers.sort(key=lambda each: isinstance(each, str) or not (each.start <= saved.end and saved.start <= each.end))
        if saved.text.strip() and all(isinstance(each, str) or each.text != saved.text.strip() for each in offers):
            offers.insert(0, saved.text.strip())
    for number, offer in enumerate(offers, 1):
        titles = ["Accept", *["Next"] * (number < len(offers))]
        if await editor.choose(wording.offer(shown.citation, shown.text, offer), titles) == 0:
            if isinstance(offer, CandidateRecord):
                answer = await editor.work(repository.accept_current, ref, token=offer.token)
            else:
                assert saved
                answer = await editor.work(repository.accept_current, ref, artifact=saved.artifact, **_selection(saved))
            editor.tell(f"{answer.preferred_handle or answer.citation_id} now cites {answer.current}.")
            return answer
    raise declined()


async def retract(editor: Editor, target: Target) -> Struct:
    repository, ref = await _chosen_citation(editor, target)
    answer = await editor.work(repository.retract, ref)
    editor.tell(f"Retracted {answer.preferred_handle or answer.citation_id}.")
    return answer


async def restore(editor: Editor, target: Target) -> Struct:
    repository, ref = await _chosen_citation(editor, target, lambda mark: not _is_live(mark))
    answer = await editor.work(repository.restore, ref)
    editor.tell(f"Restored {answer.preferred_handle or answer.citation_id}.")
    return answer


COMMANDS: dict[str, Command] = {
    "c2s.cite": cite,
    "c2s.renameHandle": rename_handle,
    "c2s.addAlias": add_alias,
    "c2s.open": open_,
    "c2s.accept": accept,
    "c2s.retract": retract,
    "c2s.restore": restore,
}


async def run(editor: Editor, command: Command, arguments: object) -> Any:
    try:
        try:
            (target,) = msgspec.convert(arguments, tuple[Target])
        except msgspec.ValidationError as error:
            hint = "Give one object, with `uri` and `range` or with `citation`."
            raise C2SError("usage", f"The command's arguments are not valid: {error}.", hint) from None
        return msgspec.to_builtins(await command(editor, target))
    except Exception as error:
        why = as_refusal(error)
        if why.code != "declined":
            editor.refuse(why)
        return msgspec.to_builtins(Refusal(False, Problem.of(why)))
