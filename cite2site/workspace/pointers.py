"""The sentences that point at a citation with `[cite:]`, for the acceptance that outdates them."""

from collections import defaultdict
from contextlib import suppress

from ..notes.note import POINTER, Marker, Note
from ..notes.pointing import names, sentence_hash
from ..notes.syntax import parse_note
from ..replay.outcome import Unreadable
from ..replay.state import Citation, State
from .evidence import Files
from .notes import note_names


class Pointers:
    """Reads the notes once for all of an operation's acceptances, and parses only those that name the citation."""

    def __init__(self, files: Files) -> None:
        self._paths: dict[str, set[str]] = defaultdict(set)
        """By a pointer's name, in lower case."""
        self._texts: dict[str, str] = {}
        self._parsed: dict[str, tuple[Note, dict[str, list[Marker]]]] = {}
        for path in note_names(files.folder):
            with suppress(Unreadable):  # `check` reports it
                if "cite:" in (text := files.note_text(path)).lower():
                    self._texts[path] = text
                    for _, name in POINTER.findall(text):
                        self._paths[name.lower()].add(path)

    def _markers(self, path: str, name: str) -> list[tuple[Note, Marker]]:
        if path not in self._parsed:
            note, by_name = Note(path, ""), defaultdict(list)
            with suppress(Unreadable):
                note = parse_note(path, self._texts[path])
            for marker in note.markers:
                by_name[marker.name.lower() if marker.kind == "cite" else ""].append(marker)
            self._parsed[path] = note, by_name
        note, found = self._parsed[path]
        return [(note, marker) for marker in found[name]]

    def sentences(self, state: State, citation: Citation) -> tuple[str, ...]:
        """A hash of each that points at the citation, as the notes have them now."""
        events = [*citation.acceptances, *(citation.names or {}).values()]
        formers = [name for event in events if (name := getattr(event, "former", None))]
        spelled = {citation.id, *(citation.names or ()), *formers, *(name.removeprefix("sha256:") for name in formers)}
        hashes = {
            sentence_hash(citation.id, note, marker)
            for name in map(str.lower, spelled)
            for path in self._paths.get(name, ())
            for note, marker in self._markers(path, name)
            if names(state, citation, marker.name)
        }
        return tuple(sorted(hashes))
