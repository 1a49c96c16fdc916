"""The definitions in source code, by qualified name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

_DEFINES = ("_definition", "_declaration", "_item", "_declarator", "_signature", "_spec", "_alias", "_elem")
_ALSO_DEFINES = {"internal_module", "module", "enum_variant", "enum_constant", "enumerator", "preproc_def"}
_ALSO_DEFINES |= {"preproc_function_def", "class", "method", "singleton_method"}
_C_TYPES = {"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"}
_C_DECLARATIONS = {"function_definition", "declaration", "field_declaration", "type_definition"}
_C_LOCAL = {"compound_statement", "for_statement", "condition_clause", "case_statement"}
_NEVER_DEFINES = {
    "parameter_declaration",
    "variadic_parameter_declaration",
    "type_parameter_declaration",
    "import_spec",
    "optional_parameter_declaration",
    "file_scoped_namespace_declaration",
}
# These add a keyword or a decorator to the one definition that they hold.
_WRAPPERS = {
    *("decorated_definition", "export_statement", "ambient_declaration", "expression_statement"),
    *("lexical_declaration", "variable_declaration", "type_declaration", "const_declaration", "var_declaration"),
    *("template_declaration", "field_declaration", "local_variable_declaration", "local_declaration_statement"),
}
PREFIXES = {"attribute_item", "decorator"}


class Definition(NamedTuple):
    path: tuple[str, ...]
    start: int
    end: int
    has_body: bool
    """False for an overload's signature."""


def definitions(root: Node, text: str) -> list[Definition]:
    """In the order in which they begin."""
    found = []
    stack: list[tuple[Node, tuple[str, ...]]] = [(root, ())]
    while stack:
        node, path = stack.pop()
        path += (names := names_of(node, text))
        if names and node.type != "impl_item":
            start, end = _extent(node)
            # A macro's node takes in the end of its line.
            found.append(Definition(path, start, end - (text[end - 1] == "\n"), _has_body(node)))
        stack += [(child, path) for child in node.named_children]
    return sorted(found, key=lambda each: (each.start, -each.end))


def _has_body(node: Node) -> bool:
    prototype = any(child.type == "function_declarator" for child in _declarators(node))
    return node.type == "function_definition" or not (prototype or node.type.endswith("_signature"))


def _declarators(node: Node) -> Iterator[Node]:
    """C and C++ put a name inside its pointers and parameters: each layer, and last the name."""
    inner = node.child_by_field_name("declarator")
    while inner and inner.type != "variable_declarator":
        yield inner
        unnamed = inner.type in ("reference_declarator", "parenthesized_declarator")
        inner = (
            inner.named_children[-1] if unnamed and inner.named_children else inner.child_by_field_name("declarator")
        )


def _scoped(name: Node, text: str) -> tuple[str, ...]:
    """`Box<T>::get` is `get` in `Box`."""
    written = re.sub(r"(?<!operator)<[^<>]*>|\s", "", text[name.start_byte : name.end_byte])
    return tuple(filter(None, re.split(r"::|\.", written)))


def names_of(node: Node, text: str) -> tuple[str, ...]:
    """What a node adds to the qualified name of all that is inside it."""
    if node.type == "impl_item":
        return _type_name(node.child_by_field_name("type"), text)
    if node.type in _C_DECLARATIONS and (declarators := list(_declarators(node))):
        local = node.type == "declaration" and node.parent and node.parent.type in _C_LOCAL
        return () if local else _scoped(declarators[-1], text)
    if node.type == "assignment":
        name = node.child_by_field_name("left")
    elif node.type in _C_TYPES:
        name = node.child_by_field_name("name") if node.child_by_field_name("body") else None
    elif (node.type.endswith(_DEFINES) or node.type in _ALSO_DEFINES) and node.type not in _NEVER_DEFINES:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
    else:
        return ()
    if name and name.type in ("constant", "scope_resolution", "setter", "operator", "qualified_name"):
        return _scoped(name, text)
    if not (name and name.type.endswith("identifier") and name.end_byte > name.start_byte):
        return ()
    return *_type_name(node.child_by_field_name("receiver"), text), text[name.start_byte : name.end_byte]


def _type_name(node: Node | None, text: str) -> tuple[str, ...]:
    """The type that a Go receiver or a Rust `impl` names, without pointers, paths or parameters."""
    while node and node.type not in ("type_identifier", "primitive_type"):
        inner = node.child_by_field_name("type") or node.child_by_field_name("name")
        node = inner or next(iter(node.named_children), None)
    return (text[node.start_byte : node.end_byte],) if node else ()


def _extent(node: Node) -> tuple[int, int]:
    while (parent := node.parent) and parent.type in _WRAPPERS:
        if sum(child.type == node.type for child in parent.named_children) > 1:
            break
        node = parent
    first = node
    while (before := first.prev_named_sibling) and before.type in PREFIXES:
        first = before
    after = node.next_sibling
    return first.start_byte, (after if after and after.type in (";", ",") else node).end_byte
