"""Source code, configuration and any text of unknown type: spacing counts."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from posixpath import splitext
from typing import TYPE_CHECKING

from ..protocol import AdapterError, Change, Inactive, Region, Setting, Span, View, ViewKind, touched, unparsable
from .comments import CommentView
from .ini_outline import IniOutline
from .lines import LineDocument, TextAdapter
from .outline import MOST_LEXED, Outline, lexer_for

if TYPE_CHECKING:
    from tree_sitter import Node

    from .symbols import Definition

MOST_PARSED = 8_000_000
"""A tree takes about 40 times its text's size in memory. A longer file has no settings."""
MOST_TOKENISED = 2_000_000
"""Tokens take longer to make than the tree, and more memory."""

# The longer spellings are those of a code fence.
_LANGUAGES = {
    "python": ".py .pyi .pyw .python",
    "javascript": ".js .mjs .cjs .jsx .javascript",
    "typescript": ".ts .mts .cts .typescript",
    "tsx": ".tsx",
    "go": ".go",
    "rust": ".rs .rust",
    "java": ".java",
    "c": ".c",
    "cpp": ".h .cc .cpp .cxx .hpp .hh .hxx",
    "c_sharp": ".cs .csharp",
    "ruby": ".rb .rake .gemspec .ruby",
    "json": ".json .jsonc .jsonl .ndjson",
    "toml": ".toml",
    "yaml": ".yaml .yml",
    "ini": ".ini .cfg .service .socket .timer .desktop",
}
_BY_SUFFIX = {suffix: language for language, suffixes in _LANGUAGES.items() for suffix in suffixes.split()}
_DATA = ("json", "toml", "yaml", "ini")
_PARSED = "Python, JavaScript, TypeScript, Go, Rust, Java, C, C++, C# and Ruby"
_NUMBERED = re.compile(r"(.+)#(-?\d{1,12})")
_WORDS = re.compile(r"\S")
_TOO_LONG = "It has over {:,} characters, so commenting a passage out is not noticed unless each line is marked."


