"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..blocks import FormatAdapter, clean
from ..parts.elements import Element, attribute, child, children, number, tag
from ..parts.formulas import office_formula
from ..parts.runs import PRIVATE, Look, Runs, is_symbol_font
from ..parts.structure import Paragraph, StructuredDocument
from ..protocol import Document, Options, damaged
from .docx_fields import computed, control_value, form_value
from .docx_styles import Styles
from .flow import Aside, Flow, FlowCell, Item
from .ooxml import Part, content, formula_look, graphic_text, is_on, is_set, main_part

KIND = "a Word document"
_REMOVED = ("del", "moveFrom")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\xad"}
_NOTES: dict[str, Aside] = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_MARGINS: dict[str, Aside] = {"headerReference": "header", "footerReference": "footer"}
_PAGE_FIELD = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)
_CODE_POINT = re.compile(r"[0-9a-fA-F]{1,5}")
_DEEPEST_FIELD = 20
"""Word nests them no further."""
_PAGES = (".html", ".htm", ".xhtml", ".mht", ".mhtml")


@dataclass
class _Field:
    look: Look
    value: str | None
    """Of a check box or a drop-down."""
    instruction: str = ""
    """Only how it begins."""
    code: Runs = field(default_factory=Runs)
    """All of the instruction, with the results of the fields in it."""
    shown: bool = False
    result: int = 0
    """The run at which its stored result begins."""


@dataclass
class OpenParagraph:
    style: str
    runs: Runs
    fields: list[_Field] = field(default_factory=list)
    muted: list[_Field] = field(default_factory=list)
    """The open fields that are not showing a result."""

    @property
    def target(self) -> Runs:
        return self.muted[-1].code if self.muted else self.runs


class Reader:
    def __init__(self, main: Part, formerly: bool) -> None:
        self.main, self.flow = main, Flow()
        self.formerly = formerly
        """Whether to read as version 1 did, without the fields that store no text."""
        self.styles = Styles(part.root if (part := self._optional("styles")) else None)
        self.notes: dict[tuple[Aside, str], tuple[Part, Element]] = {}
        for kind in _NOTES.values():
            if part := self._optional(f"{kind}s"):
                self.notes |= {(kind, attribute(note, "id")): (part, note) for note in children(part.root)}
        self.warnings: list[str] = []

    def _optional(self, kind: str) -> Part | None:
        """Some writers link to a part that they leave out."""
        part = self.main.related(kind)
        return part if part and part.name in self.main.archive else None

    def story(self, part: Part, kind: Aside | None = None) -> "Story":
        return Story(self, part, kind)

    def document(self) -> StructuredDocument:
        if (body := child(self.main.root, "body")) is None:
            raise damaged(KIND)
        items = self.story(self.main).items(body)
        for kind, part in self._margins(body):
            self.flow.set_aside(kind, self.story(part, kind).items(part.root))
        document = self.flow.document(items)
        document.warnings = self.warnings[:1]
        return document

    def _margins(self, body: Element) -> Iterator[tuple[Aside, Part]]:
        """The headers and footers that some page shows. A file keeps those that were switched off."""
        settings = self._optional("settings")
        even = settings and is_set(child(settings.root, "evenAndOddHeaders"))
        inherited: dict[tuple[Aside, str], Part] = {}
        seen = set()
        for section in body.iter("{*}sectPr"):
            if (parent := section.getparent()) is not None and tag(parent) == "sectPrChange":
                continue
            for each in section:
                if kind := _MARGINS.get(tag(each)):
                    inherited[kind, attribute(each, "type", "default")] = self.main.linked(each)
            for pages, shown in (("default", True), ("even", even), ("first", is_set(child(section, "titlePg")))):
                for kind in _MARGINS.values():
                    if shown and (part := inherited.get((kind, pages))) and part.name not in seen:
                        seen.add(part.name)
                        yield kind, part


