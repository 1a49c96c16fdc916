"""Pandoc's citations, Obsidian's wiki links and our own pointers, as references."""

import re
from collections.abc import Container
from urllib.parse import unquote

from ..locators import leading_locator
from ..note import POINTER
from ..prose import Reference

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
    found = []
    for item in inner.split(";"):
        for match in KEY.finditer(item):
            if key := key_of(match, labels):
                found.append(Reference("key", key, leading_locator(item[match.end() :])))
    return found


def pointed(marker: re.Match[str]) -> list[Reference]:
    """Those of a match of `MARKER`."""
    if (label := marker[1]) is not None:
        return [Reference("fact", label[3:]) if label.lower().startswith("kb-") else Reference("footnote", label)]
    return [
        Reference("src", name.upper()) if kind.lower() == "src" else Reference("cite", name)
        for kind, name in POINTER.findall(marker[0])
    ]


def linked(target: str, in_text: bool) -> list[Reference]:
    """The web page or file that a link leads to. An anchor or a mail address is no work."""
    place, _, fragment = target.partition("#")
    locator = f"p. {page[1]}" if (page := re.match(r"page=(\d+)", fragment)) else ""
    if re.match(r"https?://.", place, re.IGNORECASE):
        return [Reference("url", place if locator else target, locator, in_text)]
    if re.match(r"[A-Za-z][\w+.-]+:|//", place) or not re.search(r"[^/.]\.[A-Za-z]\w*$", place):
        return []
    return [Reference("url", unquote(place), locator, in_text)]
