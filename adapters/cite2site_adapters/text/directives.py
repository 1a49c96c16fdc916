"""Comments that the language itself reads. They are code, unlike those that only a linter or a type checker reads."""

import re

from tree_sitter import Node

_SCRIPT_HEAD = re.compile(r"#!|#.*coding[:=]")
_TYPESCRIPT = re.compile(r"///\s*<(?:reference|amd-)")
_ANYWHERE = {
    "go": re.compile(r"//(?:go:|export |line |\s*\+build )"),
    "ruby": re.compile(r"#\s*(?:-\*-.*)?(?:frozen[_-]string[_-]literal|shareable[_-]constant[_-]value)\s*:"),
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    # Java decodes these escapes first, so one can end the comment.
    "java": re.compile(r"//.*\\u+000[aAdD]"),
}
_CGO_IMPORT = re.compile(r'(?:import\s+)?"C"')


def is_directive(comment: Node, text: str, language: str) -> bool:
    start, end = comment.byte_range
    if language in ("python", "ruby") and comment.start_point[0] < 2 and _SCRIPT_HEAD.match(text, start, end):
        return True
    return language in _ANYWHERE and _ANYWHERE[language].match(text, start, end) is not None


def cgo_preamble(siblings: list[Node], text: str) -> set[int]:
    """The comments just above Go's `import "C"`, which are compiled as C."""
    found, row = set(), None
    for node in reversed(siblings):
        if node.type == "comment" and row is not None and node.end_point[0] + 1 >= row:
            found.add(node.id)
            row = node.start_point[0]
        else:
            row = node.start_point[0] if _CGO_IMPORT.match(text, *node.byte_range) else None
    return found
