"""Which words of its citation a `[cite:]` sentence was written against."""

import re
import shlex

from ..anchoring.fingerprint import keyed_hash
from ..anchoring.stream import loosen
from ..ledger.subjects.citations import evidence_of
from ..replay.state import Citation, State
from .note import Marker, Note, reading


def names(state: State, citation: Citation, name: str) -> bool:
    """It also holds for a handle that two branches gave out, and needs no other citation's events."""
    return name.upper() == citation.id or citation.id in state.owners(name)


def pointers_at(state: State, citation: Citation, note: Note) -> list[Marker]:
    return [marker for marker in note.markers if marker.kind == "cite" and names(state, citation, marker.name)]


def sentence_hash(citation_id: str, note: Note, marker: Marker) -> str:
    """The same under another handle, note name or line width. The ID keeps one guess from serving for all citations."""
    start, end = note.claim_at(marker)
    # A question mark may stand after the markers.
    words = reading(re.sub(r"\n[ \t>]+", "\n", note.text[start:end])) + "?" * note.text.startswith("?", note.reach(end))
    return keyed_hash("pointer", citation_id, loosen(words).rstrip(" .:;。"))


def written_against(citation: Citation) -> dict[str, str]:
    """By a sentence's hash, the evidence that was in force before the first acceptance to outdate it."""
    found: dict[str, str] = {}
    numbers = {event.id: number for number, event in enumerate(citation.acceptances)}
    for number, event in enumerate(citation.acceptances):
        # After a merge, the one before it in the ledger need not be one that its writer saw.
        seen = next((numbers[key] for key in reversed(event.supersedes) if key in numbers), number - 1)
        if event.outdates and number:
            found = dict.fromkeys(event.outdates, evidence_of(citation.acceptances[: seen + 1])) | found
    return found


def link_command(citation: Citation, path: str, marker: Marker | None, occurrence: int | None) -> str:
    """What links a marker's sentence. It holds none of its words."""
    footnote = ["--footnote", marker.name] if marker and marker.kind == "footnote" else []
    which = ["--occurrence", str(occurrence)] if occurrence else []
    return shlex.join(["c2s", "link", citation.id, "--note", path, *footnote, *which])
