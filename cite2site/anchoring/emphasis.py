"""Which stars and underscores are emphasis. The others are text, as in `A* search`, `2**8` and `_exit`."""

import re
from collections.abc import Iterable, Iterator

from cite2site_adapters import Span

_BLOCK_END = re.compile(r"\n[ \t>]*+(?:\n|[-+] |\*\Z|\d{1,9}[.)] )")


def emphasis_marks(text: str, runs: Iterable[Span], cut: bool) -> Iterator[Span]:
    """Of the runs of marks, what pairs up within a paragraph.

    Where the text was `cut` from a longer one, a double mark may have its partner outside.
    """
    # Each mark that awaits its partner, with the character before its run.
    opened: dict[str, list[tuple[int, str]]] = {"*": [], "_": []}
    done = 0
    for start, end in runs:
        before, mark, after = text[start - 1 : start] or " ", text[start], text[end : end + 1] or " "
        if _BLOCK_END.search(text, done, end if after == " " else start):
            opened = {"*": [], "_": []}
        done, opens, closes = end, _opens(before, mark, after), _closes(before, mark, after)
        if cut and end - start > 1 and (opens or closes) and not (before.isalnum() and after.isalnum()):
            yield start, end
        while closes and start < end and opened[mark]:
            # Markdown would print a*b*c as abc, which its writer hardly meant.
            if _is_operand(after) and _is_operand(opened[mark][-1][1]):
                break
            partner, _ = opened[mark].pop()
            yield from ((partner, partner + 1), (start, start + 1))
            start += 1
        if opens:
            opened[mark] += [(at, before) for at in range(start, end)]


def _is_operand(char: str) -> bool:
    return char.isascii() and (char.isalnum() or char in ")]}")


def _opens(before: str, mark: str, after: str) -> bool:
    operator = _is_operand(before) and after.isascii() and not (before + after).isalpha()
    return not (after.isspace() or operator or (mark == "_" and before.isalnum()))


def _closes(before: str, mark: str, after: str) -> bool:
    inside = after.isalnum() if mark == "_" else (before + after).isdigit()
    return not (before.isspace() or before in "([{" or inside)
