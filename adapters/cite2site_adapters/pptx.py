"""PowerPoint presentations: each slide in the order shown, then its speaker notes."""

from collections.abc import Iterator

from .blocks import Block, BlockDocument, FormatAdapter
from .elements import Element, attribute, child, children, tag
from .ooxml import Part, content, drawn_text, graphic_text, is_on, main_part
from .protocol import Document, Options

# These change by themselves, as slides are inserted and days pass.
_UNREAD = frozenset({"sldNum", "dt"})
_UNREAD_IN_NOTES = _UNREAD | {"hdr", "ftr", "sldImg"}


def _blocks(presentation: Part) -> Iterator[Block]:
    for number, entry in enumerate(children(child(presentation.root, "sldIdLst"), "sldId"), 1):
        slide, names = presentation.linked(entry), {"slide": str(number)}
        for text in _paragraphs(slide, child(slide.root, "cSld"), _UNREAD):
            yield Block(text, f"slide {number}", names)
        if notes := slide.related("notesSlide"):
            for text in _paragraphs(notes, child(notes.root, "cSld"), _UNREAD_IN_NOTES):
                yield Block(text, f"slide {number}, notes", names)


def _paragraphs(part: Part, parent: Element | None, unread: frozenset[str]) -> Iterator[str]:
    for each in content(parent):
        name = tag(each)
        if name == "p":
            yield drawn_text(each)
        elif text := graphic_text(part, each):
            yield from text
        elif not name.endswith("Pr") and name != "extLst" and _is_shown(each, unread):
            yield from _paragraphs(part, each, unread)


def _is_shown(element: Element, unread: frozenset[str]) -> bool:
    if tag(element) == "tc":
        return not (is_on(attribute(element, "hMerge")) or is_on(attribute(element, "vMerge")))
    about = next(iter(element), None)
    hidden = is_on(attribute(child(about, "cNvPr"), "hidden"))
    return not hidden and attribute(child(about, "nvPr", "ph"), "type") not in unread


def _parse(data: bytes, options: Options) -> Document:
    return BlockDocument(_blocks(main_part(data, "a PowerPoint presentation", "presentation")), ["slide"])


ADAPTER = FormatAdapter("pptx", "pptx", _parse)
