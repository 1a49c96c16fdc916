"""Which lines of a document are code, and which are comments. No I/O."""

import re
from typing import NamedTuple

from ..notes.markdown.markers import block_tokens

RST = (".rst", ".rest")
SUFFIXES = (".md", ".mdx", ".markdown", *RST)
_DIRECTIVE = re.compile(r"\s*\.\. +(?:code-block|code|sourcecode):: *(\S*)")
_COMMENT = re.compile(r"\s*\.\.(?: +(?![_\[|]|\S+::)|$)")
_OPTION = re.compile(r"\s*:[\w-]+:(\s|$)")
_BULLET = re.compile(r"\s*(?:(?:[-*+]|\d+\.|#\.) +)?")


class Block(NamedTuple):
    """Lines count from 0, and `end` is excluded."""

    start: int
    """Of its fence or directive."""
    end: int
    body: int
    code: list[str]
    """Its lines from `body` on. A comment has none."""
    language: str = ""


def blocks_of(path: str, text: str) -> list[Block]:
    return _restructured(text.split("\n")) if path.lower().endswith(RST) else _markdown(path, text)


def _markdown(path: str, text: str) -> list[Block]:
    found = []
    for token in block_tokens(path, text):
        start, end = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            language = "".join(re.findall(r"\w+", token.info)[:1])
            found.append(Block(start, end, start + (token.type == "fence"), token.content.split("\n"), language))
        elif token.type == "front_matter" or (token.type == "html_block" and token.content.lstrip().startswith("<!--")):
            found.append(Block(start, end, start, []))
    return found


def _restructured(lines: list[str]) -> list[Block]:
    """docutils keeps no range of lines for a block, and drops the content of directives that only Sphinx knows."""
    found, at = [], 0
    while at < len(lines):
        line, start = lines[at], at
        at += 1
        directive, comment = _DIRECTIVE.match(line), _COMMENT.match(line)
        literal = line.rstrip().endswith("::") and not line.lstrip().startswith(".. ")
        if not (directive or comment or (literal and not "".join(lines[at : at + 1]).strip())):
            continue
        margin = lead.end() if (lead := _BULLET.match(line)) else 0
        body = end = at
        while at < len(lines) and (not lines[at].strip() or lines[at][: margin + 1].isspace()):
            at += 1
            end = at if lines[at - 1].strip() else end
        while directive and body < end and _OPTION.match(lines[body]):
            body += 1
        if comment:
            found.append(Block(start, end, body, []))
        elif body < end:
            language = directive[1] if directive else ""
            found.append(Block(start if directive else body, end, body, lines[body:end], language))
    return found
