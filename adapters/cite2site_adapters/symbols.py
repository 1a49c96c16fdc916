"""The definitions in source code, by qualified name. Needs the `code` extra."""

from collections.abc import Iterator
from importlib import import_module
from posixpath import splitext
from typing import TYPE_CHECKING, NamedTuple

from .protocol import AdapterError, missing_extra

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMARS = {
    ".py .pyi .pyw": ("python", "language"),
    ".js .mjs .cjs .jsx": ("javascript", "language"),
    ".ts .mts .cts": ("typescript", "language_typescript"),
    ".tsx": ("typescript", "language_tsx"),
    ".go": ("go", "language"),
    ".rs": ("rust", "language"),
}
_DEFINES = ("_definition", "_declaration", "_item", "_declarator", "_signature", "_spec", "_alias", "_elem")
_ALSO_DEFINES = {"internal_module", "module", "enum_variant"}
_NEVER_DEFINES = {
    "parameter_declaration",
    "variadic_parameter_declaration",
    "type_parameter_declaration",
    "import_spec",
}
# These add a keyword or a decorator to the one definition that they hold.
_WRAPPERS = {
    *("decorated_definition", "export_statement", "ambient_declaration", "expression_statement"),
    *("lexical_declaration", "variable_declaration", "type_declaration", "const_declaration", "var_declaration"),
}
_PREFIXES = {"attribute_item", "decorator"}


class Definition(NamedTuple):
    path: tuple[str, ...]
    start: int
    end: int
    """Byte offsets."""
    has_body: bool
    """False for an overload's signature."""


def definitions(source: bytes, name: str) -> list[Definition]:
    suffix = splitext(name)[1].lower()
    grammar = next((grammar for suffixes, grammar in _GRAMMARS.items() if suffix in suffixes.split()), None)
    if grammar is None:
        message = "--symbol knows Python, JavaScript, TypeScript, Go and Rust, and this file is none of them."
        raise AdapterError("selector_unsupported", message, "Select the passage with --lines or --quote.")
    try:
        from tree_sitter import Language, Parser

        language = Language(getattr(import_module(f"tree_sitter_{grammar[0]}"), grammar[1])())
    except ImportError:
        raise missing_extra("code", "--symbol") from None
    return sorted(_walk(Parser(language).parse(source).root_node), key=lambda found: found.start)


def _walk(root: "Node") -> Iterator[Definition]:
    stack: list[tuple[Node, tuple[str, ...]]] = [(root, ())]
    while stack:
        node, path = stack.pop()
        if node.type == "impl_item":
            path += _type_name(node.child_by_field_name("type"))
        elif name := _name(node):
            path += (*_type_name(node.child_by_field_name("receiver")), name)
            yield Definition(path, *_extent(node), not node.type.endswith("_signature"))
        stack += [(child, path) for child in node.named_children]


def _name(node: "Node") -> str | None:
    if node.type == "assignment":
        name = node.child_by_field_name("left")
    elif (node.type.endswith(_DEFINES) or node.type in _ALSO_DEFINES) and node.type not in _NEVER_DEFINES:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
    else:
        return None
    return name.text.decode() if name and name.text and name.type.endswith("identifier") else None


def _type_name(node: "Node | None") -> tuple[str, ...]:
    """The type that a Go receiver or a Rust `impl` names, without pointers, paths or parameters."""
    while node and node.type not in ("type_identifier", "primitive_type"):
        inner = node.child_by_field_name("type") or node.child_by_field_name("name")
        node = inner or next(iter(node.named_children), None)
    return (node.text.decode(),) if node and node.text else ()


def _extent(node: "Node") -> tuple[int, int]:
    while (parent := node.parent) and parent.type in _WRAPPERS:
        if sum(child.type == node.type for child in parent.named_children) > 1:
            break
        node = parent
    first = node
    while (before := first.prev_named_sibling) and before.type in _PREFIXES:
        first = before
    after = node.next_sibling
    return first.start_byte, (after if after and after.type in (";", ",") else node).end_byte
