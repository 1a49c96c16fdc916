"""Bibliography lines: what a record renders, and what a note's list should hold."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from ..ledger.source import SourceFields
from ..ledger.subjects.sources import Sources
from .note import Marker, Note

_READ = {
    "full": "read in full",
    "partial": "read in part",
    "metadata": "metadata only",
    "unreachable": "unreachable",
    "none": "not read",
}
_MARKUP = re.compile(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])")


class Correction(NamedTuple):
    kind: Literal["missing", "differs", "left over"]
    key: str
    line: int
    """Of the wrong line, or of the first pointer that lacks one."""
    right: str = ""
    lines: int = 1
    """How many the wrong one takes, where it has only been wrapped."""


def plain_name(author: str) -> str:
    return author[1:-1] if author[:1] + author[-1:] == "{}" else author


def bibliography_line(key: str, fields: SourceFields, mdx: bool = False) -> str:
    def text(words: str | None) -> str:
        words = _MARKUP.sub(r"\\\g<0>", " ".join((words or "").split()))
        words = re.sub(r"&(?=#?\w+;)", "&amp;", words).replace("<", "&lt;")
        return re.sub(r"[{}]", r"\\\g<0>", words) if mdx else words

    url = re.sub(r"[\s<>\[\]`{}]", lambda match: f"%{ord(match[0]):02X}", fields.url or "")
    parts = [
        "; ".join(text(plain_name(author)) for author in fields.authors),
        f'"{text(fields.title)}"',
        ", ".join(filter(None, [text(fields.container), text(fields.pages)])),
        str(fields.year or ""),
        url,
        ", ".join(filter(None, [_READ.get(fields.retrieval_status or ""), text(fields.retrieved_on)])),
    ]
    return f"- [src:{key}] " + " ".join(part + "." * (part is url or part[-1] != ".") for part in parts if part)


def corrections(note: Note, sources: Sources, also_used: Collection[str]) -> Iterator[Correction]:
    """A source that the note uses only through a footnote or a citation may have a line, and needs none."""
    pointed: dict[str, Marker] = {}
    for marker in note.markers:
        if marker.kind == "src" and (source := sources.pointed(marker.name)):
            pointed.setdefault(source.key, marker)
    lines, listed = note.text.split("\n") if note.entries else [], set()

    def right(key: str, name: str) -> str:
        """The line is headed by the key or by the citation key, whichever `name` is."""
        fields = sources.by_key[key].fields
        return bibliography_line((name != key and fields.citekey) or key, fields, note.path.lower().endswith(".mdx"))

    for name, line, last in note.entries:
        if not (source := sources.pointed(name)):
            continue
        key, wanted = source.key, right(source.key, name)
        wrapped = " ".join(lines[line - 1 : last]).split() == wanted.split()
        size = last - line + 1 if wrapped else 1
        if key in listed or not (key in pointed or key in also_used):
            yield Correction("left over", key, line, lines=size)
        elif lines[line - 1] != wanted:
            yield Correction("differs", key, line, wanted, size)
        listed.add(key)
    for key, marker in pointed.items():
        if key not in listed:
            yield Correction("missing", key, marker.line, right(key, marker.name))


def corrected(note: Note, lines: list[str], fixes: Collection[Correction]) -> str:
    """`lines` are the file's own, each with its own line end."""
    ends = [line[len(line.rstrip("\r\n")) :] for line in lines]
    usual = max(("\n", "\r\n", "\r"), key=ends.count)
    out = list(lines)
    for fix in fixes:
        if fix.kind != "missing":
            last = fix.line + fix.lines - 1
            out[fix.line - 1 : last] = [fix.right and fix.right + ends[last - 1], *[""] * (fix.lines - 1)]
    if new := "".join(fix.right + usual for fix in fixes if fix.kind == "missing"):
        at = note.entries[-1].last_line if note.entries else note.section[1] if note.section else len(out)
        if not note.entries:
            gap = usual * bool(lines[at - 1].strip())
            new = gap + ("" if note.section else f"## Sources{usual}{usual}") + new
            new += usual * bool("".join(lines[at : at + 1]).strip())
        out.insert(at, usual * bool(out[at - 1] and not ends[at - 1]) + new)
    return "".join(out)