class CodeDocument(LineDocument):
    def __init__(self, text: str, name: str) -> None:
        super().__init__(text, name)
        self._language = _BY_SUFFIX.get(splitext(name)[1].lower())
        if self._language and len(text) > MOST_PARSED:
            self.warnings = [_TOO_LONG.format(MOST_PARSED) + " Nor is a move to another key or definition."]
        elif lexer_for(name) and len(text) > MOST_LEXED:
            self.warnings = [_TOO_LONG.format(MOST_LEXED)]

    def code_spans(self, start: int, end: int) -> list[Span]:
        return [(start, end)]

    @cached_property
    def _outline(self) -> Outline:
        """A parser is imported only when its language is met."""
        if self._language is None or len(self.text) > MOST_PARSED:
            return Outline(self.text, self.name)
        if self._language == "yaml":
            from .yaml_outline import YamlOutline

            return YamlOutline(self.text, self.name)
        if self._language == "ini":
            return IniOutline(self.text, self.name)
        from .tree_outline import TreeOutline

        return TreeOutline(self.text, self.name, self._language)

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return touched(self._outline.comments, start, end)

    def _code_in(self, start: int, end: int) -> Span | None:
        """A range without the comments at its ends, which parsers hang on this definition or that."""
        for comment in self.inactive(start, end):
            if comment.start <= start:
                start = following.start() if (following := _WORDS.search(self.text, comment.end, end)) else end
        for comment in reversed(self.inactive(start, end)):
            if comment.end >= end > start:
                end = start + len(self.text[start : comment.start].rstrip())
        return (start, end) if start < end else None

    def setting(self, start: int, end: int) -> Setting | None:
        if code := self._code_in(start, end):
            return self._outline.setting(code[0])
        setting = self._outline.setting(start)
        return setting and Setting("comment", setting.names)

    def statement(self, start: int, end: int) -> Span | None:
        code = self._code_in(start, end)
        return code and self._outline.statement(*code)

    @cached_property
    def _definitions(self) -> "list[Definition]":
        from .tree_outline import TreeOutline

        if self._language is None or self._language in _DATA:
            message = f"--symbol knows {_PARSED}, and this file is none of them."
            raise AdapterError("selector_unsupported", message, "Select the passage with --lines or --quote.")
        outline = self._outline
        return (outline if isinstance(outline, TreeOutline) else TreeOutline(self.text, "", self._language)).definitions

    @cached_property
    def _by_name(self) -> "dict[str, list[Definition]]":
        by_name: dict[str, list[Definition]] = {}
        for found in self._definitions:
            by_name.setdefault(found.path[-1], []).append(found)
        return by_name

    def around(self, kind: str, start: int, end: int) -> Span | None:
        code = self._code_in(start, end)
        if kind != "symbol" or not code or self._language in (None, *_DATA):
            return None
        for index in reversed(range(bisect_right(self._definitions, code[0], key=lambda found: found.start))):
            if (found := self._definitions[index]).end >= code[1]:
                whole = self._code_in(found.start, found.end) or code
                return min(start, whole[0]), max(end, whole[1])
        return None

    def region(self, kind: str, value: str) -> Region:
        if kind != "symbol":
            return super().region(kind, value)
        numbered = _NUMBERED.fullmatch(value.strip())
        value = numbered[1] if numbered else value
        path = tuple(re.split(r"\.|::|(?<=\w)#", re.sub(r"(?<!operator)\(\)$", "", value.strip())))
        found = [each for each in self._by_name.get(path[-1], ()) if each.path[-len(path) :] == path]
        found = [each for each in found if each.path == path] or found
        regions = [Region(each.start, each.end, "lines") for each in [f for f in found if f.has_body] or found]
        if not regions:
            raise AdapterError("symbol_not_found", f"The file does not define {value!r}.", "Write it as Class.method.")
        if 1 <= (chosen := int(numbered[2]) if numbered else len(regions) == 1) <= len(regions):
            return regions[chosen - 1]
        places = ", ".join(f"{n} ({self.address(*region[:2])})" for n, region in enumerate(regions[:10], 1))
        message = f"{value!r} names {len(regions)} definition{'s' * (len(regions) > 1)}: {places}."
        code = "occurrence_invalid" if numbered else "symbol_ambiguous"
        raise AdapterError(code, message, "Add its class's name, or choose one with --occurrence.")

    def view(self, kind: ViewKind) -> View:
        if kind == "comment":
            return self._comment_view
        if self._language is None or self._language in _DATA:
            message = f"--compare syntax knows {_PARSED}, and this file is none of them."
            raise AdapterError("compare_unsupported", message, "Use --compare text.")
        if len(self.text) > MOST_TOKENISED:
            message = f"The file has over {MOST_TOKENISED:,} characters, which is too many to compare by syntax."
            raise AdapterError("syntax_unparsable", message, "Use --compare text.")
        if isinstance(view := self._syntax_view, int):
            raise unparsable(self.line(view))
        return view

    @cached_property
    def _comment_view(self) -> View:
        return CommentView(self, self._outline.comments)

    @cached_property
    def _syntax_view(self) -> View | int:
        """Or where the first error is."""
        from .parse_errors import first_error
        from .syntax import SyntaxView
        from .tokens import Tokeniser

        root, language = self._root, self._language or ""
        error = first_error(root, self.text, language)
        return SyntaxView(self, Tokeniser(self.text, language).read(root).tokens) if error is None else error

    @property
    def _root(self) -> "Node":
        from .tree_outline import TreeOutline

        assert isinstance(self._outline, TreeOutline)
        return self._outline.root

    def change(self, old: str, start: int, end: int) -> Change | None:
        if not self._code_in(start, end):
            return self._comment_view.change(old, start, end)
        if self._language is None or self._language in _DATA or len(self.text) > MOST_TOKENISED:
            return None
        from .changes import code_change

        return code_change(self.text, self._root, self._language, old, (start, end))


ADAPTER = TextAdapter("code", CodeDocument)
