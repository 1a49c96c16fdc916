"""The syntax of a .bib file: its entries, with macros expanded and values still in LaTeX.

bibtexparser splits it into fields. It leaves `#` and macros within macros as they are, and passes a missing comma.
"""

import logging
import re
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from .dates import read_month
from .refusal import BadEntry, entry_name, naming

_HINT = "Look for a missing comma, brace or quote."
_COMMENT_LINE = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_KEY = re.compile(r"@\w*\s*[{(]?\s*([^\s,={}]*)")
# The parser takes these for comments: an entry without its opening brace, and fields after one brace too many.
_STRAY = re.compile(r"^[ \t,]*(@(?!comment\b)\w.*|[\w-]+[ \t]*=[ \t]*[{\"\d].*)", re.MULTILINE | re.IGNORECASE)
_WORD = re.compile(r"[^\s\"#%(),={}]+")
_VALUE_MARK = re.compile(r'\\[{}"]|[{}"#]')
_LONGEST = 1_000_000  # macros can double one another
MOST_ADDED = 20_000_000

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


class RawEntry(NamedTuple):
    where: str
    kind: str
    key: str
    values: dict[str, str]


class Expansion:
    """Macros and cross-references copy text, so a small file could stand for any amount."""

    def __init__(self, text: str) -> None:
        self._left = len(text) + MOST_ADDED

    def count(self, value: str) -> str:
        self._left -= len(value)
        if self._left < 0:
            raise BadEntry(f"macros and cross-references add more than {MOST_ADDED:,} characters", "Split the file.")
        return value


def entries(text: str, wanted: Container[str], expansion: Expansion) -> list[RawEntry]:
    """Only `wanted` fields and our own are kept, so only those may not repeat: Zotero repeats `annote`."""
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    found: list[RawEntry] = []
    macros: dict[str, str] = {}
    for block in Splitter(_COMMENT_LINE.sub("", text)).split().blocks:
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block  # a repeated key or field
        raw, line = block.raw or "", (block.start_line or 0) + 1
        if isinstance(block, model.Entry):
            where = entry_name(len(found) + 1, block.key)
            with naming(where):
                fields = [(field.key.lower(), field.value) for field in block.fields]
                values = _values(fields, macros, wanted, expansion)
            found.append(RawEntry(where, block.entry_type.lower(), block.key, values))
        elif isinstance(block, model.String):
            with naming(f"Line {line}"):
                macros[block.key.lower()] = expansion.count(_expand(block.key, block.value.rstrip(","), macros))
        elif isinstance(block, model.ParsingFailedBlock):
            key = _KEY.match(raw)
            with naming(f"{entry_name(len(found) + 1, key and key[1])}, line {line}"):
                reason = getattr(block.error, "abort_reason", "").strip().rstrip(".")
                raise BadEntry(f"it is not valid BibTeX. {reason}", _HINT)
        elif isinstance(block, model.ImplicitComment) and (stray := _STRAY.search(raw)):
            line += raw.count("\n", 0, stray.start())
            with naming(f"{found[-1].where} ends before line {line}" if found else f"Line {line}"):
                raise BadEntry(f"{stray[1][:60]!r} is in no entry", _HINT)
    return found


def split(source: str, separator: str) -> list[str]:
    """Split at a pattern, except between braces."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(rf"\\.|[{{}}]|(?P<separator>{separator})", source):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark["separator"] and not depth:
            parts.append(source[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, source[start:]) if part.strip()]


def _values(
    fields: list[tuple[str, str]], macros: Mapping[str, str], wanted: Container[str], expansion: Expansion
) -> dict[str, str]:
    values: dict[str, str] = {}
    keywords = []
    for name, source in fields:
        name = re.sub(r"\A%.*\s*", "", name)  # a comment after the previous field
        if not _WORD.fullmatch(name):
            raise BadEntry(f"{name[:40]!r} is not the name of a field", _HINT)
        if name not in wanted and not name.startswith("c2s-"):
            list(_pieces(name, source))  # a missing comma here would swallow the next field
            continue
        value = expansion.count(_expand(name, source, macros).strip())
        if name == "keywords":
            keywords.append(value)
        elif values.setdefault(name, value) != value:
            raise BadEntry(f"`{name}` is given twice", "Keep one.")
    return values | {"keywords": ",".join(keywords)}


def _expand(name: str, source: str, macros: Mapping[str, str]) -> str:
    value = ""
    for piece in _pieces(name, source):
        if piece.startswith(("{", '"')):
            value += piece[1:-1]
        elif piece.lower() in macros:
            value += macros[piece.lower()]
        elif not piece or piece[0].isdigit() or read_month(piece):
            value += piece
        else:
            raise BadEntry(f"`{name}` uses {piece!r}, which no @string defines", "Define it, or put it in braces.")
        if len(value) > _LONGEST:
            raise BadEntry(f"`{name}` is longer than {_LONGEST:,} characters")
    return re.sub(r"\s+", " ", value)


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
