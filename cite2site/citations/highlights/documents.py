"""Which artifact a highlight is on, from the name that Zotero or Hypothesis has for it."""

import os
import re
import shlex
from collections.abc import Collection
from hashlib import md5
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ...errors import C2SError
from ...ledger.receipt import is_url
from ...operation import listed
from ...workspace.artifacts import read_bytes
from ...workspace.roots import SEALED, Roots
from ..requests import Highlights
from .zotero import RELATIVE, STORED

_URN = "urn:x-pdf:"
_FILE_ID = re.compile(rb"/ID\s*\[\s*<([0-9a-fA-F]+)>")


def name_within_roots(roots: Roots, typed: str, folder: Path | None = None) -> str:
    """A file outside them is refused with the command that would allow `folder`, or else its own folder."""
    try:
        return roots.name_of(typed)
    except C2SError as error:
        if error.code == "path_outside_roots" and SEALED.isdisjoint((path := roots.typed_path(typed)).parts):
            names = ("papers" + (str(number) if number > 1 else "") for number in count(1))
            name = next(name for name in names if name not in roots.mapped)
            error.hint = f"To allow it, run `c2s root add {name} {shlex.quote(str(folder or path.parent))}`."
        raise


class Documents:
    def __init__(self, roots: Roots, request: Highlights, sources: Collection[str]) -> None:
        self._roots, self._sources = roots, sources
        beside = roots.typed_path(request.file).parent / "storage"
        self._folders = {STORED: beside if request.storage is None else roots.typed_path(request.storage)}
        if request.linked is not None:
            self._folders[RELATIVE] = roots.typed_path(request.linked)
        self._given: dict[str, str] = {}
        self._by_file_name: dict[str, list[str]] = {}
        for source in sources:
            self._by_file_name.setdefault(unquote(source.replace("\\", "/").rpartition("/")[2]), []).append(source)
        for typed in listed(request.artifacts):
            self._given |= self._mapping(str(typed))

    def _mapping(self, typed: str) -> dict[str, str]:
        for sign in re.finditer("=", typed):
            if typed[: sign.start()] in self._sources:
                return {typed[: sign.start()]: name_within_roots(self._roots, typed[sign.end() :])}
        hint = "Give --artifact URI=PATH, with the URI as a rejected highlight shows it."
        unmatched = C2SError("usage", f"--artifact {typed} matches no one document that has highlights.", hint)
        if not self._roots.typed_path(typed).is_file():
            raise unmatched
        name = name_within_roots(self._roots, typed)
        path = self._roots.path_of(name)
        named = self._by_file_name.get(path.name, [])
        matched = [urn for urn in _urns(read_bytes(name, path)) if urn in self._sources] + named * (len(named) == 1)
        if not matched and len(self._sources) != 1:
            raise unmatched
        return dict.fromkeys(matched or self._sources, name)

    def artifact(self, source: str) -> str:
        if source in self._given:
            return self._given[source]
        for start, folder in self._folders.items():
            if source.startswith(start):
                return name_within_roots(self._roots, str(folder / source.removeprefix(start)), folder)
        if source.startswith(RELATIVE):
            hint = "Give --linked DIR, as Zotero's settings have it under Files and Folders."
            raise C2SError("highlight_unmapped", f"{source} lies in Zotero's base directory for linked files.", hint)
        if source.startswith(("file:///", "file://localhost/")):
            path = unquote(urlsplit(source).path)
            source = path[1:] if re.match("/[A-Za-z]:", path) else path
        if is_url(source) or os.path.isabs(source):
            return name_within_roots(self._roots, source)
        hint = f"Give its file: --artifact {shlex.quote(f'{source}=')}PATH"
        raise C2SError("highlight_unmapped", f"{source} names no file on this machine.", hint)


def _urns(data: bytes) -> list[str]:
    """What Hypothesis may call a PDF: the ID in its trailer, or else a hash of its first bytes."""
    ids = [found.decode().lower() for found in _FILE_ID.findall(data)]
    return [_URN + each for each in (*ids, md5(data[:1024], usedforsecurity=False).hexdigest())]
