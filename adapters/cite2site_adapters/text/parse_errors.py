"""Where code cannot be parsed."""

from tree_sitter import Node

from .grammars import (
    line_before,
)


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
            indents = [(each, indent) for each in children if not (indent := line_before(text, each)).strip()]
            for each, indent in indents:
                if indent.lstrip("\f") != (indents[0][1] if node.type == "block" else ""):
                    return each.start_byte
        stack += [each for each in children if each.type.endswith(("block", "_definition", "_statement", "_clause"))]
    return None
