"""Cards for a page that a site builder is rendering. Its text may differ from the file's, as by included snippets."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from posixpath import basename
from typing import NamedTuple

from msgspec.structs import replace

from ..errors import C2SError
from ..notes.claims import Claim, Use
from ..notes.markdown import footnote_works
from ..notes.note import Link, Marker, Note
from ..notes.syntax import parse_note
from ..operation import StrPath
from ..workspace.notes import note_names, note_text
from ..workspace.snapshot import Snapshot
from ..workspace.survey import survey
from .cards import Cards, CitedWork, PageCards, Quotation, Reading
from .page_markers import key_markers, markers_at, redefined, sentence_of
from .showing import disclosure, record_of

_ENDING = 24
"""So many characters of a note's end are its key in an index."""


class PageReadings(NamedTuple):
    readings: Mapping[Marker, Reading]
    """It lacks a `[@name]` that is no reference, since there is no library at all."""
    problems: Sequence[str]
    """Such as a library that cannot be read."""


Reader = Callable[[str, str, Sequence[Marker]], PageReadings]
"""Given a page's path, its text and its markers, it finds their works and compares their quotations."""


class Carded(NamedTuple):
    note: Note
    uses: list[Use]
    """One for each card. Footnotes that are only remarks have none."""
    page: PageCards
    quotations: list[list[Quotation]]
    """For each card."""
    starts: set[int]
    """Of all that was read as a marker, with or without a card."""
    problems: Sequence[str]


def _flat(text: str) -> str:
    return " ".join(text.split())


def _identity(note: Note, marker: Marker) -> object:
    """What a marker has in common in its note's file and in the text that the builder hands over."""
    definition = note.definitions.get(marker.name) if marker.kind == "footnote" else None
    return marker.kind, marker.name, _flat(note.text[slice(*sentence_of(note, marker))]), definition and definition.hash


