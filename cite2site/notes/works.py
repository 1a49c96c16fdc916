"""Whether a footnote names the work that its evidence is from."""

import re
from typing import Literal

from ..ledger.receipt import is_url
from ..ledger.subjects.sources import Source
from ..ledger.urls import work_url
from ..replay.state import Citation, State
from .note import POINTER, Definition
from .prose import title_key

Naming = Literal["named", "other", "unclear", "unknown"]
"""Unclear: the evidence has a record, which the footnote neither names nor rules out. Unknown: it has none."""


def naming(state: State, definition: Definition, citation: Citation) -> Naming:
    text, link, own = definition.text, definition.link, state.sources_of(citation)
    urls = [url.rstrip(".,;:") for url in re.findall(r"(?i)https?://[^\s<>()\[\]\"]+", text)] + [
        link.url if link else ""
    ]
    urls = list(filter(None, urls))
    named = {source.key: source for url in urls for source in state.sources.of(url)}
    pointed = (state.sources.pointed(name) for kind, name in POINTER.findall(text) if kind.lower() == "src")
    named |= {source.key: source for source in pointed if source}
    fetch = citation.receipt.fetch
    homes = [citation.artifact, fetch.url if fetch else "", *(source.fields.url or "" for source in own)]
    homes = [home for home in homes if is_url(home)]
    if any(source.key in named for source in own) or {*map(_site, homes)} & {*map(_site, urls)}:
        return "named"
    if any(source.fields.doi and source.fields.doi.lower() in text.lower() for source in own):
        return "named"
    if named:
        # A file that no record lists may be a copy of the work, unless the work's own copies are listed.
        return "other" if own or homes or any(source.fields.artifacts for source in named.values()) else "unknown"
    words = f" {title_key(re.sub(r'(?i)https?://[^ ]+', '', text))} "
    if any(_mentioned(source, words, by_author=not urls) for source in own):
        return "named"
    dated = re.search(r"\b(?:1[5-9]|20)\d\d\b", text)
    return "other" if (urls and homes) or (own and dated and not urls) else "unclear" if own else "unknown"


def _site(url: str) -> str:
    return re.sub(r"^https?://(?:www\.)?", "", work_url(url) or url).rstrip("/")


def _mentioned(source: Source, words: str, by_author: bool) -> bool:
    names = [(source.fields.title or "").partition(":")[0]]
    names += [author.partition(",")[0] for author in source.fields.authors if by_author]
    return any(f" {title_key(name)} " in words for name in names if title_key(name))
