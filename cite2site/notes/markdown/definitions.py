"""The later paragraphs of a definition list's entry, which CommonMark takes for code since they are indented.

The term and the first paragraph are left as one paragraph: recorded claims hold hashes of its sentences.
"""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

_DEFINITION = re.compile(r"^[ \t]*[:~][ \t]+\S", re.MULTILINE)
_INDENT = 4


def definitions_plugin(parser: "MarkdownIt") -> None:
    parser.block.ruler.before("code", "definition", _rest_of_definition)


def _rest_of_definition(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    if state.sCount[line] - state.blkIndent < _INDENT or not state.tokens:
        return False
    if state.tokens[-1].type != "paragraph_close" or not _DEFINITION.search(state.tokens[-2].content):
        return False
    state.push("dd_open", "dd", 1)
    state.blkIndent += _INDENT
    state.md.block.tokenize(state, line, end)
    state.blkIndent -= _INDENT
    state.push("dd_close", "dd", -1)
    return True
