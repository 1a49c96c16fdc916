"""The syntax of a .bib file: its entries, with macros expanded and values still in LaTeX.

bibtexparser splits it into fields. It leaves `#` and macros within macros as they are, and passes a missing comma.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ...ledger.source import Original
from . import Broken, Parsed, Raw
from .dates import read_month
from .refusal import BadEntry, entry_name, naming

if TYPE_CHECKING:
    from bibtexparser.model import Entry

_HINT = "Look for a missing comma, brace or quote."
_COMMENT_LINE = re.compile(r"^[ \t]*%.*", re.MULTILINE)
# EndNote writes entries without a key.
_KEYLESS = re.compile(r"(?im)^([ \t]*@(?!string|comment|preamble)\w+ ?\{)(?=\s*[a-z-]+ *= *[{\"])")
_KEY = re.compile(r"@\w*\s*[{(]?\s*([^\s,={}]*)")
# The parser takes these for comments: an entry without its opening brace, and fields after one brace too many.
_STRAY = re.compile(r"(?im)^[ \t,]*@(?!comment\b)\w+[ \t]+[^\s,]+,.*|\A[\s,]*[\w-]+[ \t]*=[ \t]*[{\"\d].*")
_FOLDER = re.compile(r"jabref-meta:\s*fileDirectory(?!Latex)[^:]*:(.*);", re.DOTALL)
_END_COMMENT = re.compile(r'(?<=[}"\w])\s+%[^\n{}"]{0,200}\Z')
_WORD = re.compile(r"[^\s\"#%(),={}]+")
_VALUE_MARK = re.compile(r'\\[{}"]|[{}"#]')
_LONGEST = 1_000_000  # macros can double one another
MOST_ADDED = 20_000_000

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


class Expansion:
    """Macros and cross-references copy text, so a small file could stand for any amount."""

    def __init__(self, text: str) -> None:
        self._left = len(text) + MOST_ADDED

    def count(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            with naming("The file"):
                cause = f"macros and cross-references add more than {MOST_ADDED:,} characters"
                raise BadEntry(cause, "Split the file.")


def parse(text: str) -> Parsed:
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    found: list[Raw] = []
    broken: list[Broken] = []
    folders: list[str] = []
    macros: dict[str, str] = {}
    number, expansion = 0, Expansion(text)
    for block in Splitter(_KEYLESS.sub(r"\1,", _COMMENT_LINE.sub("", text))).split().blocks:
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block  # a repeated key or field
        raw, line = block.raw or "", (block.start_line or 0) + 1
        where = f"Line {line}"
        try:
            if isinstance(block, model.Entry):
                where = entry_name(number := number + 1, block.key)
                found.append(_entry(where, line, block, macros, expansion))
            elif isinstance(block, model.String):
                macros[block.key.lower()] = value = _expand(block.key, block.value.rstrip(","), macros)
                expansion.count(len(value))
            elif isinstance(block, model.ParsingFailedBlock):
                key = _KEY.match(raw)
                where = f"{entry_name(number := number + 1, key and key[1])}, line {line}"
                reason = getattr(block.error, "abort_reason", "").strip().rstrip(".")
                raise BadEntry(f"it is not valid BibTeX. {reason}", _HINT)
            elif isinstance(block, model.ExplicitComment) and (folder := _FOLDER.match(block.comment.strip())):
                folders.append(re.sub(r"\\+(.)", lambda m: m[1] if m[1] in ":;" else f"/{m[1]}", folder[1]))
            elif isinstance(block, model.ImplicitComment) and (stray := _STRAY.search(raw)):
                line += raw.count("\n", 0, stray.end())
                where = f"{found[-1].where} ends before line {line}" if found else f"Line {line}"
                raise BadEntry(f"{stray[0].lstrip(',').strip()[:60]!r} is in no entry", _HINT)
        except BadEntry as error:
            broken.append(Broken(where, line, str(error), error.hint))
    return Parsed(_with_parents(found, expansion), broken, tuple(folders))


def text_of(value: str) -> str:
    """A value without its braces. A macro that nothing defines stands as its name."""
    if " # " not in value:
        return value[1:-1] if value.startswith("{") else value
    try:
        return "".join(piece[1:-1] if piece.startswith("{") else piece for piece in _pieces("", value))
    except BadEntry:
        return value


def crossref(original: Original) -> str:
    return next((text_of(value).strip().lower() for name, value in original.fields if name == "crossref"), "")


def _with_parents(entries: list[Raw], expansion: Expansion) -> list[Raw]:
    by_key = {entry.citekey.lower(): entry.original for entry in entries if entry.citekey}
    for index, entry in enumerate(entries):
        if parent := by_key.get(crossref(entry.original)):
            expansion.count(sum(len(value) + 1 for name, value in parent.fields if name != "abstract"))
            entries[index] = entry._replace(parent=parent)
    return entries


def split(source: str, separator: str) -> list[str]:
    """Split at a pattern, except between braces."""
    if "{" not in source and "\\" not in source:
        return [part for part in map(str.strip, re.split(separator, source)) if part]
    parts, depth, start = [], 0, 0
    for mark in re.finditer(rf"\\[uvHckdr] |\\.|[{{}}]|(?P<separator>{separator})", source):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark["separator"] and not depth:
            parts.append(source[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, source[start:]) if part.strip()]


def _entry(where: str, line: int, block: "Entry", macros: Mapping[str, str], expansion: Expansion) -> Raw:
    fields, warnings = [], []
    for field in block.fields:
        name = field.key.lower()
        if not name.isalpha() and not _WORD.fullmatch(name := re.sub(r"\A(%.*\s*)+", "", name)):  # after a comment
            raise BadEntry(f"{name[:40]!r} is not the name of a field", _HINT)
        value = _expand(name, field.value, macros)
        expansion.count(len(value))
        if not value.startswith("{") and not value[0].isdigit() and not read_month(value.partition(" ")[0]):
            warnings.append(f"`{name}` uses {value[:60]}, which no @string defines")
        fields.append((name, value))
    original = Original("bibtex", block.entry_type.lower(), tuple(fields))
    return Raw(where, line, block.key or None, original, None, tuple(warnings))


def _expand(name: str, source: str, macros: Mapping[str, str]) -> str:
    """A value in braces. Only months and macros from another file stay outside them, joined by `#`."""
    if source[:1] + source[-1:] in ("{}", '""') and "#" not in source and "=" not in source:
        value = f"{{{source[1:-1]}}}"  # most values: nothing is joined, and no missing comma has swallowed a field
    else:
        parts: list[str] = []
        size = 0
        for piece in _pieces(name, _END_COMMENT.sub("", source)):
            if piece.startswith(("{", '"')):
                piece = f"{{{piece[1:-1]}}}"
            else:
                piece = macros.get(piece.lower(), f"{{{piece}}}" if not piece or piece[0].isdigit() else piece)
            size += len(piece) - 2
            _limit(name, size)
            joins = piece.startswith("{") and bool(parts) and parts[-1].endswith("}")
            parts[-1:] = [parts[-1][:-1], piece[1:]] if joins else [*parts[-1:], " # " * bool(parts), piece]
        value = "".join(parts)
    _limit(name, len(value) - 2)
    return " ".join(value.split()) if "\n" in value else value


def _limit(name: str, size: int) -> None:
    if size > _LONGEST:
        raise BadEntry(f"`{name}` is longer than {_LONGEST:,} characters")


def _pieces(name: str, source: str) -> Iterator[str]:
    """The words and the enclosed texts that `#` joins."""
    depth, quoted, start, enclosed = 0, False, 0, 0
    for mark in _VALUE_MARK.finditer(source + " #"):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if depth or quoted:
            continue
        if mark[0] != "#":
            enclosed += 1
            continue
        piece = source[start : mark.start()].strip()
        if not (enclosed == 1 and piece[0] + piece[-1] in ("{}", '""')) and piece and not _WORD.fullmatch(piece):
            break
        yield piece
        start, enclosed = mark.end(), 0
    if start <= len(source):
        raise BadEntry(f"the value of `{name}` does not end where it should", _HINT)
