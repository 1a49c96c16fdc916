"""Cards for a page that a site builder is rendering. It hands over the text, and not the file's name."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ..notes.claims import Use
from ..notes.note import Marker, Note
from ..notes.syntax import parse_note
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import survey
from .cards import Cards, PageCards
from .showing import disclosure, record_of


class Carded(NamedTuple):
    note: Note
    uses: list[Use]
    """One for each card. Footnotes that are only remarks have none."""
    page: PageCards


def _identity(note: Note, marker: Marker) -> object:
    """What a marker has in common in its note's file and in the text that the builder hands over."""
    definition = note.definitions.get(marker.name) if marker.kind == "footnote" else None
    return (
        marker.kind,
        marker.name,
        " ".join(note.text[slice(*note.claim_at(marker))].split()),
        definition and definition.hash,
    )


class PageCarder:
    def __init__(self, workspace: Workspace) -> None:
        snapshot = Snapshot(workspace)
        self._survey = found = survey(snapshot)
        policy = disclosure(snapshot, None)
        self._cards = Cards(found, policy, lambda each: record_of(snapshot, policy, each, found.outcomes[each.id]))
        self._uses: dict[object, dict[str, list[Use]]] = defaultdict(lambda: defaultdict(list))
        for path, uses in found.uses.items():
            for use in uses:
                self._uses[_identity(found.notes[path], use.marker)][path].append(use)

    def __call__(self, text: str) -> Carded:
        note = parse_note("", text)
        identities = [_identity(note, marker) for marker in note.markers]
        path, seen, uses = self._note_path(note, identities), Counter[object](), []
        for use, identity in zip(self._survey.uses_without_links(note), identities, strict=True):
            # A link holds for its own note's very sentence, and for no other.
            known = self._uses.get(identity, {}).get(path, [])[seen[identity] :]
            seen[identity] += 1
            use = use._replace(claims=known[0].claims) if known else use
            if use.claims or use.marker.kind != "footnote":
                uses.append(use)
        return Carded(note, uses, self._cards.page(path, uses, own_words=True))

    def _note_path(self, note: Note, identities: list[object]) -> str:
        """The note that this text is: the one that ends in it, or else alone has most of its markers."""
        votes = Counter(path for identity in identities for path in self._uses.get(identity, ()))
        most = max(votes.values(), default=0)
        best = [path for path, count in votes.items() if count == most and 2 * count > len(identities)]
        if len(best) > 1:
            words = " ".join(note.text.split())
            best = [path for path in best if " ".join(self._survey.notes[path].text.split()).endswith(words)]
        return best[0] if len(best) == 1 else ""
