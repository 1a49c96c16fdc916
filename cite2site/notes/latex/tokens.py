"""LaTeX as tokens, without its comments, and the arguments that commands take from them.

Nothing here builds a tree, since manuscripts need not nest: a macro may open what another closes.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from ..prose import Named
from ..typed import POINTERS

_TOKEN = re.compile(
    r"(?P<par>[ \t]*\n(?:[ \t]*\n)+[ \t]*)"
    r"|(?P<space>[ \t]*\n[ \t]*|[ \t]+)"
    r"""|(?P<text>(?:[^\\%{}\[\]$&~#`'"\n-]+|-(?!-))+)"""
    r"|(?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?)"
    r"|\\begin[ \t]*\{(?P<begin>[^{}\\\n]+)\}|\\end[ \t]*\{(?P<end>[^{}\\\n]+)\}"
    r"|\\(?:url|href|nolinkurl|doi|path)(?:\[[^\[\]\n]{0,80}\])?\{(?P<address>[^{}\n]*)\}"
    r"|\\(?:[vV]erb\*?|(?:lstinline|mintinline)(?:\[[^\[\]\n]{0,200}\])?(?:(?<!lstinline)\{\w+\}(?=[^\s.,]))?)"
    r"(?P<code>\{(?:[^{}\n]|\{[^{}\n]*\})*\}|(?P<fence>[^A-Za-z\s{])[^\n]{0,1000}?(?P=fence))"
    r"|\\(?P<command>[A-Za-z][A-Za-z@]*\*?|@[A-Za-z@]+|\\\*|[^\n]|(?=\n))"
    rf"|(?P<pointer>{POINTERS})"
    r"|(?P<parameter>\#[1-9])"
    r"""|(?P<sign>---?|``|'''?|"[`'<>=~|"aouAOUsz-]|.)""",
    re.DOTALL,
)
_NO_PROSE = re.compile(
    r"(?:[BL]?[vV]erbatim\w*|lstlisting|minted|alltt|comment|filecontents|tikzpicture|tikzcd|pspicture|picture|forest"
    r"|algorithmic|code|spec|pycode|luacode|Highlighting|CCSXML|Sinput|Soutput)\*?"
)
_GERMAN = re.compile(r'"`|\\(?:usepackage|documentclass)\[[^\[\]]*(?:german|austrian)')
UNCLOSED = "A brace is never closed."


class Token(Struct, gc=False):
    kind: str
    """The name of a group in `_TOKEN`, or the bracket or brace itself."""
    text: str
    start: int
    end: int
    reach: int = 0
    """For a bracket or brace, how many tokens ahead its partner is. 0 if it has none."""


def scan(text: str, problems: list[Named]) -> Iterator[Token]:
    at, german = 0, bool(_GERMAN.search(text))
    endless: set[str] = set()
    while found := _TOKEN.match(text, at):
        start, at = found.span()
        kind = found.lastgroup or ""
        value = found[kind]
        if kind == "comment":
            continue
        if kind == "sign":
            if value in "{}[]":
                kind = value
            elif value[0] == '"' and not german:
                value, at = '"', start + 1
        elif kind == "address":
            # Read apart from other arguments, since % and # mean nothing in it.
            yield Token("command", re.split(r"\W", found[0])[1], start, start + 1)
        elif kind == "begin" and _NO_PROSE.fullmatch(value):
            closer = f"\\end{{{value}}}"
            if value not in endless and (end := text.find(closer, at)) >= 0:
                kind, at = "par", end + len(closer)
            else:
                endless.add(value)
                problems.append(Named("A listing or picture is never ended.", start))
        yield Token(kind, value, start, at)


def paired(tokens: list[Token]) -> list[Token]:
    """Sets each `reach`. As in LaTeX, brackets do not nest, and braces hide them."""
    braces: list[tuple[int, list[int]]] = []
    brackets: list[int] = []
    for at, token in enumerate(tokens):
        kind = token.kind
        if kind == "{":
            braces.append((at, brackets))
            brackets, token.reach = [], 0
        elif kind == "}" and braces:
            first, brackets = braces.pop()
            tokens[first].reach, token.reach = at - first, first - at
        elif kind == "[":
            brackets.append(at)
            token.reach = 0
        elif kind in ("]", "par"):
            for first in brackets if kind == "]" else ():
                tokens[first].reach = at - first
            brackets.clear()
    return tokens


def source(tokens: list[Token]) -> str:
    """An argument that is a name and not prose."""
    return "".join(token.text for token in tokens if token.kind not in ("{", "}")).strip()


class Stream:
    """The tokens that are still to be read."""

    def __init__(self, tokens: list[Token], problems: list[Named]) -> None:
        self.pending = tokens[::-1]
        self.problems = problems
        self.end = 0
        """Where the last argument ended."""

    def push(self, tokens: list[Token]) -> None:
        self.pending += reversed(tokens)

    def take(self, count: int) -> list[Token]:
        taken = self.pending[: -count - 1 : -1]
        del self.pending[len(self.pending) - count :]
        self.end = taken[-1].end if taken else self.end
        return taken

    def next_is(self, kind: str) -> bool:
        return bool(self.pending) and self.pending[-1].kind == kind

    def skip_space(self) -> None:
        while self.next_is("space"):
            self.pending.pop()

    def finds(self, kind: str) -> bool:
        """Whether such a token comes next. Spaces before it are dropped only if it does."""
        at = len(self.pending) - 1
        while at >= 0 and self.pending[at].kind == "space":
            at -= 1
        if found := at >= 0 and self.pending[at].kind == kind:
            self.skip_space()
        return found

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Takes what matches from the start of the next token, if that is text."""
        if not self.next_is("text") or not (found := pattern.match(self.pending[-1].text)) or not found[0]:
            return ""
        token = self.pending.pop()
        rest, self.end = token.text[found.end() :], min(token.end, token.start + found.end())
        if rest:
            self.pending.append(Token("text", rest, min(self.end, token.end - 1), token.end))
        return found[0]

    def option(self) -> list[Token] | None:
        if self.finds("[") and 0 < (reach := self.pending[-1].reach) < len(self.pending):
            return self.take(reach + 1)[1:-1]
        return None

    def options(self) -> list[list[Token]]:
        return list(iter(self.option, None))

    def argument(self) -> list[Token]:
        """One whose brace is never closed ends with its paragraph."""
        if self.finds("command") or self.finds("address"):
            return self.take(1)
        if not self.finds("{"):
            return []
        if 0 < (reach := self.pending[-1].reach) < len(self.pending):
            return self.take(reach + 1)[1:-1]
        self.problems.append(Named(UNCLOSED, self.pending[-1].start))
        return self.until("par")[1:]

    def name(self) -> str:
        """An argument such as a key or a path. Empty if its brace is not closed within the paragraph."""
        if self.finds("{"):
            opening = self.pending[-1]
            ahead = range(1, min(opening.reach, len(self.pending)))
            if not opening.reach or any(self.pending[-at].kind == "par" for at in ahead):
                self.problems.append(Named(UNCLOSED, opening.start))
                self.until("par")
                return ""
        return source(self.argument())

    def until(self, *kinds: str) -> list[Token]:
        count = 0
        while count < len(self.pending) and self.pending[-1 - count].kind not in kinds:
            count += 1
        return self.take(count)
