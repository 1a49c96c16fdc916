"""What a Word document says about its text: styles, fields, links and the calls of notes, by place in the text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice, pairwise, takewhile
from typing import NamedTuple

from ..parts.elements import Element, attribute, child, children, number, tag
from ..parts.runs import Look
from ..parts.structure import Paragraph
from .docx import KIND, OpenParagraph, Reader, Story
from .flow import Aside
from .ooxml import Part, main_part

_INK = re.compile(r"\S")
_NEAREST = 8
"""How many of the fields around a run are reported."""


@dataclass(eq=False)
class Field:
    """It may span paragraphs. Hyperlinks, content controls and bookmarks that carry data count as fields too."""

    code: list[str] = field(default_factory=list)
    """Its instruction, in pieces."""
    closed: bool = True


class Layout(NamedTuple):
    styles: tuple[str, ...] = ()
    """The names of its style and of those that it is based on, in lower case."""
    indent: int = 0
    """From the left, in twentieths of a point. 0 for a hanging indent or a list."""
    number: int | None = None
    """In a numbered list."""


class Stretch(NamedTuple):
    """Text that is marked up alike, without the white space at its ends. The call of a note has no text."""

    start: int
    end: int
    fields: tuple[Field, ...] = ()
    """From the outermost."""
    styles: tuple[str, ...] = ()
    note: str = ""
    """The address of the note that is called here."""


class MarkedParagraph(NamedTuple):
    start: int
    end: int
    aside: str
    """The address of its note, text box, header or footer. Empty in the body."""
    in_table: bool
    heading_level: int
    layout: Layout
    stretches: list[Stretch]


class _Reader(Reader):
    def __init__(self, main: Part) -> None:
        super().__init__(main, formerly=False)
        self.addresses: dict[tuple[Aside, str], str] = {}
        self.called: Counter[Aside] = Counter()
        self._names: dict[str, tuple[str, ...]] = {}
        self._counts: Counter[str] = Counter()
        self._firsts = _numbered_lists(part.root if (part := self._optional("numbering")) else None)
        custom = Part(main.archive, "").related("custom-properties")
        stored = children(custom.root) if custom and custom.name in main.archive else []
        self._properties = {attribute(each, "name"): each.findtext("{*}lpwstr", "") for each in stored}

    def bookmarked(self, name: str) -> list[str]:
        """Reference managers may keep a bookmark's instruction in numbered properties, as they do in LibreOffice."""
        return list(takewhile(bool, (self._properties.pop(f"{name}_{at}", "") for at in count(1))))

    def story(self, part: Part, kind: Aside | None = None) -> Story:
        return _Story(self, part, kind)

    def names(self, style: str) -> tuple[str, ...]:
        if style not in self._names:
            names = (attribute(child(each, "name"), "val").lower() for each in self.styles.chain(style))
            self._names[style] = tuple(names) or ((style.lower(),) if style else ())
        return self._names[style]

    def layout(self, properties: Element | None) -> Layout:
        style = attribute(child(properties, "pStyle"), "val")
        layers = [properties, *(child(each, "pPr") for each in self.styles.chain(style))]
        listed, indent = (
            next((found for each in layers if (found := child(each, name)) is not None), None)
            for name in ("numPr", "ind")
        )
        key, place = attribute(child(listed, "numId"), "val", "0"), None
        if key in self._firsts and not number(attribute(child(listed, "ilvl"), "val")):
            place = self._firsts[key] + self._counts[key]
            self._counts[key] += 1
        left = number(attribute(indent, "left") or attribute(indent, "start"))
        return Layout(self.names(style), 0 if key != "0" or number(attribute(indent, "hanging")) else left, place)


