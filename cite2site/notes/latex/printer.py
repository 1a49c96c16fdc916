"""Gather printed words into paragraphs, with white space as TeX sets it."""

from dataclasses import dataclass, field

from ..prose import Paragraph, ParagraphBuilder, ParagraphKind
from .tokens import Token


@dataclass
class Printer:
    """Where words go: the body, a footnote, or an argument that is read apart."""

    entries: dict[str, Paragraph]
    """The manuscript's list of references, which gains each `\\bibitem`."""
    kind: ParagraphKind = "text"
    paragraphs: list[Paragraph] = field(default_factory=list)
    builder: ParagraphBuilder | None = None
    space: tuple[int, int] | None = None
    """White space that is printed only if more follows."""
    entry: str | None = None
    """The key of the `\\bibitem` that is being read."""
    quotes: int = 0
    code: bool = False

    def paragraph(self) -> ParagraphBuilder:
        if self.builder is None:
            self.builder = ParagraphBuilder()
        elif self.space:
            self.builder.add(" ", *self.space)
        self.space = None
        return self.builder

    def add(self, words: str, start: int, end: int) -> None:
        shown = words.rstrip(" \t")
        cut = end - (len(words) - len(shown)) if len(words) == end - start else end
        if shown:
            self.paragraph().add(shown, start, cut, self.code)
        if shown != words:
            self.space = min(cut, end - 1), end

    def blank_line(self, token: Token) -> None:
        if self.entry is None:
            self.end_paragraph()
        else:
            self.space = token.start, token.end

    def end_paragraph(self, kind: ParagraphKind | None = None) -> None:
        """`kind` is that of the paragraphs to come."""
        if self.builder and (paragraph := self.builder.build(self.kind)):
            if self.entry is None:
                self.paragraphs.append(paragraph)
            elif self.entry:
                self.entries.setdefault(self.entry, paragraph)
        self.builder, self.kind = None, kind or self.kind
