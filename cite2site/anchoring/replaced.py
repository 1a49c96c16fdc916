"""Words that stand somewhere, while other words have taken their old place: a quotation of the old wording."""

from cite2site_adapters import Span

from ..ledger.receipt import Fingerprint
from .frames import Frame, enclosed
from .passages import Passages
from .sections import Home, Section, end_hashes, path_hash, title_hash

# Stricter than a suggestion: a passage that moved often leaves a distant relative behind.
EDITED_AT_HOME = 0.7


def framed(passages: Passages, mark: Fingerprint, frame: Frame, copies: list[int]) -> list[Span]:
    """What the old sides enclose other than a copy, in the stream. A twin in another setting has a life of its own."""
    spans = enclosed(passages, frame, copies, mark.length)
    if not mark.setting:
        return spans
    own = passages.setting(copies[0], copies[0] + mark.length)
    return [span for span in spans if passages.setting(*span) == own]


def successor(passages: Passages, mark: Fingerprint, frame: Frame, start: int) -> Span | None:
    """For a copy under another heading: what has its place under the old one, if anything. In source offsets."""
    end, home = start + mark.length, Home.read(mark.home or "")
    words, here = passages.text[start:end], passages.section_at(passages.stream.to_source(start, end)[0])
    if not (here and home.title and (old := _old_section(passages, home, here, words))):
        return None
    first, last = passages.body_of(old)
    lefts = [at for at in frame.lefts if first - 1 <= at <= last + 1]
    rights = [at for at in frame.rights if first - 1 <= at <= last + 1]
    if first == last or not {at + gap for at in lefts for gap in (-1, 0, 1)}.isdisjoint(rights):
        return None  # its neighbours have closed up
    was_last = end_hashes(passages.text, (start, end), words)[1] == home.closing
    # A side that went with the copy and also stayed was copied, not moved.
    if lefts and lefts[-1] < last and (start in frame.lefts or was_last):
        return passages.stream.to_source(lefts[-1], min(last, lefts[-1] + mark.length))
    if rights and first < rights[0] and end in frame.rights:
        return passages.stream.to_source(max(first, rights[0] - mark.length), rights[0])
    # All its section went to another heading, and the old one has new text. A new subheading is no such thing.
    taken_along = end_hashes(passages.text, passages.body_of(here), words) == (home.opening, home.closing)
    if taken_along and here.path[: len(old.path)] != old.path:
        return passages.stream.to_source(first, last)
    from .suggest import Lost

    return next(iter(passages.part(old.body, old.end).suggester.suggest(Lost(words), EDITED_AT_HOME)), None)


def _old_section(passages: Passages, home: Home, here: Section, words: str) -> Section | None:
    """By all its headings; or, since one above it may have been renamed, by its own."""
    if path_hash(here.path, words) == home.path:
        return None
    found = [each for each in passages.sections if path_hash(each.path, words) == home.path]
    if not found and title_hash(here, words) != home.title:
        found = [each for each in passages.sections if title_hash(each, words) == home.title]
    return found[0] if len(found) == 1 else None