class Story:
    """One stretch of text: the body, a note or a header."""

    def __init__(self, reader: Reader, part: Part, kind: Aside | None = None) -> None:
        self._reader, self._part, self._kind = reader, part, kind

    def items(self, container: Element) -> list[Item]:
        items: list[Item] = []
        runs = Runs()
        for each in _within(container, "p", "tbl", "altChunk", "oMathPara"):
            if tag(each) == "p":
                properties = child(each, "pPr")
                self._inline(each, OpenParagraph(attribute(child(properties, "pStyle"), "val"), runs))
                if not _runs_on(properties):
                    items.append(runs.take()._replace(level=self._reader.styles.heading_level(properties)))
            elif tag(each) == "tbl":
                items += [runs.take(), cells] if (cells := self._table(each)) else []
            elif tag(each) == "altChunk":
                items += [runs.take(), *self._imported(each)]
            else:
                items.append(runs.take())
                runs.add(office_formula(each), formula_look(each))
                items.append(runs.take())
        return [*items, runs.take()]

    def _table(self, table: Element) -> list[FlowCell]:
        cells: list[FlowCell] = []
        above: dict[int, int] = {}
        bold = self._reader.styles.has_bold_first_row(child(table, "tblPr"))
        rows = (row for row in _within(table, "tr") if child(row, "trPr", "del") is None)
        for at, row in enumerate(rows, 1):
            column = 1 + max(0, number(attribute(child(row, "trPr", "gridBefore"), "val")))
            header = is_set(child(row, "trPr", "tblHeader"))
            for cell in _within(row, "tc"):
                properties = child(cell, "tcPr")
                if child(properties, "cellDel") is not None:
                    continue
                merge = child(properties, "vMerge")
                width = max(1, number(attribute(child(properties, "gridSpan"), "val")))
                if merge is None or attribute(merge, "val") == "restart" or at == 1:
                    items = self.items(cell)
                    if bold and at == 1:
                        items = [each if isinstance(each, list) else each._replace(bold=True) for each in items]
                    above[column] = len(cells)
                    cells.append(FlowCell(at, column, items, 1, width, header))
                elif (top := above.get(column)) is not None:
                    cells[top] = cells[top]._replace(rows=at + 1 - cells[top].row)
                column += width
        return cells

    def _imported(self, chunk: Element) -> Iterator[Paragraph]:
        """A file that Word merges in as it opens the document."""
        part = self._part.linked(chunk)
        if not part.name.lower().endswith(_PAGES):
            self._reader.warnings.append("It embeds another file, which was not read. Save it in Word to merge them.")
            return
        from ..web.html import read_html

        page = read_html(part.archive.read(part.name), {}, self._reader.formerly)
        for each in page.paragraphs:
            yield from each._replace(text=clean(each.text).strip(), code=False).split()

    def _inline(self, parent: Element, paragraph: OpenParagraph) -> None:
        for each in content(parent):
            name = tag(each)
            if name == "r":
                self._run(each, paragraph)
            elif name in ("oMath", "oMathPara"):
                paragraph.runs.add(office_formula(each), formula_look(each))
            elif name == "fldSimple" and not self._shows(attribute(each, "instr")):
                continue
            elif name not in _REMOVED and not name.endswith("Pr"):
                before = len(paragraph.target)
                self._inline(each, paragraph)
                if name in ("fldSimple", "sdt") and len(paragraph.target) == before:
                    self._unfilled(each, paragraph)

    def _unfilled(self, element: Element, paragraph: OpenParagraph) -> None:
        """A simple field or a content control that has no text."""
        properties = next(element.iter("{*}rPr"), None)
        look = self._reader.styles.look(paragraph.style, properties)
        text = computed(attribute(element, "instr"), look.symbol) or control_value(child(element, "sdtPr"))
        self._add_unstored(text, look, paragraph)

    def _add_unstored(self, text: str, look: Look, paragraph: OpenParagraph) -> None:
        if text and not self._reader.formerly:
            paragraph.target.add(text, look._replace(symbol=False))

    def _run(self, run: Element, paragraph: OpenParagraph) -> None:
        look = self._reader.styles.look(paragraph.style, child(run, "rPr"))
        for each in content(run):
            name = tag(each)
            if name in ("fldChar", "instrText"):
                self._field(each, paragraph, look)
            elif look.hidden or name == "rPr":
                continue
            elif name == "t":
                paragraph.target.add(each.text or "", look)
            elif name in _CHARACTERS:
                paragraph.target.add(_CHARACTERS[name], look._replace(symbol=False))
            elif name in ("sym", "symEx"):
                paragraph.target.add(*_symbol(each, look))
            elif paragraph.muted:
                continue
            elif name == "ruby":
                for base in children(each, "rubyBase"):
                    self._inline(base, paragraph)
            elif name in _NOTES:
                own_mark = is_on(attribute(each, "customMarkFollows"))
                self._note(_NOTES[name], attribute(each, "id"), run.findtext("{*}t", "") if own_mark else "")
                if own_mark:
                    return
            else:
                self._drawing(each)

    def _field(self, element: Element, paragraph: OpenParagraph, look: Look) -> None:
        step, fields = attribute(element, "fldCharType"), paragraph.fields
        if step == "begin":
            value = None if self._reader.formerly else form_value(child(element, "ffData"))
            fields.append(_Field(look, value))
            paragraph.muted.append(fields[-1])
        elif not fields:
            return
        elif step == "end":
            self._end(fields.pop(), paragraph)
        elif step != "separate":
            last, text = fields[-1], element.text or ""
            # The Symbol font applies to what a field shows, not to its name and switches.
            symbol = look.symbol and bool(last.instruction) and "\\" not in text and not last.look.symbol
            last.instruction = (last.instruction + text).lstrip()[:20]
            last.look = last.look._replace(struck=last.look.struck or look.struck)
            if paragraph.muted:
                paragraph.target.add(text, Look(look.level if look.level != last.look.level else 0, symbol=symbol))
        elif not fields[-1].shown and fields[-1].value is None and self._shows(fields[-1].instruction):
            paragraph.muted.pop()
            fields[-1].shown, fields[-1].result = True, len(paragraph.target)

    def _end(self, ended: _Field, paragraph: OpenParagraph) -> None:
        if not ended.shown:
            paragraph.muted.pop()
        if ended.value is not None:
            self._add_unstored(ended.value, ended.look, paragraph)
        elif (not ended.shown or len(paragraph.target) == ended.result) and len(paragraph.fields) < _DEEPEST_FIELD:
            self._add_unstored(computed(ended.code.take().text, ended.look.symbol), ended.look, paragraph)

    def _shows(self, instruction: str) -> bool:
        """A header stores the number of whichever page was last laid out."""
        return not (self._kind in _MARGINS.values() and _PAGE_FIELD.match(instruction))

    def _note(self, kind: Aside, key: str, mark: str) -> None:
        # A note has no notes of its own, and is read once however often it is referred to.
        if self._kind is None and (found := self._reader.notes.pop((kind, key), None)):
            items = self._reader.story(found[0], kind).items(found[1])
            if isinstance(first := items[0], Paragraph) and mark and first.text.lstrip().startswith(mark):
                items[0] = first.without(first.text.index(mark) + len(mark))
            self._reader.flow.set_aside(kind, items)

    def _drawing(self, element: Element) -> None:
        if is_on(attribute(child(element, "docPr"), "hidden")):
            return
        for each in content(element):
            if tag(each) == "txbxContent":
                self._reader.flow.set_aside("text box", self.items(each))
            elif text := graphic_text(self._part, each):
                self._reader.flow.set_aside("text box", text)
            else:
                self._drawing(each)


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The nearest elements of these names, through content controls and other wrappers."""
    for each in content(parent):
        name = tag(each)
        if name in names:
            yield each
        elif name not in _REMOVED and not name.endswith("Pr"):
            yield from _within(each, *names)


def _runs_on(properties: Element | None) -> bool:
    """Whether a paragraph is the start of the next: its mark was deleted, or it is a drop capital."""
    deleted = any(tag(mark) in _REMOVED for mark in children(child(properties, "rPr")))
    return deleted or attribute(child(properties, "framePr"), "dropCap", "none") != "none"


def _symbol(element: Element, look: Look) -> tuple[str, Look]:
    if not _CODE_POINT.fullmatch(digits := attribute(element, "char")):
        return "\ufffd", look
    code, symbol = int(digits, 16), is_symbol_font(attribute(element, "font"))
    return chr(code + PRIVATE if code < 0x100 and tag(element) == "sym" else code), look._replace(symbol=symbol)


def _parse(data: bytes, options: Options, formerly: bool = False) -> Document:
    document = Reader(main_part(data, KIND, "document"), formerly).document()
    if not formerly:
        document.read_formerly = lambda: _parse(data, options, formerly=True)
    return document


ADAPTER = FormatAdapter("docx", "document", _parse, version="2", former_version="1")
