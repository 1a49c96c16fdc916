"""Where an MDX file holds JavaScript in place of prose."""

import re

from cite2site_adapters import Span

# Front matter, code, escapes and formulas are matched only to be passed over.
_PROSE = re.compile(
    r"\A---\n.*?^---$|^[ \t>]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+).*?(?:^[ \t>]*+(?P=fence)[`~]*|\Z)"
    r"|\\.|``[^\n]{1,500}?``|`[^`\n]*+`|\$\$[^$]++\$\$|\$(?!\s)[^$\n`]++(?<!\s)\$(?!\d)|(?P<open>\{)",
    re.DOTALL | re.MULTILINE,
)
_SCRIPT = re.compile(
    r"""[{}]|`(?:[^`\\]|\\.)*+`|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|/\*(?:(?!/\*).)*?\*/""", re.DOTALL
)


def expressions(text: str) -> list[Span]:
    """In order. After a brace that is never closed, all is taken for prose, so that no pointer is overlooked."""
    found, at = [], 0
    while match := _PROSE.search(text, at):
        at = match.end()
        if match["open"]:
            if (end := _end(text, at)) is None:
                break
            found.append((match.start(), at := end))
    return found


def _end(text: str, start: int) -> int | None:
    depth = 1
    for token in _SCRIPT.finditer(text, start):
        if not (depth := depth + (token[0] == "{") - (token[0] == "}")):
            return token.end()
    return None
