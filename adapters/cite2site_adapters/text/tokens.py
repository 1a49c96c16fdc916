"""A parse tree as tokens, without what a formatter may change. `docs/code.md` gives the rules in prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from ..protocol import Span
from . import literals
from .directives import cgo_preamble, is_directive
from .grammars import (
    BODIES,
    COMMENTS,
    NEEDS_SEMICOLONS,
    OPENERS,
    OPERATIONS,
    PYTHON_TUPLES,
    SCRIPTS,
    line_before,
    parts_of,
    source_of,
)
from .redundant import redundant_children, unbracketed
from .symbols import names_of

Role = Literal["code", "annotation", "docstring"]
OPEN, CLOSE = "⟨", "⟩"
"""Around each operation, in place of the brackets that it may or may not have."""
BEGIN, END = "⟦", "⟧"
"""Around a block that has no braces."""
UNPARSED = "⚠"

_STRING = re.compile(r"(?:^|_)(?:string|char|character|rune|regex|heredoc|subshell|symbol)(?:_|$)|^uninterpreted$")
_LISTS_OF_STRINGS = {"template_string", "string_array", "symbol_array", "chained_string"}
_ENDED_BY_LINE = {"return", "yield", "break", "continue", "async", "abstract", "declare"}
"""In JavaScript and TypeScript, a line break after one of these is a semicolon. The grammars do not always see it."""
_NUMBER = re.compile(r"^(?:integer|float|number)$|(?:int|integer|float|floating_point|number|real)_literal$")
_ANNOTATIONS = {"type_annotation", "type_predicate_annotation", "asserts_annotation", "type_parameters"}
_CONTAINERS = {"translation_unit", "namespace_definition", "linkage_specification", "declaration_list"}
_BARE_BLOCKS = {"block", "body_statement", "then", "else", "do"}
_PLAIN_KEY = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*|0|[1-9][0-9]{0,8}")
_DEEPEST = 50
"""Levels of nesting that are kept for a token. A chain of `else if` has one for each branch."""
_MACRO_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|(\w*"(?:\\.|[^"\\])*"|\w*'(?:\\.|[^'\\])*'|[\w.]+"""
    r"""|->|\+\+|--|&&|\|\||##|::|(?:<<|>>|[-+*/%&|^<>=!])=?|\S)"""
)


@dataclass(slots=True)
class Token:
    text: str
    start: int
    end: int
    """Equal to `start` for a mark that is not in the source."""
    role: Role
    nesting: tuple[str, ...]
    """The kinds of block that hold it, inside its definition."""
    depth: int
    begins: bool
    """Whether a statement begins here, or has just ended."""
    outer: Span
    """With the dropped brackets and separators beside it."""


@dataclass(slots=True, frozen=True)
class _Where:
    role: Role = "code"
    nesting: tuple[str, ...] = ()
    depth: int = 0


_Step = tuple[Literal["node", "drop", "mark", "word", "break"], Node | Span, _Where, str]
"""What to do, with what, where, and with which text. For a node, the text is its parent's type."""


