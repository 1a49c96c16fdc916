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


def place_link(place: Place, receipt: Receipt, words: str | None, file_link: FileLink) -> str | None:
    page = re.match(r"pages? (\d+)", place.address) if receipt.adapter == "pdf" else None
    anchor = f"#page={page[1]}" if page else ""
    if is_url(place.artifact):
        public = receipt.fetch is not None and receipt.fetch.via == "http"
        return place.artifact + (anchor or (_fragment(words) if words and public and receipt.adapter == "html" else ""))
    if root_of(place.artifact) or not (found := file_link(place.artifact)):
        return None
    url, same = found
    if place.line and same:
        # A rendered page has no lines.
        anchor = "?plain=1" * (receipt.adapter == "markdown" and "/blob/" in url) + f"#L{place.line}"
    return url + anchor


def _fragment(text: str) -> str:
    lines = [line.split() for line in text.split("\n") if line.strip()]
    opening, closing = lines[0][:_FRAGMENT_WORDS], lines[-1][-_FRAGMENT_WORDS:]
    ends = [opening, closing] if sum(map(len, lines)) > 2 * _FRAGMENT_WORDS else [opening]
    return "#:~:text=" + ",".join(quote(" ".join(end)[:40], safe="").replace("-", "%2D") for end in ends)
