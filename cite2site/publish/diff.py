"""How one passage differs from another, word by word."""

import re
from collections.abc import Iterator
from typing import Literal

from ..anchoring.stream import SPACELESS


def changes(old: str, new: str) -> Iterator[tuple[Literal["same", "gone", "come"], str]]:
    from rapidfuzz.distance import Indel

    token = re.compile(f"(?:[^\\W{SPACELESS}]+(?:[.,'’][^\\W{SPACELESS}]+)*|\\S)\\s*")
    before, after = token.findall(old), token.findall(new)
    # Rewrapping is noise beside changed words, but where only spacing changed, that is the news.
    spacing = old.split() == new.split()
    keys = [[word if spacing else word.rstrip() for word in words] for words in (before, after)]
    gone, come = "", ""
    for step in [*Indel.opcodes(*keys), None]:
        if step and step.tag != "equal":
            gone += "".join(before[step.src_start : step.src_end])
            come += "".join(after[step.dest_start : step.dest_end])
            continue
        if gone:
            yield "gone", gone if spacing else gone.rstrip()
        if come:
            yield "come", come if spacing else come.rstrip()
        last = come or gone
        same = "".join(after[step.dest_start : step.dest_end]) if step else ""
        yield "same", ("" if spacing else last[len(last.rstrip()) :]) + same
        gone, come = "", ""
