"""Pandoc's citations, Obsidian's wiki links and our own pointers, as references."""

import html
import re
from collections.abc import Container
from urllib.parse import unquote

from ..locators import leading_locator, pages_among
from ..note import POINTER
from ..prose import COMPARING, Reference

KEY = re.compile(r"(?<![\w\\/@.])-?@(?:\{([^{}\n]{1,200})\}|(\w+(?:(?:[:.#$%&+?<>~/-]|://)\w+)*))")
# Quarto and pandoc-crossref name a manuscript's own figures, tables and so on in the same way.
_CROSS_REFERENCE = re.compile(
    r"(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn|imp|cau)[-:]", re.IGNORECASE
)


def key_of(match: re.Match[str], labels: Container[str]) -> str | None:
    """None where it names a part of the manuscript. `labels` are those of its numbered examples."""
    key = match[1] or match[2]
    return None if _CROSS_REFERENCE.match(key) or key in labels else key


def bracketed(inner: str, labels: Container[str]) -> list[Reference]:
    """Those of `[see @a, p. 4; -@b]`."""
    found, aside = [], False
    for item in re.sub(r"\\(?=[ ,])|\xa0", " ", html.unescape(inner)).split(";"):
        matches = list(KEY.finditer(item := " ".join(item.split())))
        for match in matches:
            aside = aside or bool(COMPARING.search(item, 0, match.start()))
            if key := key_of(match, labels):
                locator = leading_locator(item[match.end() :]) or (pages_among(item) if len(matches) == 1 else "")
                found.append(Reference("key", key, locator, aside=aside))
    return found


def pointed(marker: re.Match[str]) -> list[Reference]:
    """Those of a match of `MARKER`."""
    if (label := marker[1]) is not None:
        return [Reference("fact", label[3:]) if label.lower().startswith("kb-") else Reference("footnote", label)]
    return [Reference("src" if kind.lower() == "src" else "cite", name) for kind, name in POINTER.findall(marker[0])]


def linked(target: str, in_text: bool) -> list[Reference]:
    """The web page or file that a link leads to. An anchor or a mail address is no work."""
    place, _, fragment = target.partition("#")
    locator = f"p. {page[1]}" if (page := re.match(r"page=(\d+)", fragment)) else ""
    if re.match(r"https?://.", place, re.IGNORECASE):
        return [Reference("url", place if locator else target, locator, in_text)]
    if re.match(r"[A-Za-z][\w+.-]+:|//", place) or not re.search(r"[^/.]\.[A-Za-z]\w*$", place):
        return []
    return [Reference("url", unquote(place), locator, in_text)]
