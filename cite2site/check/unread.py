"""Pointers in docs that the config does not take for notes. Their writer would think that they were checked."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ..errors import C2SError
from ..findings import Finding, new_finding
from ..workspace.notes import note_matcher, note_text
from ..workspace.snapshot import Snapshot
from ..workspace.tree import artifact_name, patterns, walk
from .shards import Part

_OTHER_DOCS = (".rst", ".adoc", ".asciidoc", ".qmd", ".rmd")
_POINTER = re.compile(r"(?<!`)\[cite:([\w.-]{1,64})\]")


def unread_pointers(snapshot: Snapshot, part: Part | None) -> Iterator[Finding]:
    """One finding for each such file, at its first pointer to a citation that exists."""
    folder, state = snapshot.folder, snapshot.state
    if not state.citations or not (settings := folder.config().notes).include:
        return
    is_note, is_excluded = note_matcher(folder), patterns(settings.exclude).match_file
    for path in walk(folder.project):
        if not path.lower().endswith(_OTHER_DOCS) or is_note(path) or is_excluded(path):
            continue
        name, text = artifact_name(None, path), ""
        with suppress(C2SError):
            text = note_text(name, folder.project / path) if part is None or part(name) else ""
        for found in _POINTER.finditer(text):
            if found[1].upper() in state.citations or state.owners(found[1]):
                message = f"{found[0]} is not checked, because this file is not one of the notes."
                yield new_finding("pointers_unread", message, (name, text.count("\n", 0, found.start()) + 1))
                break
