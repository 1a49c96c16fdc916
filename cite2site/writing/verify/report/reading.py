"""A manuscript as it reads: rows of paragraphs, each with the quotations and claims that stand in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from ....notes.prose import MARK, OPAQUE, Paragraph, Reference
from ....sources.library import Library, Work
from ...answers import Item
from ..manuscripts import Part
from .wording import Term, author_and_year, place, without_folders

_CLOSING = set("\"'”’“‘»«›‹」』")


class Entry(NamedTuple):
    """A quotation or claim, numbered through the report."""

    number: int
    item: Item
    term: Term
    work: Work | None


class Piece(NamedTuple):
    kind: Literal["words", "code", "reference", "footnote", "opaque"]
    text: str


class Run(NamedTuple):
    """A stretch of a paragraph that is all marked alike."""

    tone: str
    pieces: list[Piece]
    ended: list[Entry]


@dataclass
class Row:
    label: str = ""
    """The number of the footnote or listed reference that it begins."""
    paragraphs: list[tuple[str, list[Run]]] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)


class Reading:
    def __init__(self, part: Part, entries: Sequence[Entry], library: Library | None) -> None:
        manuscript = part.manuscript
        self.name, self._folder, self._library = part.file.name, part.file.path.parent, library
        self._numbers = _footnote_numbers(part)
        self._works: dict[tuple[str, str], tuple[str, str]] = {}
        self._waiting: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._waiting[entry.item.start].append(entry)
        # Footnotes go first: where one is written inside a paragraph, its call covers the same offsets.
        self.footnotes = [
            row for label, number in self._numbers.items() for row in self._rows(manuscript.footnotes[label], number)
        ]
        self.body = list(self._rows(manuscript.paragraphs))
        self.listed = [row for key, entry in manuscript.entries.items() for row in self._rows([entry], key)]
        for left in self._waiting.values():
            run = Run(left[0].term.tone, [Piece("words", left[0].item.text)], left)
            self.body.append(Row("", [("text", [run])], left))

    def _rows(self, paragraphs: Sequence[Paragraph], label: str = "") -> Iterator[Row]:
        """A quotation of several paragraphs keeps them in one row."""
        row = Row(label)
        within: list[Entry] = []
        for index, paragraph in enumerate(paragraphs, 1):
            tones: list[str] = []
            ended: dict[int, list[Entry]] = {}
            following = paragraphs[index].starts[0] if index < len(paragraphs) else None
            for at, (start, after) in enumerate(zip(paragraph.starts, [*paragraph.starts[1:], following], strict=True)):
                if begun := self._waiting.pop(start, None):
                    within += begun
                    row.entries += begun
                tones.append(_tone(within) if within else "")
                if within and (done := [each for each in within if after is None or after >= each.item.end]):
                    closed = paragraph.text[at + 1 : at + 2] in _CLOSING  # the number follows a quotation's mark
                    ended.setdefault(at + closed, []).extend(done)
                    within = [each for each in within if after is not None and after < each.item.end]
            row.paragraphs.append((paragraph.kind, list(self._runs(paragraph, tones, ended))))
            if not within:
                yield row
                row = Row()

    def _runs(self, paragraph: Paragraph, tones: list[str], ended: dict[int, list[Entry]]) -> Iterator[Run]:
        code = {at for span in paragraph.code for at in range(*span)}
        start = 0
        for end in range(1, len(tones) + 1):
            if end == len(tones) or tones[end] != tones[start] or end - 1 in ended:
                yield Run(tones[start], list(self._pieces(paragraph, range(start, end), code)), ended.get(end - 1, []))
                start = end

    def _pieces(self, paragraph: Paragraph, places: range, code: set[int]) -> Iterator[Piece]:
        text = paragraph.text
        for (special, in_code), group in groupby(places, lambda at: (text[at] in (MARK, OPAQUE), at in code)):
            if not special:
                yield Piece("code" if in_code else "words", "".join(text[at] for at in group))
                continue
            for at in group:
                if text[at] == OPAQUE:
                    yield Piece("opaque", "")
                else:
                    yield from self._references(paragraph.marks.get(at, []), at > 0 and text[at - 1].isalnum())

    def _references(self, references: list[Reference], touching: bool) -> Iterator[Piece]:
        for kind, group in groupby(references, lambda each: each.kind if each.kind in ("footnote", "number") else ""):
            found = list(group)
            if kind == "footnote":
                for each in found:
                    number = self._numbers.get(each.name)
                    yield Piece("footnote", number) if number else Piece("reference", f"[note {each.name}]")
                continue
            named = [(*self._work(each), place(each.locator)) for each in found]
            if found[0].in_text and len(found) == 1:
                rest = ", ".join(filter(None, named[0][1:]))
                text = f"{named[0][0]} ({rest})" if rest else named[0][0]
            else:
                text = "; ".join(
                    f"{who} {year}".strip() + (f", {where}" if where else "") for who, year, where in named
                )
                text = f"[{text}]" if kind == "number" else f"({text})"
            yield Piece("reference", " " * touching + text)

    def _work(self, reference: Reference) -> tuple[str, str]:
        """Its authors, or else the best name that there is for it, and its year."""
        if (key := (reference.kind, reference.name)) not in self._works:
            name = "reference" if reference.kind == "csl" else without_folders(reference.name)
            library = self._library if reference.kind in ("key", "src", "csl") else None
            works = library.named(reference, self._folder) if library else []
            who, year = author_and_year(works[0].fields) if len(works) == 1 else ("", "")
            self._works[key] = who or (reference.kind == "csl" and works and works[0].fields.title) or name, year
        return self._works[key]


def _tone(entries: list[Entry]) -> str:
    return min((each.term.tone for each in entries), key=("fault", "warning", "unchecked", "sound", "claim").index)


def _footnote_numbers(part: Part) -> dict[str, str]:
    """By label, in the order in which they are called."""
    notes = part.manuscript.footnotes
    marked = (each for paragraph in part.manuscript.paragraphs for mark in paragraph.marks.values() for each in mark)
    called = [each.name for each in marked if each.kind == "footnote" and each.name in notes]
    return {label: str(number) for number, label in enumerate(dict.fromkeys([*called, *notes]), 1)}
