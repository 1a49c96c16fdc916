"""What a quote may pass over where it runs on to the next page or column."""

from cite2site_adapters import Document, Span
from cite2site_adapters.protocol import touched


def passed_over(document: Document, span: Span, notes: bool, marks: bool) -> list[Span]:
    """The running heads and page numbers in a source span, with the footnotes or their marks if they are asked for."""
    found: list[Span] = []
    mark = None
    for start, end in document.footnotes_in(*span):
        if document.text[end - 1] != "\n":
            mark = start, end
            found += [mark] if marks else []
        elif notes and mark and mark[1] == start:
            # A note goes together with its own mark.
            found[len(found) - marks :] = [(mark[0], end)]
        elif notes:
            found.append((start, end))
    return sorted([*found, *touched(document.margins, *span)])
