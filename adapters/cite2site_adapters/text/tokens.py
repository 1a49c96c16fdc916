"""A parse tree as tokens, without what a formatter may change. `docs/code.md` gives the rules in prose.

Brackets and commas are dropped only in the places named here, so a construct that is not known counts as written.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from ..protocol import Span
from . import literals
from .directives import cgo_preamble, is_directive
from .grammars import BODIES, COMMENTS
from .symbols import names_of

Role = Literal["code", "annotation", "docstring"]
OPEN, CLOSE = "⟨", "⟩"
"""Around each operation, in place of the brackets that it may or may not have."""
BEGIN, END = "⟦", "⟧"
"""Around a block that has no braces."""
UNPARSED = "⚠"

_SCRIPTS = ("javascript", "typescript", "tsx")
_NEEDS_SEMICOLONS = ("c", "cpp", "java", "c_sharp", "rust")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_BRACKETED = {"parenthesized_expression", "parenthesized_type", "parenthesized_statements"}
_OPERATIONS = {
    *("binary_operator", "boolean_operator", "comparison_operator", "not_operator", "unary_operator", "lambda"),
    *("conditional_expression", "named_expression", "await", "yield", "binary_expression", "unary_expression"),
    *("ternary_expression", "assignment_expression", "augmented_assignment_expression", "update_expression"),
    *("await_expression", "yield_expression", "arrow_function", "sequence_expression", "as_expression"),
    *("satisfies_expression", "type_assertion", "new_expression", "cast_expression", "pointer_expression"),
    *("instanceof_expression", "lambda_expression", "prefix_unary_expression", "reference_expression"),
    *("type_cast_expression", "range_expression", "closure_expression", "binary", "unary", "conditional"),
    *("union_type", "intersection_type", "function_type", "conditional_type", "constructor_type", "type_query"),
    *("infer_type", "index_type_query", "readonly_type"),
}
_PYTHON_TUPLES = {"tuple", "expression_list", "pattern_list", "tuple_pattern"}
_TIGHT = {
    *("call", "attribute", "subscript", "list", "dictionary", "set", "list_comprehension", "set_comprehension"),
    *("dictionary_comprehension", "generator_expression", "concatenated_string", "call_expression", "object"),
    *("member_expression", "subscript_expression", "array", "template_string", "function_expression", "class"),
    *("jsx_element", "jsx_self_closing_element", "method_invocation", "field_access", "array_access", "regex"),
    *("field_expression", "selector_expression", "index_expression", "invocation_expression", "generic_type"),
    *("member_access_expression", "object_type", "array_type", "literal_type", "predefined_type", "string"),
    *("string_literal", "non_null_expression"),
}
"""Nothing binds tighter than these, so brackets around one change nothing."""
_SINGLES = {*_PYTHON_TUPLES, "tuple_expression", "tuple_type", "token_tree", "subscript", "expression_statement"}
"""A comma after their only item makes a tuple."""
_STRING = re.compile(r"(?:^|_)(?:string|char|character|rune|regex|heredoc|subshell|symbol)(?:_|$)|^uninterpreted$")
_LISTS_OF_STRINGS = {"template_string", "string_array", "symbol_array", "chained_string"}
_MACRO_RULES = {"token_tree_pattern", "token_repetition_pattern", "token_repetition"}
"""Each comma in one of these is matched or repeated."""
_STATEMENT_LOOKALIKES = {"function_expression", "class", "object", "string"}
"""Without brackets, one of these would be a declaration, a block or a directive."""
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


def first_error(root: Node, text: str, language: str) -> int | None:
    """Where a file stops making sense. In C and C++ a macro can do that, so each declaration stands by itself."""
    if language in ("c", "cpp"):
        return None
    node = root
    while node.has_error and not node.is_error and (inner := next((c for c in node.children if c.has_error), None)):
        node = inner
    if root.has_error:
        return node.start_byte
    return _bad_indentation(root, text) if language == "python" else None


def _bad_indentation(root: Node, text: str) -> int | None:
    """The grammar forgives an empty block and a stray indent, and Python does not."""
    stack = [root]
    while stack:
        node = stack.pop()
        children = [child for child in node.named_children if not child.is_extra]
        if node.type in ("module", "block"):
            if node.type == "block" and not children:
                return node.start_byte
            indents = [(each, indent) for each in children if not (indent := _line_before(text, each)).strip()]
            for each, indent in indents:
                if indent.lstrip("\f") != (indents[0][1] if node.type == "block" else ""):
                    return each.start_byte
        stack += [each for each in children if each.type.endswith(("block", "_definition", "_statement", "_clause"))]
    return None


def _line_before(text: str, node: Node) -> str:
    return text[node.start_byte - node.start_point[1] : node.start_byte]


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in COMMENTS and child.type != "line_continuation"]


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
            elif node.type in (*_OPENERS, "|"):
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
        return self._text[node.start_byte : node.end_byte]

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
        elif inner := self._unbracketed(node, parent):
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
            return literals.number(written, self._language in _SCRIPTS)
        return "" if kind == "line_continuation" else "".join(written.split())

    def _string(self, node: Node, where: _Where, parent: str) -> str:
        pieces = _parts(node) if node.type == "concatenated_string" else [node]
        texts = [self._source(piece) for piece in pieces]
        if where.role == "docstring":
            texts = [text.replace("\n" + _line_before(self._text, node), "\n") for text in texts]
        if len(pieces) > 1:
            self.comments += [child.byte_range for child in node.children if child.type in COMMENTS]
        # JSX has no escapes.
        plain = parent == "jsx_attribute" and "\\" in texts[0]
        parts = [None if plain else literals.string_parts(text, self._language) for text in texts]
        if all(parts) and (one := literals.joined([part for part in parts if part])):
            prefix, content = one
            if (
                parent in ("pair key", "property_signature")
                and self._language in _SCRIPTS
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

    def _unbracketed(self, node: Node, parent: str) -> Node | None:
        """What some brackets hold, if they can go."""
        kind, language = node.type, self._language
        if kind == "union_type" and len(parts := _parts(node)) == 1:
            return parts[0]  # after a leading `|`
        as_brackets = {
            "python": kind == "tuple_pattern" and not any(child.type == "," for child in node.children),
            "rust": kind == "block" and parent in ("match_arm", "closure_expression"),
        }.get(language, kind == "formal_parameters" and parent == "arrow_function")
        if not (kind in _BRACKETED or as_brackets) or len(parts := _parts(node)) != 1:
            return None
        inner = parts[0]
        if kind == "formal_parameters":
            return inner if re.fullmatch(r"[\w$]+", self._source(inner)) else None
        if kind == "block":
            is_statement = inner.type.endswith(("_declaration", "_item")) or self._source(inner).endswith(";")
            return inner if not is_statement or self._only_jumps(inner) else None
        # The brackets of `if (a) b` part the condition from what follows, and `decltype((a))` is a reference.
        required = parent.endswith("_statement") and parent not in ("return_statement", "expression_statement")
        if (required and parent != "throw_statement" and language not in ("python", "go")) or parent == "decltype":
            return None
        if language in ("ruby", "c", "cpp") and parent == "argument_list":
            return None
        # Any name may be a macro or a type: `(max)(a, b)`, `(size_t) - 1`. C++ can also return `(a)` as a reference.
        if language in ("c", "cpp") and not (inner.type in _OPERATIONS or inner.type.endswith("_literal")):
            return inner if language == "c" and parent == "return_statement" else None
        starts_statement = language in _SCRIPTS and parent in ("expression_statement", "export_statement")
        if starts_statement and inner.type in _STATEMENT_LOOKALIKES:
            return None
        if inner.type in _OPERATIONS or inner.type in _BRACKETED or not inner.child_count:
            return inner
        if language == "python":
            only_item = parent == "with_item" and inner.type == "as_pattern"
            return inner if inner.type in _TIGHT or inner.type in _PYTHON_TUPLES or only_item else None
        # `(a?.b).c`, `new (f())()` and Rust's `(a.f)()` differ from what they would be without brackets.
        chained = "?." in self._source(inner) and parent in _TIGHT
        called = parent == "call_expression" and inner.type == "field_expression"
        return None if chained or called or parent == "new_expression" or inner.type not in _TIGHT else inner

    def _only_jumps(self, statement: Node) -> bool:
        """Rust's `return`, `break` and `continue` have no value for a semicolon to discard."""
        first = statement.named_child(0) if statement.type == "expression_statement" else None
        return first is not None and first.type in ("return_expression", "break_expression", "continue_expression")

    def _branch(self, node: Node, where: _Where) -> Iterator[_Step]:
        kind, children, python = node.type, node.children, self._language == "python"
        is_body = kind in BODIES or kind.endswith("_case") or kind.startswith("preproc_if")
        grouped = kind in _OPERATIONS or (python and kind in _PYTHON_TUPLES)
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
        elif kind in _ANNOTATIONS and self._language in _SCRIPTS:
            where = _Where("annotation", where.nesting, where.depth)
        if grouped or bare:
            yield "mark", node, where, OPEN if grouped else BEGIN
        code = [child for child in children if child.type not in COMMENTS and child.type != "line_continuation"]
        dropped, done = self._dropped(node, code), node.start_byte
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
            if self._language in _SCRIPTS and child.type in _ENDED_BY_LINE and self._ends_line(child, code):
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
        idle = " \t\r\n\f\ufeff" + ";" * (self._language not in _NEEDS_SEMICOLONS)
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
            if node.type in _OPERATIONS and child.type not in BODIES:
                return where
            if self._language == "rust" and node.type == "closure_expression":
                return where
            named = names_of(node, self._text)
            nesting = () if named else (*where.nesting, f"{node.type} {field}")
            return _Where(where.role, nesting[-_DEEPEST:], where.depth + 1)
        return where

    def _dropped(self, node: Node, code: list[Node]) -> set[int]:
        """The separators and brackets among a node's children that change nothing."""
        kind, language, found = node.type, self._language, set()
        types = [child.type for child in code]
        for index, each in enumerate(types):
            if each == ",":
                drop = self._is_trailing(node, types, index)
            elif each == ";":
                optional = language not in _NEEDS_SEMICOLONS and not kind.startswith(("for_", "empty_"))
                in_heading = language == "go" and kind.endswith(("if_statement", "switch_statement"))
                drop = (optional and not in_heading) or (language == "rust" and self._only_jumps(node))
            elif each == "then":
                drop = kind == "then"
            elif each in ("(", ")"):
                listing = kind in _PYTHON_TUPLES or kind in ("import_from_statement", "with_clause")
                drop = language == "python" and listing and len(types) > 2
            elif each == "empty_statement":
                drop = kind in BODIES
            elif each in ("arguments", "argument_list"):
                optional = kind == "class_definition" or (kind == "new_expression" and language in _SCRIPTS)
                drop = optional and code[index].child_count == 2
            else:
                continue
            if drop:
                found.add(code[index].id)
        return found

    def _is_trailing(self, node: Node, types: list[str], index: int) -> bool:
        kind = node.type
        if kind in _MACRO_RULES:
            return False
        if kind == "type_parameter" and node.parent and node.parent.type == "generic_type":
            kind = "subscript"
        if kind in ("interface_body", "object_type", "match_arm"):
            return True
        last = index + 1 == len(types)
        if not (self._language in ("python", "rust") if last else types[index + 1] in (*_CLOSERS, ">")):
            return False
        if index and types[index - 1] in (",", "<", *_OPENERS):
            return False  # a hole in an array
        in_list = kind == "token_tree" and types[0] != "("
        return in_list or types.count(",") > 1 or kind not in _SINGLES or self._language not in ("python", "rust")
