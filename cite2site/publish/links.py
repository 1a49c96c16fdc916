"""Links that open a place, for readers who may open the file."""

import re
from collections.abc import Callable
from urllib.parse import quote

from ..ledger.receipt import Place, Receipt, is_url
from ..replay.problems import root_of

FileLink = Callable[[str], tuple[str, bool] | None]
"""Gives a file's URL, and whether its lines there are as they are here."""

# A text fragment spells out words, so it gets the fewest that will do.
_FRAGMENT_WORDS = 3
_FRAGMENT_END = 40


def place_link(place: Place, receipt: Receipt, words: str | None, most: int | None, file_link: FileLink) -> str | None:
    """`most` is how many characters of the words the link may spell out."""
    page = re.match(r"pages? (\d+)", place.address) if receipt.adapter == "pdf" else None
    anchor = f"#page={page[1]}" if page else ""
    if is_url(place.artifact):
        public = receipt.fetch is not None and receipt.fetch.via == "http"
        return place.artifact + (_fragment(words, most) if words and public and receipt.adapter == "html" else anchor)
    if root_of(place.artifact) or not (found := file_link(place.artifact)):
        return None
    url, same = found
    if place.line and same:
        # A rendered page has no lines.
        anchor = "?plain=1" * (receipt.adapter == "markdown" and "/blob/" in url) + f"#L{place.line}"
    return url + anchor


def _fragment(text: str, most: int | None) -> str:
    """A browser matches whole words only, and each end within one block."""
    lines = [line.split() for line in text.split("\n") if line.strip()]
    opening = _fitting(lines[0])
    rest = lines[-1] if len(lines) > 1 else lines[0][len(opening) :]
    ends = [" ".join(end) for end in (opening, _fitting(rest[::-1])[::-1]) if end]
    if not opening or (most is not None and sum(map(len, ends)) > most):
        return ""
    return "#:~:text=" + ",".join(quote(end, safe="").replace("-", "%2D") for end in ends)


def _fitting(words: list[str]) -> list[str]:
    words = words[:_FRAGMENT_WORDS]
    while len(" ".join(words)) > _FRAGMENT_END:
        words.pop()
    return words