class PageCarder:
    def __init__(self, snapshot: Snapshot, read: Reader) -> None:
        self._snapshot, self._read = snapshot, read
        self._survey = found = survey(snapshot)
        policy = disclosure(snapshot, None)
        self._cards = Cards(found, policy, lambda each: record_of(snapshot, policy, each, found.outcomes[each.id]))
        self._uses: dict[object, dict[str, list[Use]]] = defaultdict(lambda: defaultdict(list))
        for path, uses in found.uses.items():
            for use in uses:
                self._uses[_identity(found.notes[path], use.marker)][path].append(use)
        self._find_linked_keys()

    def __call__(
        self, text: str, file: StrPath | None = None, written: str | None = None, also: Collection[int] = ()
    ) -> Carded:
        """`file` is the page's, where the builder tells. `written` is its text before anything was included.

        `also` are the offsets of markers that the builder shows, in what a note's parser takes for code.
        """
        note, written = parse_note("", text), text if written is None else written
        keys = key_markers(note)
        unread = dict.fromkeys(markers_at(note, also))
        note.markers += [each for each in unread if each.kind != "key"]
        note.markers.sort(key=lambda marker: marker.start)
        keys += [each for each in unread if each.kind == "key"]
        bare = sorted([*self._survey.uses_without_links(note), *(Use(each, []) for each in keys)], key=_start)
        path = self._path_of(file) or self._recognised(note if written == text else parse_note("", written), written)
        readings, problems = self._read(path, text, [use.marker for use in bare]) if bare else PageReadings({}, ())
        linked, unsure, uses = self._linked(note, bare, path, written), redefined(note), []
        for use in bare:
            if use.marker.kind == "footnote" and use.marker.name in unsure:
                continue
            use = self._completed(note, use, linked.get(use.marker, []), readings.get(use.marker))
            if use.marker in unread:  # `check` does not watch it, so it earns no tick
                use = use._replace(claims=[_unconfirmed(claim) for claim in use.claims])
            is_pointer = use.marker.kind != "footnote" and (use.marker.kind != "key" or use.marker in readings)
            if use.claims or is_pointer:
                uses.append(use)
        page = self._cards.page(path, uses, True, readings)
        quotations = [
            self._cards.quotations(use, card, readings.get(use.marker, Reading()))
            for use, card in zip(uses, page.cards, strict=True)
        ]
        return Carded(note, uses, page, quotations, {use.marker.start for use in bare}, problems)

    def _find_linked_keys(self) -> None:
        """Note the linked passages, such as those of `verify --record`, that speak for each `[@key]`."""
        passages = defaultdict(list)
        for claim in self._survey.claims:
            if claim.kind == "passage" and claim.span and claim.citation:
                passages[claim.path].append(claim)
        for path in passages.keys() & self._texts.keys() if passages else ():
            note = Note(path, self._texts[path])
            uses = [Use(marker, []) for marker in key_markers(note)]
            for claim in passages[path] if uses else ():
                assert claim.span
                for use in _within(uses, *claim.span) or _within(uses, *note.sentences_around(claim.span)):
                    use.claims.append(claim)
            for use in uses:
                self._uses[_identity(note, use.marker)][path].append(use)

    def _linked(self, note: Note, uses: list[Use], path: str, written: str) -> dict[Marker, list[Claim]]:
        """A link holds for its own note's very sentence, on that note's page or on one that includes it."""
        found, seen, flat, own = {}, Counter[object](), _flat(note.text), _flat(written)
        included: dict[str, bool] = {}
        for use in uses:
            homes = self._uses.get(identity := _identity(note, use.marker), {})
            if path in homes:
                known = homes[path][seen[identity] :]
            else:
                for other in homes.keys() - included.keys():
                    included[other] = self._is_included(other, flat, own)
                others = [other for other in homes if included[other]]
                # A snippet may be included twice.
                known = homes[others[0]][seen[identity] % len(homes[others[0]]) :] if len(others) == 1 else []
            seen[identity] += 1
            found[use.marker] = known[0].claims if known else []
        # A plugin may rewrite a sentence, as by filling in `{{ name }}`. That must not earn it a tick.
        doubted = self._doubted(path, seen)
        for use in uses:
            if not found[use.marker] and use.marker.kind == "cite" and all(each.has_tick for each in use.claims):
                found[use.marker] = doubted.get(use.marker.name, [])
        return found

    def _doubted(self, path: str, on_page: Collection[object]) -> dict[str, list[Claim]]:
        """By name, the `[cite:]` claims of a note that do not hold, and whose sentences are not on its page."""
        found: dict[str, list[Claim]] = defaultdict(list)
        for use in self._survey.uses.get(path, ()):
            claims = [each for each in use.claims if use.marker.kind == "cite" and not each.has_tick]
            if claims and _identity(self._survey.notes[path], use.marker) not in on_page:
                found[use.marker.name] += claims
        return found

    def _is_included(self, path: str, flat: str, own: str) -> bool:
        """Whether the page has all of a note, or has grown and names it, as it does to include some of its lines."""
        note = self._survey.notes.get(path)
        whole = _flat(note.text if note else self._texts[path])
        return (whole in flat and whole != own) or (flat != own and basename(path) in own)

    def _completed(self, note: Note, use: Use, linked: list[Claim], read: Reading | None) -> Use:
        marker = use.marker
        if marker.kind == "key":
            return use._replace(claims=self._key_claims(marker, linked, read.work) if read and read.work else [])
        use = use._replace(claims=linked or use.claims)
        definition = note.definitions.get(marker.name) if marker.kind == "footnote" and not use.link else None
        for work in footnote_works(note, definition) if definition else ():
            if work.url:  # its link is written `[Title][label]`
                return Use(marker, use.claims or [_without_receipt(marker)], Link(work.title or work.url, work.url))
        named = read.work if definition and not use.claims and read and read.quotations else None
        if named and (named.key or named.fields.citekey):  # a mere link to a file may only say where to read on
            return use._replace(claims=self._key_claims(marker, [], named))
        return use

    def _key_claims(self, marker: Marker, linked: list[Claim], work: CitedWork) -> list[Claim]:
        state = self._survey.state
        source = state.sources.by_key.get(work.key or "")
        claims = [
            each
            for each in linked
            if each.citation and (each.citation.artifact in work.copies or source in state.sources_of(each.citation))
        ]
        bare = replace(_without_receipt(marker), source=source)
        if source and source.withdrawn:
            return [replace(bare, state="failing", reason=f"its source {source.key} is withdrawn")]
        return [replace(each, source=source) for each in claims] or [bare]

    def _path_of(self, file: StrPath | None) -> str:
        with suppress(C2SError):
            return self._snapshot.files.roots.name_of(file) if file else ""
        return ""

    def _recognised(self, note: Note, written: str) -> str:
        """The note that a text is: the one that alone has most of its markers, or else alone ends in it."""
        votes = Counter(path for each in note.markers for path in self._uses.get(_identity(note, each), ()))
        most = max(votes.values(), default=0)
        best = [path for path, count in votes.items() if count == most and 2 * count > len(note.markers)]
        if len(best) != 1:
            words = _flat(written)
            alike = self._by_ending.get(words[-_ENDING:], ()) if len(words) >= _ENDING else self._texts
            best = [path for path in alike if _flat(self._texts[path]).endswith(words)]
        return best[0] if len(best) == 1 else ""

    @cached_property
    def _texts(self) -> dict[str, str]:
        """Of all the notes, with or without markers."""
        texts = {}
        for name in note_names(self._snapshot.folder):
            with suppress(C2SError):
                texts[name] = note_text(name, self._snapshot.files.roots.path_of(name))
        return texts

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, text in self._texts.items():
            found[_flat(text)[-_ENDING:]].append(path)
        return found


def _start(use: Use) -> int:
    return use.marker.start


def _within(uses: list[Use], start: int, end: int) -> list[Use]:
    return uses[bisect_left(uses, start, key=_start) : bisect_left(uses, end, key=_start)]


def _without_receipt(marker: Marker) -> Claim:
    return Claim(marker.kind, "", marker.line, "not_checked", "no receipt stands behind it", marker=marker)


def _unconfirmed(claim: Claim) -> Claim:
    return replace(claim, state="not_checked", reason="it stands in code") if claim.state == "checked" else claim
