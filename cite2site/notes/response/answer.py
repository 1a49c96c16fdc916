"""Read a model's answer as Markdown, with a mark wherever a citation applies."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator

from .. import markdown
from ..prose import Manuscript, Named, Reference
from ..sentences import sentences
from .shapes import Cited, Piece

_LABEL = "\ue006"
_OWN_LINK = re.compile(r"\s*\(?\[[^\[\]]*\]\(\S+\)\)?\s*|【[^】]*】")
"""What OpenAI writes into the answer at a citation."""


def _ends(text: str, cited: Cited) -> Iterator[int]:
    """Of each sentence that a citation covers."""
    for line in re.finditer(r"[^\n]*[^\s|]", text[cited.start : cited.end]):
        for _, end in sentences(line[0], []):
            yield cited.start + line.start() + len(line[0][:end].rstrip())


def _marks(piece: Piece) -> tuple[dict[int, list[Reference]], set[int]]:
    """The references by the offset that they go before, and the characters that they replace."""
    marks, replaced, text = defaultdict(list), set[int](), piece.text
    for cited in dict.fromkeys(piece.cited):
        if cited.start == cited.end:
            # A file's citation may point into the last word, or before the full stop.
            rest = re.match(r"\w*", text[cited.end : cited.end + 40], re.ASCII)
            ends = [cited.end + (rest.end() if rest else 0)]
        elif _OWN_LINK.fullmatch(text, cited.start, cited.end) and text[cited.start : cited.end].strip()[0] != "[":
            start = cited.start - (text[cited.start - 1 : cited.start] == " ")
            replaced.update(range(start, cited.end))
            ends = [start]
        else:
            ends = list(_ends(text, cited))
        for end in ends:
            marks[end].append(cited.reference)
    return marks, replaced


def read_answer(source: str, pieces: list[Piece], into: Manuscript) -> None:
    """Each citation is written in as a footnote's call, and the offsets are then led back to `source`."""
    written, starts, ends = list[str](), array("q"), array("q")
    calls: dict[str, list[Reference]] = {}
    for piece in pieces:
        (marks, replaced), edges = _marks(piece), piece.text.edges(source)
        for at, character in enumerate([*piece.text, ""]):
            if at in marks:
                calls[label := f"{_LABEL}{len(calls)}"] = list(dict.fromkeys(marks[at]))
                written.append(call := f"[^{label}]" + "\\" * (character == ":"))
                starts.extend([edges[at]] * len(call))
                ends.extend([edges[at]] * len(call))
            if character and at not in replaced:
                written.append(" " if character in "\r\0" else character)
                starts.append(edges[at])
                ends.append(edges[at + 1])
    read = markdown.read("answer.md", "".join(written), b"")
    notes = (paragraph for note in read.footnotes.values() for paragraph in note)
    for paragraph in {id(each): each for each in (*read.paragraphs, *notes, *read.entries.values())}.values():
        paragraph.starts = array("q", (starts[min(at, len(starts) - 1)] for at in paragraph.starts))
        paragraph.ends = array("q", (ends[min(at, len(ends)) - 1] for at in paragraph.ends))
        for references in paragraph.marks.values():
            references[:] = [each for reference in references for each in calls.get(reference.name, [reference])]
    into.paragraphs += read.paragraphs
    into.footnotes |= read.footnotes
    into.entries |= read.entries
    into.problems += [Named(each.text, starts[each.offset]) for each in read.problems]
