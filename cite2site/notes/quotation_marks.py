"""Pair a paragraph's quotation marks, and tell them from apostrophes and inch marks."""

import re

from cite2site_adapters import Span

from ..anchoring.stream import SPACELESS

_OPENERS = {
    '"': '"“„”', "”": '“"„”', "“": '„“"', "»": "«»", "«": "»", "›": "‹", "‹": "›",
    "'": "'‘‚", "’": "‘'‚", "‘": "‚", "」": "「", "』": "『", "＂": "＂",
}  # fmt: skip
"""The marks that each mark can close."""
_SINGLE = "'‘’‚‹›"
MARKS = re.compile("[\"“”„«»‹›‚「」『』＂]|(?<![^\\W_])['‘’]|['‘’](?![^\\W_])" + f"|(?<=[{SPACELESS}])[‘’]")
_LETTER = re.compile(rf"(?![{SPACELESS}])[^\W_]")
_SPACELESS = re.compile(f"[{SPACELESS}。，！？；、）]")
_ELISION = re.compile(r"\d0s|\d\d\b|(?i:tis|twas|em|til|n|cause)\b")
_DEEPEST = 8


def paired(text: str) -> tuple[list[Span], list[int]]:
    """The outermost stretches in marks, with their marks, and the places of the marks that have no partner."""
    pairs, stray, stack = list[Span](), list[int](), list[int]()
    unsure: dict[str, int] = {}
    """Where a stretch began that was closed by what may be an inch mark or an apostrophe."""
    for match in MARKS.finditer(text):
        mark, at = match[0], match.start()
        before, after = text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
        opens, closes = _may_open(text, at, before, after), not before.isspace() and not _LETTER.match(after)
        if mark == '"':  # beside Chinese or Japanese, no space parts it from a Latin word
            opens = opens or bool(_LETTER.match(before) and after.isalpha() and _SPACELESS.match(after))
            closes = closes or bool(_SPACELESS.match(before))
        doubtful = before.isdigit() if mark in '"”' else mark in "'’" and (before == "s" or before.isdigit())
        depth = next((n for n in reversed(range(len(stack))) if text[stack[n]] in _OPENERS.get(mark, "")), None)
        if depth is not None and _closes(text[stack[depth]], mark, opens, closes):
            start, *inner = stack[depth:]
            del stack[depth:]
            stray += inner
            unsure.pop(mark, None)
            if doubtful:
                unsure[mark] = start
        elif closes and not doubtful and not opens and mark in unsure:
            start = unsure.pop(mark)
            stack = [each for each in stack if each < start]
        else:
            if opens:
                unsure = {closer: start for closer, start in unsure.items() if mark not in _OPENERS[closer]}
                stack.append(at)
                if len(stack) > _DEEPEST:
                    stray.append(stack.pop(0))
            elif closes and not doubtful:
                stray.append(at)
            continue
        # What lies inside a pair is the source's business, balanced or not.
        while pairs and pairs[-1][0] >= start:
            pairs.pop()
        while stray and stray[-1] > start:
            stray.pop()
        if not pairs or pairs[-1][1] <= start:
            pairs.append((start, at + 1))
    return pairs, sorted(at for at in stray + stack if text[at] not in _SINGLE)


def _may_open(text: str, at: int, before: str, after: str) -> bool:
    mark = text[at]
    if mark in "“„«「『＂":
        return True
    if mark == '"' and before.isspace() and text.startswith((" …", " ...", " . . ."), at + 1):
        return True
    if mark in "’」』" or _LETTER.match(before) or (after.isspace() and mark != "‹"):
        return False
    if mark in "'‘":
        return bool(re.match(rf"[\s(\[—–:\"“，：{SPACELESS}]", before)) and not _ELISION.match(text, at + 1)
    if before in ",.":  # Chinese is often typed with no space after these
        return bool(re.match(f"[{SPACELESS}]", after))
    return before not in "=!?" and after not in ",;:)\ufffc"


def _closes(opener: str, mark: str, opens: bool, closes: bool) -> bool:
    if opener + mark in ("«»", "‹›", "「」", "『』", "＂＂", "“”"):
        return True
    if mark == "“" and opener != "„":  # typed the wrong way round
        return closes
    return closes or (not opens and mark not in _SINGLE)
