"""PowerPoint presentations: each slide in the order shown, then its speaker notes."""

from collections.abc import Iterator

from ..blocks import Block, FormatAdapter, clean
from ..parts.elements import Element, attribute, child, children, number, tag
from ..parts.structure import Paragraph, StructuredDocument, Table
from ..protocol import Document, Options
from .ooxml import Part, content, drawn_text, graphic_text, is_on, main_part

# These change by themselves, as slides are inserted and days pass.
_UNREAD = frozenset({"sldNum", "dt"})
_UNREAD_IN_NOTES = _UNREAD | {"hdr", "ftr", "sldImg"}
_TITLES = ("title", "ctrTitle")


def _slide(slide: Part) -> Iterator[tuple[Paragraph, str]]:
    """Each paragraph, with the end of its address."""
    for paragraph in _paragraphs(slide, child(slide.root, "cSld"), _UNREAD):
        yield paragraph, ""
    if notes := slide.related("notesSlide"):
        for paragraph in _paragraphs(notes, child(notes.root, "cSld"), _UNREAD_IN_NOTES):
            yield paragraph, ", notes"


def _paragraphs(part: Part, parent: Element | None, unread: frozenset[str]) -> Iterator[Paragraph]:
    for each in content(parent):
        name = tag(each)
        if name == "p":
            yield drawn_text(each)
        elif text := graphic_text(part, each):
            yield from text
        elif not name.endswith("Pr") and name != "extLst" and _is_shown(each, unread):
            inside = _table(part, each, unread) if name == "tbl" else _paragraphs(part, each, unread)
            title = attribute(child(next(iter(each), None), "nvPr", "ph"), "type") in _TITLES
            yield from (paragraph._replace(level=1) for paragraph in inside) if title else inside


def _table(part: Part, element: Element, unread: frozenset[str]) -> Iterator[Paragraph]:
    table, headed = Table(), is_on(attribute(child(element, "tblPr"), "firstRow"))
    for row, cells in enumerate(each for each in content(element) if tag(each) == "tr"):
        for column, cell in enumerate(each for each in content(cells) if tag(each) == "tc"):
            if _is_shown(cell, unread):
                rows, columns = (max(1, number(attribute(cell, name))) for name in ("rowSpan", "gridSpan"))
                place = table.add(row, column, rows, columns, "column" if headed and not row else "")
                yield from (each._replace(place=place) for each in _paragraphs(part, cell, unread))


def _is_shown(element: Element, unread: frozenset[str]) -> bool:
    if tag(element) == "tc":
        return not (is_on(attribute(element, "hMerge")) or is_on(attribute(element, "vMerge")))
    about = next(iter(element), None)
    hidden = is_on(attribute(child(about, "cNvPr"), "hidden"))
    return not hidden and attribute(child(about, "nvPr", "ph"), "type") not in unread


def _parse(data: bytes, options: Options) -> Document:
    presentation = main_part(data, "a PowerPoint presentation", "presentation")
    blocks, paragraphs = [], []
    for at, entry in enumerate(children(child(presentation.root, "sldIdLst"), "sldId"), 1):
        slide, names, opens = presentation.linked(entry), {"slide": str(at)}, True
        hidden = not is_on(attribute(slide.root, "show", "1"))
        for each, ending in _slide(slide):
            if clean(each.text).strip():
                blocks.append(Block(each.text, f"slide {at}{ending}", names))
                # The slide is one section, even where its title is not the first shape.
                level = each.level and (1 if opens else 2)
                paragraphs.append(each._replace(level=level, opens=opens, hidden=hidden))
                opens = False
    return StructuredDocument(blocks, ["slide"], paragraphs)


ADAPTER = FormatAdapter("pptx", "pptx", _parse)
