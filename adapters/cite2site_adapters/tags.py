"""One pass over a page's tags, for what the HTML parser would misread or take quadratic time over."""

import re
from collections import Counter
from html import escape

from .protocol import AdapterError


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCKS = names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer foreignobject form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup option "
    "p plaintext pre search section select summary table tbody td text textarea tfoot th thead tr ul xmp"
)
PREFORMATTED = names("pre listing plaintext xmp")
UNSEEN = names(
    "audio canvas datalist defs desc head iframe metadata noembed noframes noscript rp rt script style template title "
    "video"
)
_VOID = names("area base br col embed frame hr img input link meta param source track wbr")
# These close by themselves, or end the parser's search through the open elements.
_SHALLOW = _VOID | names("body caption colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr")
_TELLING = UNSEEN | PREFORMATTED | names("dialog math select sub sup svg table")
_TELLING_ATTRIBUTE = re.compile("hidden|display|vertical-align", re.IGNORECASE)
_RAW_ENDS = {
    name: re.compile(rf"</{name}(?=[\s/>])[^>]*>?|\Z", re.IGNORECASE)
    for name in names("iframe noembed noframes noscript script style textarea title xmp")
}
# No branch can fail once it has begun, so the time is linear.
_TOKEN = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))
    | <!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)
    | (?P<doctype><!DOCTYPE[^<>\[]*+\[.*?(?:\]\s*+>|\Z))
    | <(?P<end>/?)(?P<name>[a-z][^\s/>]*+)(?P<rest>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_FLAT_FROM = 512
"""Browsers stop nesting here too."""
_DEEPEST = 5000


class _Nesting:
    """An estimate of the open elements. Far down, those that say nothing but "block" or "inline" are flattened."""

    def __init__(self) -> None:
        self._open: list[tuple[str, bool]] = []
        self._counts: Counter[str] = Counter()
        self._depth = 0

    def start(self, name: str, attributes: str) -> bool:
        """Whether the tag stays."""
        stays = self._depth < _FLAT_FROM or name in _TELLING or bool(_TELLING_ATTRIBUTE.search(attributes))
        self._open.append((name, stays))
        self._counts[name] += 1
        self._depth += stays
        if self._depth > _DEEPEST:
            message = f"Its elements nest past the limit of {_DEEPEST} levels."
            raise AdapterError("artifact_too_large", message, "Save it again from a browser.")
        return stays

    def end(self, name: str) -> bool:
        while self._counts[name]:
            closed, stays = self._open.pop()
            self._counts[closed] -= 1
            self._depth -= stays
            if closed == name:
                return stays
        return True


def prepared(page: str, xhtml: bool) -> str:
    """The page as HTML that has the same visible text."""
    pieces: list[str] = []
    nesting, copied, at = _Nesting(), 0, 0
    while token := _TOKEN.search(page, at):
        at, name, swap = token.end(), (token["name"] or "").lower(), None
        if not name:
            if token["doctype"] or (xhtml and token["data"] is not None):
                swap = escape(token["data"] or "")
        elif token["end"]:
            if not nesting.end(name):
                swap = _flat(name)
            elif xhtml and name in _VOID:
                swap = ""
        elif xhtml and token[0].endswith("/>") and name not in _VOID:
            swap = f"{token[0][:-2]}></{name}>"
        elif name in _RAW_ENDS:
            at = end.end() if (end := _RAW_ENDS[name].search(page, at)) else at
            # With scripts off, the parser lets the text of a noscript out of it.
            swap = "" if name == "noscript" else None
        elif name not in _SHALLOW and not token[0].endswith("/>") and not nesting.start(name, token["rest"]):
            swap = _flat(name)
        if swap is not None:
            pieces += [page[copied : token.start()], swap]
            copied = at
    return "".join([*pieces, page[copied:]])


def _flat(name: str) -> str:
    return "<hr>" if name in BLOCKS else "<wbr>"
