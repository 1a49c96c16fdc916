"""The brackets and separators that change nothing. Only those named here are dropped, so any other counts."""

import re

from tree_sitter import Node

from .grammars import (
    BODIES,
    CLOSERS,
    NEEDS_SEMICOLONS,
    OPENERS,
    OPERATIONS,
    PYTHON_TUPLES,
    SCRIPTS,
    parts_of,
    source_of,
)

_BRACKETED = {"parenthesized_expression", "parenthesized_type", "parenthesized_statements"}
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
_SINGLES = {*PYTHON_TUPLES, "tuple_expression", "tuple_type", "token_tree", "subscript", "expression_statement"}
"""A comma after their only item makes a tuple."""
_MACRO_RULES = {"token_tree_pattern", "token_repetition_pattern", "token_repetition"}
"""Each comma in one of these is matched or repeated."""
_STATEMENT_LOOKALIKES = {"function_expression", "class", "object", "string"}
"""Without brackets, one of these would be a declaration, a block or a directive."""


def unbracketed(node: Node, parent: str, text: str, language: str) -> Node | None:
    """What some brackets hold, if they can go."""
    kind = node.type
    if kind == "union_type" and len(parts := parts_of(node)) == 1:
        return parts[0]  # after a leading `|`
    as_brackets = {
        "python": kind == "tuple_pattern" and not any(child.type == "," for child in node.children),
        "rust": kind == "block" and parent in ("match_arm", "closure_expression"),
    }.get(language, kind == "formal_parameters" and parent == "arrow_function")
    if not (kind in _BRACKETED or as_brackets) or len(parts := parts_of(node)) != 1:
        return None
    inner = parts[0]
    if kind == "formal_parameters":
        return inner if re.fullmatch(r"[\w$]+", source_of(inner, text)) else None
    if kind == "block":
        is_statement = inner.type.endswith(("_declaration", "_item")) or source_of(inner, text).endswith(";")
        return inner if not is_statement or _only_jumps(inner) else None
    # The brackets of `if (a) b` part the condition from what follows, and `decltype((a))` is a reference.
    required = parent.endswith("_statement") and parent not in ("return_statement", "expression_statement")
    if (required and parent != "throw_statement" and language not in ("python", "go")) or parent == "decltype":
        return None
    if language in ("ruby", "c", "cpp") and parent == "argument_list":
        return None
    # Any name may be a macro or a type: `(max)(a, b)`, `(size_t) - 1`. C++ can also return `(a)` as a reference.
    if language in ("c", "cpp") and not (inner.type in OPERATIONS or inner.type.endswith("_literal")):
        return inner if language == "c" and parent == "return_statement" else None
    starts_statement = language in SCRIPTS and parent in ("expression_statement", "export_statement")
    if starts_statement and inner.type in _STATEMENT_LOOKALIKES:
        return None
    if inner.type in OPERATIONS or inner.type in _BRACKETED or not inner.child_count:
        return inner
    if language == "python":
        only_item = parent == "with_item" and inner.type == "as_pattern"
        return inner if inner.type in _TIGHT or inner.type in PYTHON_TUPLES or only_item else None
    # `(a?.b).c`, `new (f())()` and Rust's `(a.f)()` differ from what they would be without brackets.
    chained = "?." in source_of(inner, text) and parent in _TIGHT
    called = parent == "call_expression" and inner.type == "field_expression"
    return None if chained or called or parent == "new_expression" or inner.type not in _TIGHT else inner


def _only_jumps(statement: Node) -> bool:
    """Rust's `return`, `break` and `continue` have no value for a semicolon to discard."""
    first = statement.named_child(0) if statement.type == "expression_statement" else None
    return first is not None and first.type in ("return_expression", "break_expression", "continue_expression")


def redundant_children(node: Node, code: list[Node], language: str) -> set[int]:
    """The separators and brackets among a node's children that change nothing."""
    kind, found = node.type, set()
    types = [child.type for child in code]
    for index, each in enumerate(types):
        if each == ",":
            drop = _is_trailing(node, types, index, language)
        elif each == ";":
            optional = language not in NEEDS_SEMICOLONS and not kind.startswith(("for_", "empty_"))
            in_heading = language == "go" and kind.endswith(("if_statement", "switch_statement"))
            drop = (optional and not in_heading) or (language == "rust" and _only_jumps(node))
        elif each == "then":
            drop = kind == "then"
        elif each in ("(", ")"):
            listing = kind in PYTHON_TUPLES or kind in ("import_from_statement", "with_clause")
            drop = language == "python" and listing and len(types) > 2
        elif each == "empty_statement":
            drop = kind in BODIES
        elif each in ("arguments", "argument_list"):
            optional = kind == "class_definition" or (kind == "new_expression" and language in SCRIPTS)
            drop = optional and code[index].child_count == 2
        else:
            continue
        if drop:
            found.add(code[index].id)
    return found


def _is_trailing(node: Node, types: list[str], index: int, language: str) -> bool:
    kind = node.type
    if kind in _MACRO_RULES:
        return False
    if kind == "type_parameter" and node.parent and node.parent.type == "generic_type":
        kind = "subscript"
    if kind in ("interface_body", "object_type", "match_arm"):
        return True
    last = index + 1 == len(types)
    if not (language in ("python", "rust") if last else types[index + 1] in (*CLOSERS, ">")):
        return False
    if index and types[index - 1] in (",", "<", *OPENERS):
        return False  # a hole in an array
    in_list = kind == "token_tree" and types[0] != "("
    return in_list or types.count(",") > 1 or kind not in _SINGLES or language not in ("python", "rust")
