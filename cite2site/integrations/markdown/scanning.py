"""Find the markers, footnotes and sections in a page's finished HTML, by their offsets in it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple

from ...publish.page_markers import BRACKET, Name, names_in

MARKUP, BREAK = "\0", "\1"
"""In `Scan.shown`, what stands for each character of a tag in a line, and of a tag between blocks."""

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_BLOCK = re.compile(r"h\d|p|div|[uod]l|li|d[td]|t[rdh]|table|blockquote|pre|details|summary|label|fig\w+|section")
_CODE = {"code", "pre", "kbd", "samp", "script", "style", "textarea", "template", "svg", "math", "select", "title"}
_INERT_CLASSES = {"toc", "arithmatex"}
_FURNITURE = {"headerlink", "footnote-backref", "footnote-ref"}


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str | None]
    parent: "Element | None"
    start: int
    inner_start: int
    inner_end: int
    end: int
    inert: bool = False
    """It is, or is in, code or the like, where brackets are no markers."""
    link: "Element | None" = None
    """The outermost link or button that it is, or is in."""
    footnote: str | None = None
    """The label of the footnote that it is, or is in."""

    @property
    def classes(self) -> set[str]:
        return set((self.attributes.get("class") or "").split())


class Spot(NamedTuple):
    """A marker as the page shows it."""

    names: tuple[Name, ...]
    start: int
    end: int
    within: Element
    is_number: bool
    """It is a footnote's number. Otherwise it is still in its brackets."""


class Scan(HTMLParser):
    def __init__(self, html: str, labels: Mapping[str, str]) -> None:
        """`labels` are those of the footnotes, by their IDs."""
        super().__init__(convert_charrefs=False)
        self.html, self._labels = html, labels
        self._lines = [0, *(match.end() for match in re.finditer("\n", html))]
        self._root = self._open = Element("", {}, None, 0, 0, len(html), len(html))
        self._pieces: list[str] = []
        self._done = 0
        self._brackets: dict[int, Element] = {}
        self.elements: list[Element] = []
        self.feed(html)
        self.close()
        self._cover(len(html), len(html), BREAK)
        self.shown = "".join(self._pieces)
        """The words of the page, at the offsets that they have in its HTML."""

    def _at(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _cover(self, start: int, end: int, filler: str) -> None:
        """Take in the words up to a tag, and then the tag."""
        words = self.html[self._done : start]
        if not self._open.classes.isdisjoint(_FURNITURE):
            words = MARKUP * len(words)
        elif not self._open.inert:
            self._brackets.update((self._done + match.start(), self._open) for match in re.finditer(r"\[", words))
        self._pieces += [words, filler * (end - start)]
        self._done = end

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, parent = self._at(), self._open
        end = start + len(self.get_starttag_text() or "")
        self._cover(start, end, BREAK if _BLOCK.fullmatch(tag) else MARKUP)
        element = Element(tag, dict(attrs), parent, start, end, end, end)
        element.inert = parent.inert or tag in _CODE or not element.classes.isdisjoint(_INERT_CLASSES)
        element.link = parent.link or (element if tag in ("a", "button") else None)
        element.footnote = parent.footnote or self._labels.get(element.attributes.get("id") or "")
        self.elements.append(element)
        if tag not in _VOID:
            self._open = element

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        parent = self._open
        self.handle_starttag(tag, attrs)
        self._open = parent

    def handle_endtag(self, tag: str) -> None:
        start = self._at()
        end = self.html.find(">", start) + 1
        self._cover(start, end, BREAK if _BLOCK.fullmatch(tag) else MARKUP)
        unclosed, element = [], self._open
        while element.parent and element.tag != tag:
            unclosed.append(element)
            element = element.parent
        if element.parent:
            for each in unclosed:
                each.inner_end = each.end = start
            element.inner_end, element.end, self._open = start, end, element.parent

    def handle_comment(self, data: str) -> None:
        start = self._at()
        self._cover(start, self.html.find(">", start + len(data) + 2) + 1 or len(self.html), MARKUP)

    def words(self, start: int, end: int) -> str:
        return unescape(self.shown[start:end].replace(MARKUP, "").replace(BREAK, " "))

    def spots(self) -> list[Spot]:
        return sorted([*self._numbers(), *self._bracketed()], key=lambda spot: spot.start)

    def _numbers(self) -> Iterator[Spot]:
        for link in self.elements:
            label = self._labels.get((link.attributes.get("href") or "").partition("#")[2])
            if label and "footnote-ref" in link.classes and not link.inert and link.parent:
                raised = link.parent if link.parent.tag == "sup" else link
                yield Spot(names_in(f"[^{label}]") if " " not in label else (), raised.start, raised.end, raised, True)

    def _bracketed(self) -> Iterator[Spot]:
        for match in BRACKET.finditer(self.shown):
            if match.start() in self._brackets and BREAK not in match[0]:
                words = self.words(*match.span())
                if BRACKET.fullmatch(words) and (names := names_in(words)):
                    yield Spot(names, *match.span(), self._brackets[match.start()], False)

    def footnotes(self) -> dict[str, Element]:
        ids = ((each.attributes.get("id") or "", each) for each in self.elements if each.tag == "li")
        return {self._labels[name]: each for name, each in ids if name in self._labels}

    def section_end(self, titles: list[str]) -> int | None:
        """Of the section that has the first of these titles. A page's own title does not count."""
        headings = [each for each in self.elements if re.fullmatch(r"h[1-6]", each.tag) and not each.footnote]
        sections = headings[1:] if headings and headings[0].tag == "h1" else headings
        named = {letters(self.words(each.start, each.end)): each for each in sections}
        if not (heading := next((named[key] for title in titles if (key := letters(title)) in named), None)):
            return None
        parent = heading.parent or self._root
        later = (each for each in headings if each.start > heading.start and each.parent is parent)
        return next((each.start for each in later if each.tag <= heading.tag), max(parent.inner_end, heading.end))


def letters(words: str) -> str:
    return "".join(filter(str.isalpha, words)).casefold()
