"""A Python-Markdown extension: one reference list for a page, and a card for each marker."""

import os
import re
import threading
import time
from typing import Any

from markdown import Markdown
from markdown.extensions import Extension
from markdown.extensions.footnotes import FootnoteExtension
from markdown.preprocessors import Preprocessor

from ...errors import C2SError
from ...notes.note import MARKER, Definition
from ...publish.page_cards import Carded, PageCarder
from ...repository import Repository
from .render import marker_html, references_html

# A pause this long between two pages means that a new build has begun.
_PAUSE = 2.0
# The ways to name a work and say no more: `[Title](URL)`, `Title: URL`, `Title (URL)` or a URL alone.
_NAMING = re.compile(
    r"(?i)(?:see:? )?(?:[*_\"“]*\[[^\]]*\]\(\w+://\S*(?: \"[^\"]*\")?\)|(?:(?:(?!://).)*(?:[:–—-] | \())?<?\w+://\S+)\W*"
)


class _Build:
    """One replay serves all the pages of a build. No builder says when that begins, so this watches for the signs."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._carder: PageCarder | None = None
        self._seen: set[int] = set()
        self._stamp: object = None
        self._last = 0.0

    def card(self, path: str, text: str) -> Carded:
        with self._lock:
            repository = Repository(path or None)
            parts = (repository.project / ".c2s" / name for name in ("events", "policy.toml"))
            stamp = [(part, os.stat(part).st_mtime_ns) for part in parts if part.exists()]
            stale = stamp != self._stamp or hash(text) in self._seen or time.monotonic() - self._last > _PAUSE
            if self._carder is None or stale:
                self._carder, self._stamp, self._seen = repository.cards(), stamp, set()
            self._seen.add(hash(text))
            carded = self._carder(text)
            self._last = time.monotonic()
            return carded


_build = _Build()  # global, since a builder makes the extension anew for each page


def _says_more(definition: Definition) -> bool:
    """Whether a footnote has words beyond the name of a work. Those stay, as an ordinary footnote."""
    return not _NAMING.fullmatch(" ".join(definition.text.split()))


class _Citing(Preprocessor):
    def __init__(self, md: Markdown, settings: dict[str, Any]) -> None:
        super().__init__(md)
        self._settings = settings

    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        if not MARKER.search(text):
            return lines
        try:
            note, uses, page = carded = _build.card(self._settings["repo"], text)
        except C2SError as error:
            error.add_note("The cite2site extension could not read its project. Its `repo` setting names the folder.")
            raise
        if not uses:
            return lines
        edits: dict[tuple[int, int], str] = {}
        for number, (use, card) in enumerate(zip(uses, page.cards, strict=True), 1):
            marker, kept = use.marker, ""
            written = text[marker.start : marker.end]
            definition = note.definitions.get(written[2:-1]) if marker.kind in ("footnote", "fact") else None
            if definition and _says_more(definition):
                kept = written
            elif definition:
                edits[text.rfind("[^", 0, definition.start), definition.end] = ""
            start = marker.start - (text[marker.start - 1 : marker.start] == " " and marker.start > marker.block[0])
            html = marker_html(number, card, _locator(written) if marker.kind in ("src", "cite") else "")
            edits[start, marker.end] = edits.get((start, marker.end), kept) + self.md.htmlStash.store(html)
        listing = self.md.htmlStash.store(references_html(carded, self._settings["site"]))
        starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
        edits.update({(starts[entry.line - 1], starts[entry.last_line]): "" for entry in note.entries})
        if note.section:
            edits[starts[note.section[1]], starts[note.section[1]]] = f"\n{listing}\n\n"
        else:
            edits[len(text), len(text)] = f"\n\n## {self._settings['heading']}\n\n{listing}\n"
        pieces, done = [], 0
        for (start, end), new in sorted(edits.items()):
            if start >= done:
                pieces += [text[done:start], new]
                done = end
        return "".join([*pieces, text[done:]]).split("\n")


def _locator(written: str) -> str:
    """The "p. 4" of `[src:KEY, p. 4]`."""
    return re.sub(r"(?i)(src|cite):[^\]\s,;]+", "", written[1:-1]).strip(" ,;")


class Cite2SiteExtension(Extension):
    def __init__(self, **settings: Any) -> None:
        self.config = {
            "repo": ["", "The folder that holds .c2s. Default: the nearest at or above the current one."],
            "site": ["", "The URL of the exported citation site, to link to."],
            "heading": ["References", "Above the list, on a page without a Sources heading."],
        }
        super().__init__(**settings)

    def extendMarkdown(self, md: Markdown) -> None:
        if "footnote" not in md.inlinePatterns:
            FootnoteExtension().extendMarkdown(md)
        # After white space is normalised, and before fenced code is taken out.
        md.preprocessors.register(_Citing(md, self.getConfigs()), "cite2site", 28)


def makeExtension(**settings: Any) -> Cite2SiteExtension:
    return Cite2SiteExtension(**settings)
