"""Add the marks and the reference list to a page's finished HTML. All that the author wrote stays in it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from ...notes.markdown.citations import KEY
from ...notes.note import POINTER
from ...publish.page_cards import Carded
from .render import OwnWords, marker_html, references_html
from .scanning import MARKUP, Element, Scan, Spot

_BACK_LINK = re.compile(r'(?:&#160;)?<a class="footnote-backref"[^>]*>.*?</a>', re.DOTALL)
_ONLY_ONCE = re.compile(r"""<script\b.*?</script>|(<\w+(?:\s[^<>]*?)?)\sid=(?:"[^"]*"|'[^']*')""", re.DOTALL)

_Edit = tuple[int, int, str]


def with_cards(scan: Scan, paired: Mapping[Spot, int], carded: Carded, list_at: int, site: str) -> str:
    numbers: dict[int, list[int]] = defaultdict(list)
    for number, use in enumerate(carded.uses, 1):
        numbers[use.marker.start].append(number)
    edits: list[_Edit] = []
    own = OwnWords({}, {}, {}, set())
    for spot, at in sorted(paired.items(), key=lambda pair: pair[0].start):
        if found := numbers.pop(at, None):
            edits.append(_marked(scan, spot, found, carded, own))
            own.shown.update(found)
    edits.sort(key=_start)
    own.footnotes.update((label, _copied(scan, element, edits)) for label, element in scan.footnotes().items())
    edits += _moved_entries(scan, carded, edits, own)
    edits.append((list_at, list_at, references_html(carded, own, site)))
    return _edited(scan.html, 0, len(scan.html), sorted(edits, key=lambda edit: edit[:2]))


def _start(edit: _Edit) -> int:
    return edit[0]


def _inside(element: Element, edits: list[_Edit]) -> list[_Edit]:
    return edits[bisect_left(edits, element.inner_start, key=_start) : bisect_left(edits, element.end, key=_start)]


def _edited(html: str, first: int, last: int, edits: list[_Edit]) -> str:
    pieces, done = [], first
    for start, end, new in edits:
        pieces += [html[done:start], new]
        done = max(done, end)
    return "".join([*pieces, html[done:last]])


def _marked(scan: Scan, spot: Spot, numbers: list[int], carded: Carded, own: OwnWords) -> _Edit:
    """A pointer gives way to its marker, which takes over its other words. Anything else gets a mark after it."""
    cards = [carded.page.cards[number - 1] for number in numbers]
    link, words = spot.within.link, scan.words(spot.start + 1, spot.end - 1)
    around = _around_names(words, cards[0].kind) if len(cards) == len(spot.names) else []
    is_plain = not spot.is_number and MARKUP not in scan.shown[spot.start : spot.end]
    # A key that no library has may be no key at all.
    is_known = all(card.evidence or card.kind != "key" for card in cards)
    if link or not is_plain or not is_known or len(around) != len(cards):
        at = max(spot.end, link.end if link else 0)  # a link cannot hold another
        return at, at, "".join(marker_html(number, card, None) for number, card in zip(numbers, cards, strict=True))
    own.pointers.update(dict.fromkeys(numbers, f"[{words}]"))
    spaced = scan.html[spot.start - 1 : spot.start] == " "
    return spot.start - spaced, spot.end, "".join(map(marker_html, numbers, cards, around))


def _around_names(words: str, kind: str) -> list[tuple[str, str]]:
    """For each name in `see @a, p. 4; also @b`, the words before it and those after it."""
    if kind == "fact":
        return [("", "")]
    names = [match.span() for match in (KEY if kind == "key" else POINTER).finditer(words)]
    if not names:
        return []
    parts = [words[: names[0][0]]]
    for (_, start), (end, _) in pairwise(names):
        after, semicolon, before = words[start:end].rpartition(";")
        parts += [after, before] if semicolon else [before, ""]
    parts = [" ".join(part.split()).strip(" ,;") for part in (*parts, words[names[-1][1] :])]
    return list(zip(parts[::2], parts[1::2], strict=True))


def _copied(scan: Scan, element: Element, edits: list[_Edit]) -> str:
    """What an element holds, without what a page may have only once."""
    html = _edited(scan.html, element.inner_start, element.inner_end, _inside(element, edits))
    html = re.sub(r' data-c2s="\d+"', "", _BACK_LINK.sub("", html))
    return _ONLY_ONCE.sub(lambda match: match[1] or "", html).strip()


def _moved_entries(scan: Scan, carded: Carded, edits: list[_Edit], own: OwnWords) -> list[_Edit]:
    """The lines of the page's bibliography move into their sources' entries, so that it has one list."""
    listed = {entry.key for entry in carded.note.entries}
    numbers = {each.key: each.number for each in carded.page.references if each.key in listed}
    moved: dict[Element, list[Element]] = defaultdict(list)
    items: dict[Element | None, int] = defaultdict(int)
    for item in (each for each in scan.elements if each.tag == "li") if numbers else ():
        items[item.parent] += 1
        key = re.match(r"\s*\[src:(\w+)\]", scan.words(item.inner_start, item.inner_end), re.IGNORECASE)
        html = scan.html[item.start : item.end]
        if not key or key[1].upper() not in numbers or not item.parent or item.parent.tag != "ul":
            continue
        if "<li" not in html[1:] and " id=" not in html and not _inside(item, edits):
            own.entries[numbers.pop(key[1].upper())] = scan.html[item.inner_start : item.inner_end]
            moved[item.parent].append(item)
    gone = ([parent] if len(its) == items[parent] else its for parent, its in moved.items())
    return [(each.start, each.end, "") for elements in gone for each in elements]
