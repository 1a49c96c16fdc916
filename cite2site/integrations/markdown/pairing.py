"""Which marker of a page's Markdown each marker of its HTML came from.

Nothing is put into the Markdown to trace them by, since that would change how it is rendered. They are paired by their
names, their order and the words before them. A marker that cannot be told from another gets no card, never a wrong one.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from html import unescape

from ...notes.note import DEFINED
from ...publish.page_cards import Carded
from ...publish.page_markers import BRACKET, Name, names_in
from .scanning import BREAK, Scan, Spot, letters

_CONTEXT = 40
"""Letters before a marker."""
_REACH = 2000
"""How far back those are looked for, past long URLs and tags."""
_UNSEEN = re.compile(
    r"<!--.*?-->|!\[[^\[\]]*\]|(?<=\])(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"
    r"|</?\w+(?:\s[^<>]*)?/?>|\{[:.# ][^{}]*\}",
    re.DOTALL,
)


def unread_markers(carded: Carded, scan: Scan) -> list[int]:
    """Those that the page shows and the note's parser took for code, as in a list item indented by six spaces."""
    text, lines = carded.note.text, {entry.line for entry in carded.note.entries}
    unread = {at: spot for spot, at in pair(carded, scan).items() if at not in carded.starts}
    # A bracket that was escaped is only shown, and the one that opens a line of the bibliography is no use of it.
    shown = (at for at, spot in unread.items() if spot.is_number or text[at - 1 : at] != "\\")
    return [at for at in shown if not (lines and text.count("\n", 0, at) + 1 in lines)]


def pair(carded: Carded, scan: Scan) -> dict[Spot, int]:
    """Gives each spot its offset in the Markdown."""
    note, read = carded.note, carded.starts
    definitions = sorted((each.start, each.end) for each in note.definitions.values())
    labels = {match.start(1) - len("[^") for match in DEFINED.finditer(note.text)}

    def in_footnote(at: int) -> bool:
        before = bisect_right(definitions, at, key=lambda span: span[0])
        return before > 0 and at < definitions[before - 1][1]

    written: dict[tuple[Name, ...], list[int]] = defaultdict(list)
    for match in BRACKET.finditer(note.text):
        if match.start() not in labels:
            written[names_in(match[0])].append(match.start())
    shown: dict[tuple[Name, ...], list[Spot]] = defaultdict(list)
    for spot in scan.spots():
        shown[spot.names].append(spot)
    paired: dict[Spot, int] = {}
    for names, spots in shown.items():
        # Footnotes are shown in one place, wherever they are written.
        spots.sort(key=lambda spot: spot.within.footnote is not None)
        places = sorted(written[names], key=in_footnote) if names else []
        if len(places) == len(spots) == 1:
            paired[spots[0]] = places[0]
            continue
        found = _by_context(note.text, scan, spots, places)
        for pool in (places, [at for at in places if at in read]):
            if len(pool) == len(spots) and found.items() <= (in_order := dict(zip(spots, pool, strict=True))).items():
                found = in_order
                break
        paired |= found
    return paired


def _by_context(text: str, scan: Scan, spots: list[Spot], places: list[int]) -> dict[Spot, int]:
    alike: dict[str, list[Spot]] = defaultdict(list)
    for spot in spots:
        before = scan.shown[max(0, spot.start - _REACH) : spot.start].rpartition(BREAK)[2]
        alike[_ending(unescape(before.replace("\0", "")))].append(spot)
    ending_in: dict[str, list[int]] = defaultdict(list)
    for at in places:
        before = _ending(unescape(_UNSEEN.sub("", BRACKET.sub("", text[max(0, at - _REACH) : at]))))
        for cut in range(len(before) + 1):
            if before[cut:] in alike:
                ending_in[before[cut:]].append(at)
    sure = (
        zip(group, ending_in[words], strict=True)
        for words, group in alike.items()
        if len(group) == len(ending_in[words])
    )
    return {spot: at for pairs in sure for spot, at in pairs}


def _ending(words: str) -> str:
    return letters(BRACKET.sub("", words)[-10 * _CONTEXT :])[-_CONTEXT:]
