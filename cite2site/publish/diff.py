"""How one passage differs from another, word by word."""

import re
from collections.abc import Iterator
from typing import Literal

from ..anchoring.stream import SPACELESS


def changes(old: str, new: str) -> Iterator[tuple[Literal["same", "gone", "come"], str]]:
    from rapidfuzz.distance import Indel

    token = re.compile(f"(?:[^\\W{SPACELESS}]+(?:[.,'’][^\\W{SPACELESS}]+)*|\\S)\\s*")
    before, after = token.findall(old), token.findall(new)
    # Changes of spacing are shown only if nothing else changed.
    spacing = old.split() == new.split()
    keys = [[word if spacing else word.rstrip() for word in words] for words in (before, after)]
    removed, added = "", ""
    for step in [*Indel.opcodes(*keys), None]:
        if step and step.tag != "equal":
            removed += "".join(before[step.src_start : step.src_end])
            added += "".join(after[step.dest_start : step.dest_end])
            continue
        if removed:
            yield "gone", removed if spacing else removed.rstrip()
        if added:
            yield "come", added if spacing else added.rstrip()
        last = added or removed
        same = "".join(after[step.dest_start : step.dest_end]) if step else ""
        yield "same", ("" if spacing else last[len(last.rstrip()) :]) + same
        removed, added = "", ""
