"""What Word and PowerPoint files share: parts that are tied by relationships, and the text of drawings."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ..parts.archive import Archive
from ..parts.elements import Element, attribute, child, children, load, member_at, number, tag
from ..parts.formulas import office_formula
from ..parts.runs import PRIVATE, SYMBOL_FONT, Look, Runs, is_symbol_font, level_of
from ..parts.signatures import not_a
from ..parts.structure import Paragraph
from ..protocol import damaged

_PRIVATE_SYMBOLS = {code: char for code, char in SYMBOL_FONT.items() if code >= PRIVATE}
# The program fills these in as it shows the slide.
_LIVE_FIELDS = ("slidenum", "datetime")


class Part:
    def __init__(self, archive: Archive, name: str) -> None:
        self.archive, self.name = archive, name

    @cached_property
    def root(self) -> Element:
        return load(self.archive, self.name)

    @cached_property
    def _relationships(self) -> dict[str, Element]:
        folder, file = posixpath.split(self.name)
        name = f"{folder}/_rels/{file}.rels"
        links = children(load(self.archive, name)) if name in self.archive else []
        return {attribute(link, "Id"): link for link in links}

    @cached_property
    def _links(self) -> dict[str, Element]:
        return {key: link for key, link in self._relationships.items() if link.get("TargetMode") != "External"}

    def outside(self, element: Element) -> str:
        """The URL or path that an element points to, or nothing if that is within the file."""
        key = attribute(element, "id")
        return "" if key in self._links else attribute(self._relationships.get(key), "Target")

    def _target(self, link: Element) -> "Part":
        return Part(self.archive, member_at(self.archive, self.name, attribute(link, "Target")))

    def related(self, kind: str) -> "Part | None":
        """The first part of a kind, such as "styles"."""
        links = (link for link in self._links.values() if attribute(link, "Type").endswith(f"/{kind}"))
        return next(map(self._target, links), None)

    def linked(self, element: Element, name: str = "id") -> "Part":
        """The part that an element points to. The attribute has a namespace, and may have a namesake without."""
        key = next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
        if key not in self._links:
            raise damaged(self.archive.kind)
        return self._target(self._links[key])


def main_part(data: bytes, kind: str, root: str) -> Part:
    part = Part(Archive(data, kind), "").related("officeDocument")
    if part is None or tag(part.root) != root:
        raise not_a(kind, data)
    return part


def content(element: Element | None) -> Iterator[Element]:
    """An element's children, with only the first of alternatives that say the same thing."""
    for each in () if element is None else element:
        if tag(each) == "AlternateContent":
            yield from content(next(iter(each), None))
        else:
            yield each


def is_on(value: str) -> bool:
    return value in ("1", "true", "on")


def is_set(element: Element | None) -> bool:
    """A switch is on when it stands without a value."""
    return element is not None and is_on(attribute(element, "val", "1"))


def graphic_text(part: Part, graphic: Element) -> list[Paragraph]:
    """The paragraphs of SmartArt, or a chart's titles, given the child of a `graphicData`."""
    link = {"relIds": "dm", "chart": "id"}.get(tag(graphic))
    return [drawn_text(paragraph) for paragraph in part.linked(graphic, link).root.iter("{*}p")] if link else []


def drawn_text(paragraph: Element) -> Paragraph:
    """A paragraph of DrawingML."""
    runs, depth = Runs(), number(attribute(child(paragraph, "pPr"), "lvl")) + 1
    # Only the first few children are searched for the shape's own style, as all its paragraphs follow them.
    lists = islice(parent, 2) if (parent := paragraph.getparent()) is not None else ()
    style = next((each for each in lists if tag(each) == "lstStyle"), None)
    usual = attribute(child(style, f"lvl{depth}pPr", "defRPr"), "strike", "noStrike")
    for each in content(paragraph):
        name = tag(each)
        if name == "br":
            runs.add("\n")
        elif name == "m":
            runs.add(office_formula(each), formula_look(each))
        elif name == "r" or (name == "fld" and not attribute(each, "type").startswith(_LIVE_FIELDS)):
            text, properties = each.findtext("{*}t", ""), child(each, "rPr")
            if is_symbol_font(attribute(child(properties, "sym"), "typeface")):
                text = text.translate(_PRIVATE_SYMBOLS)
            baseline = attribute(properties, "baseline")
            shift = number(baseline) / (100 if baseline.endswith("%") else 100_000)
            symbol = is_symbol_font(attribute(child(properties, "latin"), "typeface"))
            struck, bold = attribute(properties, "strike", usual) != "noStrike", is_on(attribute(properties, "b"))
            runs.add(text, Look(level_of(shift), symbol=symbol, struck=struck, bold=bold))
    return runs.take()


def formula_look(formula: Element) -> Look:
    """A formula is struck if any of it is."""
    for properties in formula.iter("{*}rPr"):
        lines = [*children(properties, "strike"), *children(properties, "dstrike")]
        if attribute(properties, "strike", "noStrike") != "noStrike" or any(map(is_set, lines)):
            return Look(struck=True)
    return Look()