class _Story(Story):
    _reader: _Reader

    def __init__(self, reader: _Reader, part: Part, kind: Aside | None) -> None:
        super().__init__(reader, part, kind)
        self._fields: list[Field] = []
        self._wrappers: list[Field] = []
        self._bookmarks: dict[str, Field] = {}
        self._runs: list[tuple[OpenParagraph, tuple[str, ...]]] = []

    def _pin(self, note: str = "") -> None:
        paragraph, styles = self._runs[-1]
        bookmarks = islice(reversed(self._bookmarks.values()), _NEAREST)
        fields = (*self._fields[-_NEAREST:], *bookmarks, *self._wrappers[-_NEAREST:])
        paragraph.runs.pin(Stretch(0, 0, fields, styles, note))

    def _bookmark(self, element: Element) -> None:
        key = attribute(element, "id")
        if tag(element) == "bookmarkEnd" and key in self._bookmarks:
            self._bookmarks.pop(key).closed = True
        elif tag(element) == "bookmarkStart" and (code := self._reader.bookmarked(attribute(element, "name"))):
            self._bookmarks[key] = Field(code, closed=False)

    def _inline(self, parent: Element, paragraph: OpenParagraph) -> None:
        self._bookmark(parent)
        code = self._instruction(parent)
        self._wrappers += [Field([code])] if code else []
        super()._inline(parent, paragraph)
        if code:
            self._wrappers.pop()
        if tag(parent) == "p":
            paragraph.runs.pin(self._reader.layout(child(parent, "pPr")))
            for each in takewhile(lambda each: tag(each).startswith("bookmark"), parent.itersiblings()):
                self._bookmark(each)

    def _instruction(self, wrapper: Element) -> str:
        if tag(wrapper) == "hyperlink" and (target := self._part.outside(wrapper)):
            anchor = attribute(wrapper, "anchor")
            return f'HYPERLINK "{target}"' + (f' \\l "{anchor}"' if anchor else "")
        return (
            attribute(child(wrapper, "sdtPr", "tag"), "val") if tag(wrapper) == "sdt" else attribute(wrapper, "instr")
        )

    def _run(self, run: Element, paragraph: OpenParagraph) -> None:
        self._runs.append((paragraph, self._reader.names(attribute(child(run, "rPr", "rStyle"), "val"))))
        self._pin()
        super()._run(run, paragraph)
        self._runs.pop()

    def _field(self, element: Element, paragraph: OpenParagraph, look: Look) -> None:
        super()._field(element, paragraph, look)
        step = attribute(element, "fldCharType")
        if step == "begin":
            self._fields.append(Field(closed=False))
        elif self._fields and step == "end":
            self._fields.pop().closed = True
        elif self._fields:
            self._fields[-1].code.append(element.text or "")
        self._pin()

    def _note(self, kind: Aside, key: str, mark: str) -> None:
        reader = self._reader
        if self._kind is None and (kind, key) in reader.notes:
            reader.called[kind] += 1
            reader.addresses[kind, key] = f"{kind} {reader.called[kind]}"
        if self._kind is None and (kind, key) in reader.addresses:
            self._pin(reader.addresses[kind, key])
            self._pin()
        super()._note(kind, key, mark)


def _numbered_lists(numbering: Element | None) -> dict[str, int]:
    """The first number of each list that has numbers at its top level."""
    levels = {attribute(each, "abstractNumId"): child(each, "lvl") for each in children(numbering, "abstractNum")}
    firsts = {}
    for each in children(numbering, "num"):
        level = levels.get(attribute(child(each, "abstractNumId"), "val"))
        if attribute(child(level, "numFmt"), "val").startswith("decimal"):
            start = attribute(child(each, "lvlOverride", "startOverride"), "val") or attribute(
                child(level, "start"), "val"
            )
            firsts[attribute(each, "numId")] = number(start, 1)
    return firsts


def _stretches(text: str, start: int, end: int, paragraph: Paragraph) -> Iterator[Stretch]:
    offsets = [found.start() for found in _INK.finditer(text, start, end)]
    pins = [(min(at, len(offsets)), value) for at, value in paragraph.pins if isinstance(value, Stretch)]
    for (first, value), (last, _) in pairwise([*pins, (len(offsets), Stretch(0, 0))]):
        if value.note:
            place = offsets[first - 1] + 1 if first else start
            yield value._replace(start=place, end=place)
        elif first < last:
            yield value._replace(start=offsets[first], end=offsets[last - 1] + 1)


def marked_paragraphs(data: bytes) -> tuple[str, list[MarkedParagraph]]:
    """The canonical text, and its paragraphs."""
    document = _Reader(main_part(data, KIND, "document")).document()
    marked = []
    for start, end, each in document.located:
        address = document.address(start, start + 1)
        aside = "" if address.startswith(("paragraph", "table")) else address
        layout = next((value for _, value in reversed(each.pins) if isinstance(value, Layout)), Layout())
        stretches = list(_stretches(document.text, start, end, each))
        marked.append(MarkedParagraph(start, end, aside, each.place is not None, each.level, layout, stretches))
    return document.text, marked
