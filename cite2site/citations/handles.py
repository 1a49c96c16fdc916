"""Handles: which names are allowed, and the events that give and take them."""

import re
import unicodedata
from typing import get_args

from ..errors import C2SError
from ..ledger.events import HANDLE_PATTERN, AnyEvent, HandleAction, HandleBound, HandleRetired
from ..publish.site.groups import is_reserved
from ..replay.state import Citation, State
from ..workspace.snapshot import About, Workspace
from .answers import ChangeAnswer
from .remarks import change
from .requests import SetHandle


def available(state: State, citation_id: str | None, handle: str, reuse: bool = False) -> str:
    """The handle as it will be recorded, if this citation may have it."""
    handle = handle.strip()
    if not re.fullmatch(HANDLE_PATTERN, handle) or is_reserved(handle):
        raise C2SError(
            "handle_invalid",
            f"{handle!r} cannot be a handle, which must be safe as a file name and in a URL.",
            "Use up to 64 letters a-z, digits, '-', '_' or '.', beginning with a letter or digit. "
            "Names that Windows reserves, such as CON, are out.",
        )
    others = [owner for owner in state.owners(handle) if owner != citation_id]
    if handle.upper() in state.citations and handle.upper() != citation_id:
        others.append(handle.upper())
    if others:
        hint = f"Choose another, or retire it: `c2s set-handle {others[0]} --handle {handle} --action retire`."
        raise C2SError("handle_taken", f"The handle {handle!r} names {others[0]}.", hint, citation_id=others[0])
    retired = [event for event in state.holders.get(handle.lower(), {}).values() if isinstance(event, HandleRetired)]
    former = [event.citation_id for event in sorted(retired, key=lambda event: (event.clock, event.id))]
    if former and not reuse and citation_id not in (*state.owners(handle), former[-1]):
        raise C2SError(
            "handle_retired",
            f"The handle {handle!r} is retired. It named {former[-1]}, and published links may still use it.",
            "Choose another, or give it to this citation with `c2s set-handle --reuse`.",
            citation_id=former[-1],
        )
    return handle


def set_handle(workspace: Workspace, request: SetHandle) -> ChangeAnswer:
    about = About(request.ref, names=[request.handle])
    return change(workspace, about, lambda state, citation: _naming(state, citation, request))


def _naming(state: State, citation: Citation, request: SetHandle) -> list[AnyEvent]:
    handle, action = request.handle, request.action
    if action not in get_args(HandleAction):
        raise C2SError("usage", f"{action!r} is not an action.", "Use bind, rename, alias or retire.")
    names = citation.names or {}
    for own in (request.previous_handle, handle if action == "retire" else None):
        if own is not None and own.strip().lower() not in names:
            hint = f"`c2s show {citation.id}` lists its names."
            raise C2SError("handle_not_bound", f"{own!r} is not a name of {citation.id}.", hint)
    held = names.get(handle.strip().lower())
    if action == "retire":
        return [HandleRetired(citation.id, held.handle)] if isinstance(held, HandleBound) else []
    handle = available(state, citation.id, handle, request.reuse)
    if action == "alias":
        return [] if isinstance(held, HandleBound) else [HandleBound(citation.id, handle, "alias")]
    if handle == citation.preferred_handle:
        return []
    return [HandleBound(citation.id, handle, "rename" if citation.preferred_handle else "bind")]


def from_first_line(text: str) -> str:
    line = unicodedata.normalize("NFKD", text.partition("\n")[0].casefold())
    line = "".join(char for char in line if not unicodedata.combining(char) and char not in "'’")
    handle = "-".join(re.findall(r"[a-z0-9]+", line.lower()))[:64].rstrip("-")
    if not handle:
        message = "The passage's first line has no letter a-z or digit to make a handle from."
        raise C2SError("handle_invalid", message, "Give one with --handle.")
    return handle
