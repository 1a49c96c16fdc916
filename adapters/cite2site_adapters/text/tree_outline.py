"""The comments, definitions, keys and statements of the languages that tree-sitter parses."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node, QueryCursor

from ..protocol import Setting, Span
from .grammars import BODIES, COMMENTS, LISTS, RECORDS, outline_query, parse
from .outline import IDENTIFIERS, Outline
from .symbols import PREFIXES, Definition, definitions, names_of

_VARIABLES = ("assignment", "variable_declarator", "let_declaration", "var_spec", "const_spec", "const_item")
_ENCLOSING_VALUES = (
    *("arrow_function", "function_expression", "class", "tuple", "set", "array_expression", "composite_literal"),
    *LISTS,
    *RECORDS,
)
_CASTS = ("as_expression", "satisfies_expression", "parenthesized_expression", "expression_list")


def _encloses(value: Node | None) -> bool:
    """Whether a value is a collection or a function, be it inside `as const`, `frozenset(...)` or the like."""
    while value and value.type not in _ENCLOSING_VALUES:
        if arguments := value.child_by_field_name("arguments"):
            inner = [child for child in arguments.named_children if child.type not in COMMENTS]
            value = inner[0] if len(inner) == 1 else None
        elif value.type == "reference_expression":
            value = value.child_by_field_name("value")
        else:
            value = next(iter(value.named_children), None) if value.type in _CASTS else None
    return value is not None


class TreeOutline(Outline):
    def __init__(self, text: str, name: str, grammar: str) -> None:
        super().__init__(text, name)
        self._query, self.root = outline_query(grammar), parse(text, grammar)
        self._is_data = grammar in ("json", "toml")
        self._identities: dict[int, str] = {}

    @cached_property
    def definitions(self) -> list[Definition]:
        return definitions(self.root, self.text)

    @cached_property
    def _captured(self) -> dict[str, list[Span]]:
        captures = QueryCursor(self._query).captures(self.root)
        found = {name: sorted(node.byte_range for node in captures.get(name, ())) for name in ("comment", "body")}
        # `#if 0` is how a block of C is switched off.
        for node in captures.get("condition", ()):
            if (condition := node.child_by_field_name("condition")) and self._words(condition) == "0":
                rest = node.child_by_field_name("alternative") or node.children[-1]
                found["comment"].append((condition.end_byte, rest.start_byte))
        return found

    @cached_property
    def _body_ends(self) -> list[int]:
        return sorted(end for _, end in self._captured["body"])

    def _comment_spans(self) -> list[Span]:
        return self._captured["comment"]

    def _path(self, at: int) -> list[Node]:
        """The nodes that hold a character, outermost first."""
        path, leaf = [self.root], self.root.descendant_for_byte_range(at, at + 1)
        while leaf and path[-1] != leaf and (child := path[-1].child_with_descendant(leaf)):
            path.append(child)
        return path

    def setting(self, at: int) -> Setting | None:
        path = self._path(at)
        if any(node.is_error for node in path):
            return None
        names = (name for parent, node in pairwise(path) for name in self._names(parent, node))
        return Setting("key" if self._is_data else "definition", tuple(names))

    def _names(self, parent: Node, node: Node) -> Iterator[str]:
        if node.type in ("pair", "table", "table_array_element", "keyed_element"):
            yield from self._key_parts(node.named_child(0))
        # A file of JSON Lines is a list too.
        listed = parent.type in LISTS or (parent.type == "document" and self.name.endswith((".jsonl", ".ndjson")))
        if node.type == "table_array_element" or (listed and (self._is_data or node.type in RECORDS)):
            yield self._identity(node)
        target: Node | None = node
        while target and target.type in (*PREFIXES, *COMMENTS) and node.type in PREFIXES:
            target = target.next_named_sibling
        # The name of a plain variable is a part of its statement, and no setting.
        value = node.child_by_field_name("value") or node.child_by_field_name("right")
        if target and (node.type not in _VARIABLES or _encloses(value)):
            yield from names_of(target, self.text)

    def _key_parts(self, key: Node | None) -> list[str]:
        """TOML's `[a.b]` with `c = 1` is its `[a]` with `b."c" = 1`."""
        parts = []
        while key and key.type == "dotted_key":
            parts.append(self._words(key.named_children[-1]))
            key = key.named_child(0)
        return [self._words(key), *reversed(parts)]

    def _identity(self, item: Node) -> str:
        if item.id not in self._identities:
            pairs = (child for child in item.named_children if child.type == "pair")
            values = {self._words(pair.named_child(0)): pair.named_children[-1] for pair in pairs}
            key = next((key for key in IDENTIFIERS if key in values and values[key].type not in BODIES), None)
            self._identities[item.id] = f"{key}={self._words(values[key])}" if key else ""
        return self._identities[item.id]

    def _words(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte].strip("'\"") if node else ""

    def statement(self, start: int, end: int) -> Span:
        """Of one that has a body, such as `if`, only the part outside it."""
        first, last = self._statement_at(start), self._statement_at(end - 1)
        if first is None or last is None:
            return super().statement(start, end)
        bodies, ends = self._captured["body"], self._body_ends
        before, after = bisect_right(ends, start), bisect_left(bodies, (end,))
        left = max(first[0], ends[before - 1] if before else 0)
        return left, min(last[1], bodies[after][0] if after < len(bodies) else len(self.text))

    def _statement_at(self, at: int) -> Span | None:
        path = self._path(at)
        for parent, node in reversed(list(pairwise(path))):
            if node.is_error:
                return None
            if parent.type in BODIES or parent.type.endswith("_case") or node.type in PREFIXES:
                return node.byte_range
        return None
