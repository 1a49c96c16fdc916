"""What can be told of code or data without its grammar: where its comments are. Parsed languages build on this."""

import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import splitext

from ..protocol import Inactive, Setting, Span

IDENTIFIERS = ("id", "name", "key")
"""An item of a list is known by the first of these that it has, since its position changes."""
MOST_LEXED = 2_000_000
"""Pygments reads about half a megabyte a second. In a larger file, only comments that fill a line are seen."""

# Named here, since Pygments's own guess depends on the plug-ins of the machine.
_LEXERS = {
    "c": ".c .h",
    "cpp": ".cc .cpp .cxx .hpp .hh .cu .m .mm",
    "java": ".java .groovy .gradle",
    "csharp": ".cs",
    "kotlin": ".kt .kts",
    "scala": ".scala",
    "swift": ".swift",
    "dart": ".dart",
    "ruby": ".rb .ruby .rake .gemspec gemfile rakefile",
    "php": ".php",
    "perl": ".pl .pm .perl",
    "bash": ".sh .bash .zsh .shell",
    "powershell": ".ps1",
    "sql": ".sql",
    "scss": ".css .scss .less",
    "xml": ".xml .svg .xsd .xsl .plist .csproj",
    "html": ".html .htm .vue .svelte",
    "lua": ".lua",
    "haskell": ".hs",
    "splus": ".r",
    "julia": ".jl",
    "elixir": ".ex .exs",
    "erlang": ".erl",
    "ocaml": ".ml .mli",
    "fortran": ".f90",
    "terraform": ".tf .hcl",
    "protobuf": ".proto",
}
_BY_SUFFIX = {suffix: lexer for lexer, suffixes in _LEXERS.items() for suffix in suffixes.split()}
_COMMENT_LINE = re.compile(r"^[ \t]*+((?:#|;|//|-- ).*)", re.MULTILINE)
_NEXT_LINE = re.compile(r"[ \t]*\n?[ \t]*")
_LONGEST_LINE = 1000


def one_byte_each(text: str) -> bytes:
    """For a parser that counts bytes: each other character becomes a letter or a space, so its offsets are ours."""
    return re.sub(r"[^\0-\x7f]", lambda char: " " if char[0].isspace() else "x", text).encode()


def lexer_for(name: str) -> str | None:
    name = name.lower()
    return _BY_SUFFIX.get(splitext(name)[1] or name)


class Outline:
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name.lower()

    @cached_property
    def comments(self) -> list[Inactive]:
        """Those on neighbouring lines are one, as a sentence runs through them."""
        found: list[Inactive] = []
        for start, end in sorted(self._comment_spans()):
            end = start + len(self.text[start:end].rstrip())
            if found and (start < found[-1].end or _NEXT_LINE.fullmatch(self.text, found[-1].end, start)):
                found[-1] = Inactive(found[-1].start, max(end, found[-1].end), "comment")
            elif start < end:
                found.append(Inactive(start, end, "comment"))
        return found

    def _comment_spans(self) -> Iterable[Span]:
        lexer = lexer_for(self.name)
        if lexer is None or len(self.text) > MOST_LEXED:
            return (match.span(1) for match in _COMMENT_LINE.finditer(self.text))
        from pygments.lexers import get_lexer_by_name
        from pygments.token import Comment

        tokens = get_lexer_by_name(lexer).get_tokens_unprocessed(self.text + "\n")
        comments = (Comment, Comment.Single, Comment.Multiline, Comment.Special)  # and no preprocessor line
        return ((at, at + len(words)) for at, kind, words in tokens if kind in comments)

    def setting(self, at: int) -> Setting | None:
        return None

    def statement(self, start: int, end: int) -> Span:
        """The lines, for want of a grammar."""
        floor = max(0, start - _LONGEST_LINE)
        rest = self.text[end : end + _LONGEST_LINE].partition("\n")[0]
        return max(floor, self.text.rfind("\n", floor, start) + 1), end + len(rest)