class Tokeniser:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language
        self.tokens: list[Token] = []
        self.comments: list[Span] = []
        self._begins = True
        self._dropped_opener: int | None = None

    def read(self, root: Node) -> "Tokeniser":
        """With a stack of its own, since a chain of operators can be deeper than Python's."""
        stack: list[_Step] = [("node", root, _Where(), "")]
        while stack:
            action, node, where, text = stack.pop()
            if isinstance(node, tuple):
                self._add(text, node, where)
            elif action == "node":
                stack += reversed(list(self._steps(node, where, text)))
            elif action == "break":
                self._begins = True
            elif action == "word":
                self._add(text, node.byte_range, where)
            elif action == "mark":
                at = node.start_byte if text in (OPEN, BEGIN) else node.end_byte
                self._add(text, (at, at), where)
            elif node.type in (*OPENERS, "|"):
                self._dropped_opener = node.start_byte if self._dropped_opener is None else self._dropped_opener
            elif last := next((token for token in reversed(self.tokens) if token.start < token.end), None):
                last.outer = last.outer[0], node.end_byte
        return self

    def _add(self, text: str, span: Span, where: _Where) -> None:
        outer = span
        if span[0] < span[1] and self._dropped_opener is not None:
            outer, self._dropped_opener = (self._dropped_opener, span[1]), None
        self.tokens.append(Token(text, *span, where.role, where.nesting, where.depth, self._begins, outer))
        self._begins = False

    def _source(self, node: Node) -> str:
        return source_of(node, self._text)

    def _steps(self, node: Node, where: _Where, parent: str) -> Iterator[_Step]:
        kind = node.type
        if kind in COMMENTS and node.is_named:
            if parent == "cgo" or is_directive(node, self._text, self._language):
                yield "word", node, where, literals.quoted(self._source(node).rstrip())
            else:
                self.comments.append(node.byte_range)
        elif node.has_error and (node.is_error or not (kind in _CONTAINERS or kind.startswith("preproc_"))):
            yield "word", node, where, UNPARSED
        elif node.is_named and kind not in _LISTS_OF_STRINGS and _STRING.search(kind):
            yield "word", node, where, self._string(node, where, parent)
        elif kind == "preproc_arg":
            yield "word", node, where, self._macro(node)
        elif kind == "jsx_element":
            yield from self._markup(node, where)
        elif not node.child_count:
            if word := self._leaf(node, parent):
                yield "word", node, where, word
        elif kind == "binary_expression" and (added := self._added_strings(node, where)):
            yield from added
        elif inner := unbracketed(node, parent, self._text, self._language):
            for child in node.children:
                if child.is_named:
                    yield "node", child, where, parent if child == inner else kind
                else:
                    yield "drop", child, where, ""
        else:
            yield from self._branch(node, where)

    def _macro(self, node: Node) -> str:
        written = self._source(node).replace("\\\n", "")
        words = [written.strip()] if 'R"' in written else _MACRO_TOKEN.findall(written)
        # The grammar takes a `/*` in a macro's string for a comment, which leaves a quote mark open.
        return UNPARSED if '"' in words else literals.quoted(" ".join(filter(None, words)), "macro")

    def _markup(self, element: Node, where: _Where) -> Iterator[_Step]:
        """The text between JSX's tags is one token. Formatters write a space at the end of a line as `{" "}`."""
        start = done = element.start_byte
        pieces: list[str] = []
        for child in element.children:
            if child.type in ("jsx_text", "html_character_reference"):
                continue
            lines = re.split(r"[ \t]*\n[ \t\n]*", self._text[done : child.start_byte])
            pieces.append(" ".join(filter(None, lines)))
            done = child.end_byte
            if child.type == "jsx_expression" and self._source(child) in ('{" "}', "{' '}"):
                continue
            if words := " ".join(pieces):
                written = self._text[start : child.start_byte]
                start += len(written) - len(written.lstrip())
                yield "word", (start, start + len(written.strip())), where, literals.quoted(words, "text")
            yield "node", child, where, element.type
            start, pieces = done, []

    def _leaf(self, node: Node, parent: str) -> str:
        kind, written = node.type, self._source(node)
        # In a Rust macro, the `1.10` of `a.1.10` names two fields.
        is_field = parent.startswith("token_") and self._text[node.start_byte - 1] == "."
        if node.is_named and _NUMBER.search(kind) and not is_field:
            return literals.number(written, self._language in SCRIPTS)
        return "" if kind == "line_continuation" else "".join(written.split())

    def _string(self, node: Node, where: _Where, parent: str) -> str:
        pieces = parts_of(node) if node.type == "concatenated_string" else [node]
        texts = [self._source(piece) for piece in pieces]
        if where.role == "docstring":
            texts = [text.replace("\n" + line_before(self._text, node), "\n") for text in texts]
        if len(pieces) > 1:
            self.comments += [child.byte_range for child in node.children if child.type in COMMENTS]
        # JSX has no escapes.
        plain = parent == "jsx_attribute" and "\\" in texts[0]
        parts = [None if plain else literals.string_parts(text, self._language) for text in texts]
        if all(parts) and (one := literals.joined([part for part in parts if part])):
            prefix, content = one
            if (
                parent in ("pair key", "property_signature")
                and self._language in SCRIPTS
                and _PLAIN_KEY.fullmatch(content)
            ):
                return content
            return literals.quoted(content, prefix)
        return "".join(
            literals.quoted(*part[::-1]) if part else literals.quoted(text, "=")
            for part, text in zip(parts, texts, strict=True)
        )

    def _added_strings(self, node: Node, where: _Where) -> list[_Step]:
        """In Java and C#, formatters break a long string with `+`."""
        pieces: list[Node] = []
        rest: Node | None = node
        sign = node
        while self._language in ("java", "c_sharp") and rest and rest.type == "binary_expression":
            operator, right = rest.child_by_field_name("operator"), rest.child_by_field_name("right")
            if not (operator and operator.type == "+" and right and right.type == "string_literal"):
                break
            pieces.append(right)
            sign, rest = operator, rest.child_by_field_name("left")
        if pieces and rest and rest.type == "string_literal":
            pieces, rest = [*pieces, rest], None
        parts = [literals.string_parts(self._source(piece), self._language) for piece in reversed(pieces)]
        # In C#, a `+` after something else may be anyone's operator.
        if len(parts) < 2 or not all(parts) or (rest and self._language != "java"):
            return []
        if not (one := literals.joined([part for part in parts if part])):
            return []
        word: _Step = ("word", (pieces[-1].start_byte, node.end_byte), where, literals.quoted(one[1]))
        if not rest:
            return [word]
        operands: list[_Step] = [("node", rest, where, node.type), ("word", sign, where, "+"), word]
        return [("mark", node, where, OPEN), *operands, ("mark", node, where, CLOSE)]

    def _branch(self, node: Node, where: _Where) -> Iterator[_Step]:
        kind, children, python = node.type, node.children, self._language == "python"
        is_body = kind in BODIES or kind.endswith("_case") or kind.startswith("preproc_if")
        grouped = kind in OPERATIONS or (python and kind in PYTHON_TUPLES)
        # Ruby's `f a.b` is not `(f a).b`.
        grouped = grouped or (kind == "argument_list" and self._language == "ruby" and children[0].type != "(")
        bare = kind in _BARE_BLOCKS and self._language in ("python", "ruby") and children[0].type != "{"
        if python and kind == "expression_statement":
            grouped = any(child.type == "," for child in children)
            if (
                not grouped
                and children[0].type == "string"
                and "f" not in self._source(children[0].children[0]).lower()
            ):
                where = _Where("docstring", where.nesting, where.depth)
        elif kind in _ANNOTATIONS and self._language in SCRIPTS:
            where = _Where("annotation", where.nesting, where.depth)
        if grouped or bare:
            yield "mark", node, where, OPEN if grouped else BEGIN
        code = [child for child in children if child.type not in COMMENTS and child.type != "line_continuation"]
        dropped, done = redundant_children(node, code, self._language), node.start_byte
        preamble = cgo_preamble(children, self._text) if self._language == "go" else ()
        for index, child in enumerate(children):
            yield from self._unlisted(done, child.start_byte, where)
            done, field = child.end_byte, node.field_name_for_child(index)
            if child.id in dropped:
                yield "drop", child, where, ""
                continue
            inner = self._inside(node, child, field, where)
            alone = child.is_named and child.type not in COMMENTS and (is_body or inner.depth > where.depth)
            if alone:
                yield "break", child, where, ""
            if kind == "template_string" and child.type != "template_substitution":
                yield "word", child, inner, literals.quoted(self._source(child), "`")
            elif child.id in preamble:
                yield "node", child, inner, "cgo"
            else:
                yield "node", child, inner, "pair key" if kind == "pair" and field == "key" else kind
            if self._language in SCRIPTS and child.type in _ENDED_BY_LINE and self._ends_line(child, code):
                yield "break", child, where, ""
            if alone:
                yield "break", child, where, ""
        yield from self._unlisted(done, node.end_byte, where)
        if grouped or bare:
            yield "mark", node, where, CLOSE if grouped else END

    def _ends_line(self, keyword: Node, code: list[Node]) -> bool:
        following = next((each for each in code if each.start_byte >= keyword.end_byte), None)
        return following is not None and "\n" in self._text[keyword.end_byte : following.start_byte]

    def _unlisted(self, start: int, end: int, where: _Where) -> Iterator[_Step]:
        """Some grammars make no node of a token. It counts all the same."""
        idle = " \t\r\n\f\ufeff" + ";" * (self._language not in NEEDS_SEMICOLONS)
        if start < end and (words := self._text[start:end].replace("\\\n", " ").strip(idle)):
            yield "word", (start, end), where, literals.quoted(words)

    def _inside(self, node: Node, child: Node, field: str | None, where: _Where) -> _Where:
        if self._language == "python" and node.type != "type_alias_statement" and where.role == "code":
            typed = node.type in ("typed_parameter", "typed_default_parameter", "assignment")
            if field in ("type", "return_type") or child.type == "->" or (typed and child.type == ":"):
                return _Where("annotation", where.nesting, where.depth)
        if node.type.startswith(("preproc_if", "preproc_el")) and child.is_named and field not in ("name", "condition"):
            return _Where(where.role, (*where.nesting, node.type)[-_DEEPEST:], where.depth + 1)
        if field in ("body", "consequence", "alternative") or (child.type == "block" and self._language == "python"):
            if node.type in OPERATIONS and child.type not in BODIES:
                return where
            if self._language == "rust" and node.type == "closure_expression":
                return where
            named = names_of(node, self._text)
            nesting = () if named else (*where.nesting, f"{node.type} {field}")
            return _Where(where.role, nesting[-_DEEPEST:], where.depth + 1)
        return where
