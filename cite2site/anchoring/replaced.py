"""Words that stand somewhere, while other words have taken their old place: a quotation of the old wording."""

from functools import cache

from cite2site_adapters import Span

from ..ledger.receipt import Fingerprint
from .frames import Frame, enclosed
from .passages import Passages
from .sections import Home, Section, end_hashes, path_hash, title_hash
from .suggest import EDITED, Lost, Suggester


def framed(passages: Passages, mark: Fingerprint, frame: Frame, copies: list[int]) -> list[Span]:
    """What the old sides enclose other than a copy, in the stream. Words in another setting replace nothing."""
    spans = enclosed(passages, frame, copies, mark.length)
    if not mark.setting:
        return spans
    own = passages.setting(copies[0], copies[0] + mark.length)
    return [span for span in spans if passages.setting(*span) == own]


class Replacements:
    """For a copy under another heading: what has its place under the old one, if anything. In source offsets."""

    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self._suggester = cache(lambda section: Suggester(passages.part(section.body, section.end)))

    def find(self, mark: Fingerprint, frame: Frame, start: int) -> Span | None:
        passages, copy, home = self._passages, (start, start + mark.length), Home.read(mark.home or "")
        words, here = passages.text[slice(*copy)], passages.section_at(passages.stream.to_source(*copy)[0])
        if not (here and home.title and (old := _old_section(passages, home, here, words))):
            return None
        first, last = body = passages.body_of(old)
        inside = range(first - 1, last + 2)
        stayed = Frame([at for at in frame.lefts if at in inside], [at for at in frame.rights if at in inside])
        if first == last or not {at + gap for at in stayed.lefts for gap in (-1, 0, 1)}.isdisjoint(stayed.rights):
            return None  # its neighbours have closed up
        was_last = end_hashes(passages.text, copy, words)[1] == home.closing
        if span := _beside_copied_side(copy, frame, stayed, body, was_last):
            return passages.stream.to_source(*span)
        # All its section went to another heading, and the old one has new text. A new subheading is no such thing.
        taken_along = end_hashes(passages.text, passages.body_of(here), words) == (home.opening, home.closing)
        if taken_along and here.path[: len(old.path)] != old.path:
            return passages.stream.to_source(*body)
        # Here similarity bears on a status, and can only fail it. It reads no more than the old section.
        return next(iter(self._suggester(old).suggest(Lost(words), EDITED)), None)


def _beside_copied_side(copy: Span, frame: Frame, stayed: Frame, body: Span, was_last: bool) -> Span | None:
    """A side that went with the copy and also stayed was copied, not moved. The words beside it are the new ones."""
    (start, end), (first, last) = copy, body
    if stayed.lefts and stayed.lefts[-1] < last and (start in frame.lefts or was_last):
        return stayed.lefts[-1], min(last, stayed.lefts[-1] + end - start)
    if stayed.rights and first < stayed.rights[0] and end in frame.rights:
        return max(first, stayed.rights[0] - (end - start)), stayed.rights[0]
    return None


def _old_section(passages: Passages, home: Home, here: Section, words: str) -> Section | None:
    """By all its headings; or, since one above it may have been renamed, by its own."""
    if path_hash(here.path, words) == home.path:
        return None
    found = [each for each in passages.sections if path_hash(each.path, words) == home.path]
    if not found and title_hash(here, words) != home.title:
        found = [each for each in passages.sections if title_hash(each, words) == home.title]
    return found[0] if len(found) == 1 else None
