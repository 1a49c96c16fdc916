"""The markers of a page: those that a note has, its `[@key]` references, and any more that its builder shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cite2site_adapters import Span

from ..notes import markdown
from ..notes.markdown.citations import bracketed, pointed
from ..notes.markdown.markers import block_tokens
from ..notes.note import DEFINED, MARKER, Marker, MarkerKind, Note

KEYED = re.compile(r"\[(?=[^\[\]]{0,200}@)[^\[\]]{2,400}\]")
BRACKET = re.compile(f"{MARKER.pattern}|{KEYED.pattern}")
"""Whatever may be a marker."""
_KINDS: dict[str, MarkerKind] = {"src": "src", "cite": "cite", "fact": "fact", "footnote": "footnote", "key": "key"}

Name = tuple[MarkerKind, str]


def names_in(bracket: str) -> tuple[Name, ...]:
    """The kind and name of each marker in a match of `BRACKET`."""
    references = pointed(marker) if (marker := MARKER.fullmatch(bracket)) else bracketed(bracket[1:-1], ())
    return tuple((_KINDS[each.kind], each.name) for each in references)


def markers_at(note: Note, starts: Iterable[int]) -> Iterator[Marker]:
    line, counted = 1, 0
    for start in sorted(starts):
        line, counted = line + note.text.count("\n", counted, start), start
        if bracket := BRACKET.match(note.text, start):
            # A heading is no paragraph, and has one line.
            own_line = note.text.rfind("\n", 0, start) + 1, (note.text.find("\n", bracket.end()) + 1 or len(note.text))
            block = next(iter(note.paragraphs(bracket.span())), own_line)
            yield from (Marker(kind, name, *bracket.span(), line, block) for kind, name in names_in(bracket[0]))


def key_markers(note: Note) -> list[Marker]:
    """As `verify` reads them, so none in code or comments. Only those in brackets."""
    if not KEYED.search(note.text):
        return []
    manuscript = markdown.read(note.path, note.text, b"")
    paragraphs = (each for part in (manuscript.paragraphs, *manuscript.footnotes.values()) for each in part)
    marks = ((each.starts[at], marked) for each in paragraphs for at, marked in each.marks.items())
    return list(markers_at(note, {start for start, marked in marks if any(each.kind == "key" for each in marked)}))


def sentence_of(note: Note, marker: Marker) -> Span:
    """A key after the full stop belongs to the sentence before it, and a full stop in its brackets ends none."""
    start, end = note.sentences(marker.block, (marker.start, marker.end))
    if marker.kind == "key" and marker.block[0] + 1 < start == marker.start:
        return note.sentences(marker.block, (start - 2, start - 1))
    return start, end


def redefined(note: Note) -> set[str]:
    """The labels of footnotes that are written twice, in different words. Parsers differ on which one counts."""
    if len(DEFINED.findall(note.text)) <= len(note.definitions):
        return set()
    lines, texts = note.text.split("\n"), defaultdict(set)
    for token in block_tokens(note.path, note.text):
        if token.type == "footnote_reference_open" and token.map:
            texts[token.meta["label"]].add(" ".join(" ".join(lines[slice(*token.map)]).split()))
    return {label for label, each in texts.items() if len(each) > 1}
