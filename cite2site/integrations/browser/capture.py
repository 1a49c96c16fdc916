"""A page as the extension captured it, and where its selection lies in the canonical text."""

import re
from itertools import islice
from typing import Any

from msgspec import Struct

from cite2site_adapters import AdapterError, adapter_named

from ...anchoring.forms import content_hash
from ...errors import C2SError

_OPENING = '<!doctype html><meta charset="utf-8"><body>'


class Capture(Struct, forbid_unknown_fields=True):
    """The page's HTML, cut at the two ends of the selection."""

    before: str
    selected: str
    after: str

    @property
    def snapshot(self) -> bytes:
        return (_OPENING + self.before + self.selected + self.after).encode()

    def selection(self) -> dict[str, Any]:
        """By position, not by quote, so that the selected one of several copies is meant.

        The browser and the adapter space a text differently, so only the other characters are counted.
        """
        first, last = (len("".join(_text(html).split())) for html in (self.before, self.before + self.selected))
        text = _text(self.before + self.selected + self.after)
        offsets = [match.start() for match in islice(re.finditer(r"\S", text), first, last)]
        if not offsets:
            hint = "Select some of the page's own text. Form fields are never captured."
            raise C2SError("selection_empty", "No words of the page are selected.", hint)
        start, end = offsets[0], offsets[-1] + 1
        return {"start": start, "end": end, "expected_content_hash": content_hash(text[start:end])}


def _text(html: str) -> str:
    try:
        return adapter_named("html").read((_OPENING + html).encode(), "page.html", {}).text
    except AdapterError as error:
        raise C2SError(error.code, f"Cannot read the page. {error.message}", error.hint) from None
