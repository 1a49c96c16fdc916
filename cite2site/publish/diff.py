"""How one passage differs from another, word by word."""

import re
from collections.abc import Iterator
from typing import Literal

from ..anchoring.stream import SPACELESS

_ELLIPSIS = re.compile(r"\[?(?:…|\.(?: ?\.){2,3})\]?")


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


def quoted_changes(source: str, quotation: str) -> Iterator[tuple[Literal["same", "gone", "come"], str]]:
    """As `changes`, but an ellipsis with what it leaves out is no change, and nor is a slash between lines of verse."""
    steps = list(changes(source, quotation))
    allowed = {at for at, (kind, text) in enumerate(steps) if kind == "come" and _ELLIPSIS.fullmatch(text)}
    for at, (kind, text) in enumerate(steps):
        if at in allowed or (kind == "come" and text in ("/", "//") and steps[at - 1][0] != "gone"):
            yield "same", text
        elif kind != "gone" or at + 1 not in allowed:
            yield kind, text


def changed_lines(
    old: str, new: str, context: int, every_gap: bool = False
) -> Iterator[tuple[Literal[" ", "-", "+", "…"], str]]:
    """Only the lines that differ, each with some around it. `…` stands for those left out between.

    With `every_gap` it marks a cut at either end too, and never takes the place of a single line.
    """
    from rapidfuzz.distance import Indel

    before, after = old.split("\n"), new.split("\n")
    steps = list(Indel.opcodes(before, after))
    added: list[str] = []
    for index, step in enumerate(steps):
        lines = after[step.dest_start : step.dest_end]
        if step.tag != "equal":
            yield from (("-", line) for line in before[step.src_start : step.src_end])
            added += lines
            continue
        yield from (("+", line) for line in added)
        added = []
        head, tail = context * (index > 0), context * (index < len(steps) - 1)
        if head + tail + every_gap >= len(lines):
            yield from ((" ", line) for line in lines)
            continue
        yield from ((" ", line) for line in lines[:head])
        if every_gap or 0 < index < len(steps) - 1:
            yield "…", ""
        yield from ((" ", line) for line in lines[len(lines) - tail :])
    yield from (("+", line) for line in added)


def brief_words(old: str, new: str, context: int = 5) -> str:
    """A word diff with only a few of the unchanged words on each side of a change."""
    pieces = list(changes(old, new))
    shown = []
    for index, (kind, text) in enumerate(pieces):
        words = re.findall(r"\s*\S+\s*", text)
        head, tail = context * (index > 0), context * (index < len(pieces) - 1)
        if kind == "same" and len(words) > head + tail and len(pieces) > 1:
            text = "".join([*words[:head], "… ", *words[len(words) - tail :]])
        shown.append({"same": "%s", "gone": "[-%s-]", "come": "{+%s+}"}[kind] % text)
    return "".join(shown).strip()
