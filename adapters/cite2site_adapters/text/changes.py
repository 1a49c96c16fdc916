"""What kind of change turned one piece of code into another."""

import re

from tree_sitter import Node

from ..protocol import Change, Span
from .grammars import parse
from .parse_errors import first_error
from .tokens import UNPARSED, Role, Tokeniser

_COMMENT_MARK = re.compile(r"^\s*(?:#+|//[/!]?|/?\*+/?)|\*/$", re.MULTILINE)


def code_change(text: str, root: Node, language: str, old: str, span: Span) -> Change | None:
    """A passage seldom parses alone, so the old words are put back in the statements that hold the new ones."""
    (start, end), first, last = span, root.first_child_for_byte(span[0]), root.first_child_for_byte(span[1] - 1)
    floor = text.rfind("\n", 0, min(start, first.start_byte if first else 0)) + 1
    ceiling = max(end, last.end_byte) if last else len(text)
    now = _read(text[floor:ceiling], language)
    was = _read(text[floor:start] + old + text[end:ceiling], language)
    if now is None:
        return None
    if was is None:
        return "logic"
    if _kept(was[0], "code", "annotation") != _kept(now[0], "code", "annotation"):
        return "annotations" if _kept(was[0], "code") == _kept(now[0], "code") else "logic"
    same_docstrings = _words(was[0]) == _words(now[0])
    return "layout" if same_docstrings and was[1] == now[1] else "comments"


def _read(text: str, language: str) -> tuple[Tokeniser, list[str]] | None:
    """Its tokens, and the words of its comments."""
    root = parse(text + "\n", language)
    if first_error(root, text, language) is not None:
        return None
    read = Tokeniser(text + "\n", language).read(root)
    if any(token.text == UNPARSED for token in read.tokens):
        return None
    return read, [word for start, end in read.comments for word in _COMMENT_MARK.sub("", text[start:end]).split()]


def _kept(read: Tokeniser, *roles: Role) -> list[tuple[str, bool]]:
    return [(token.text, token.begins) for token in read.tokens if token.role in roles]


def _words(read: Tokeniser) -> list[str]:
    docstrings = " ".join(token.text[1:-1] for token in read.tokens if token.role == "docstring")
    return docstrings.replace("\\n", " ").split()
