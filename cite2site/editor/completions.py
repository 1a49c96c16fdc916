"""The names that a pointer can take."""

import re
from collections.abc import Iterator
from itertools import islice

from ..ledger.events import HandleBound
from ..workspace.snapshot import Snapshot, Workspace
from .answers import Completion, CompletionsAnswer
from .buffers import is_note
from .requests import Completions
from .text import Lines

_MOST_COMPLETIONS = 100
_TYPING = re.compile(r"(?:\[(?:[^\[\]]*[,;] ?)?(src|cite):|\[\^kb-)([\w.-]*)$", re.IGNORECASE)


def completions(workspace: Workspace, request: Completions) -> CompletionsAnswer:
    snapshot, lines, at = Snapshot(workspace), Lines(request.text), request.at
    end = lines.offset(at)
    typing = _TYPING.search(lines.text, max(lines.line(at[0])[0], end - 300), end)
    if not typing or not is_note(snapshot, snapshot.files.roots.name_of(request.path)):
        return CompletionsAnswer()
    found = list(islice(_names(snapshot, (typing[1] or "fact").lower(), typing[2].lower()), _MOST_COMPLETIONS + 1))
    return CompletionsAnswer(
        range=lines.range(*typing.span(2)), completions=found[:_MOST_COMPLETIONS], more=len(found) > _MOST_COMPLETIONS
    )


def _names(snapshot: Snapshot, kind: str, typed: str) -> Iterator[Completion]:
    state = snapshot.state
    if kind == "cite":
        for citation in state.citations.values():
            for name in citation.handles(HandleBound) or [citation.id]:
                if typed in name.lower() and not citation.retracted:
                    yield Completion(name, str(citation.receipt.place))
    elif kind == "src":
        for key, source in state.sources.by_key.items():
            # No one knows a key by heart.
            about = ", ".join([source.fields.title or "", *source.fields.authors])
            if typed in f"{key} {source.fields.citekey or ''} {about}".lower() and not source.withdrawn:
                yield Completion(key, about)
    else:
        for name, fact in state.facts.items():
            if typed in name:
                yield Completion(fact.name, f"{fact.value} {fact.unit or ''}".strip() + f", as of {fact.as_of}")
