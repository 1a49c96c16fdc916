"""Take the fingerprints of selected passages."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

from msgspec.structs import replace

from cite2site_adapters import Document, Region, Scope

from ..ledger.receipt import FORMAT, LEAST_WIDTH, MOST_WIDTH, Fingerprint, Side
from .conditions import fault, inactive_hash, setting_hash
from .edges import CLEAN
from .fingerprint import Which, context, side_of
from .forms import compared_form, digest, form_at
from .frames import Frame
from .passages import Passages
from .probes import probe_of
from .replaced import framed
from .scopes import scope_hashes
from .sections import end_hashes, title_hash
from .sentences import may_have_rest, rest_hash
from .stream import loosen
from .units import is_whole

Keys = Callable[[Document, Scope, str], Sequence[str] | None]
"""Gives the keys to record for some words in a scope, or None for the adapter's own choice."""


def fingerprints(
    passages: Passages, regions: Sequence[Region], keys: Sequence[Keys | None] = (), wholes: Sequence[str | None] = ()
) -> list[Fingerprint]:
    """`regions` come from `select`, in source offsets. `wholes` names the kind of thing that each may be all of."""
    text = passages.text
    spans = [passages.stream.from_source(region.start, region.end) for region in regions]
    if not passages.document.scoped:
        passages.expect(
            needle
            for start, end in spans
            for needle in (text[start:end], text[start - LEAST_WIDTH : start], text[end : end + LEAST_WIDTH])
        )
    return [_of_region(passages, *each) for each in zip_longest(regions, keys, wholes)]


def _of_region(passages: Passages, region: Region, keys: Keys | None, whole: str | None) -> Fingerprint:
    document = passages.document
    pieces = document.pieces(region.start, region.end)
    gathered = document.passage(region.start, region.end) if len(pieces) > 1 else None
    if whole and not is_whole(document, whole, region[:2], gathered):
        whole = None
    if gathered is None:
        return _fingerprint(passages, region, keys, whole)
    filled = [(scope := document.scope(*piece)) and scope[:2] == piece for piece in pieces]
    spans = zip((passages.bare(*piece) for piece in pieces), filled, strict=True)
    regions = [Region(*span, "scope" if fills else None) for span, fills in spans if span]
    parts = tuple(_fingerprint(passages, each, keys, None) for each in regions)
    # The first part's probes stand for all in the search for a moved file.
    length, probes = parts[0].length, parts[0].probes
    return Fingerprint("prose", digest(loosen(gathered)), length, probes, parts=parts, format=FORMAT, whole=whole)


def _fingerprint(entire: Passages, region: Region, keys: Keys | None, whole: str | None) -> Fingerprint:
    document, span = entire.document, region[:2]
    scope = document.scope(*span)
    passages = entire.holding(*span)
    start, end = passages.stream.from_source(region.start, region.end)
    words = passages.text[start:end]
    form = form_at(document, region.start, region.end)
    probe = probe_of(words)
    edges = passages.edges(start, end, form == "code")
    literal = entire.literal.holding(*span)
    spelled = literal.text[slice(*literal.stream.from_source(*span))]
    named, compared = (digest(compared_form(document, *span, each, form)) for each in (spelled, words))
    hyphens, line_hyphens = passages.hyphens(start, end)
    mark = Fingerprint(
        form=form,
        digest=named,
        length=probe.length,
        probes=(probe.head, probe.whole),
        edges=None if edges == (CLEAN, CLEAN) else edges,
        # Prose is rewrapped, so its lines are no unit.
        unit=None if region.unit == "lines" and form != "code" else region.unit,
        scope=scope_hashes(scope, words, keys(document, scope, words) if keys else None) if scope else (),
        margins=not scope and passages is not entire,
        format=FORMAT,
        whole=whole,
        inactive=inactive_hash(document, span, words),
        setting=setting_hash(document.setting(*span), words),
        compared=None if compared == named else compared,
        hyphens=hyphens,
        line_hyphens=line_hyphens,
    )
    rest = rest_hash(passages, span, words) if may_have_rest(whole) else None
    places = passages.find(words)
    if len(places) > passages.limit:
        return replace(mark, copies=0, rest=rest)
    twins, source = (at for at in passages.copies_in_setting(mark, places) if at != start), passages.stream.to_source
    copies = sorted([start, *(at for at in twins if not fault(document, mark, source(at, at + len(words)), words))])
    others = max(0, len(passages.copies(mark, places)) - len(copies))
    left = _side(passages.text, "left", start, copies, 0, words)
    right = _side(passages.text, "right", start, copies, len(words), words)
    home = passages.home_hash(start, end, words)
    mark = replace(mark, copies=len(copies), others=others, left=left, right=right, rest=rest)
    return replace(
        mark,
        frames=len(framed(passages, mark, _frame(passages, start, end, left, right), copies)) if left and right else 0,
        home=home and home + _section_hashes(passages, span[0], words),
        peers=sum(passages.home_hash(at, at + len(words), words) == home for at in copies) if home else 1,
    )


def _section_hashes(passages: Passages, offset: int, words: str) -> str:
    if not (section := passages.section_at(offset)):
        return ""
    return title_hash(section, words) + "".join(end_hashes(passages.text, passages.body_of(section), words))


def _side(text: str, which: Which, start: int, copies: list[int], skip: int, words: str) -> Side | None:
    """The side at the least width that tells this copy from all the others."""

    def differs(other: int, width: int) -> bool:
        return context(text, which, other + skip, width) != context(text, which, start + skip, width)

    width = LEAST_WIDTH
    for other in copies:
        if other != start and not differs(other, width):
            width = bisect_left(range(MOST_WIDTH + 1), True, lo=width, key=partial(differs, other))
            if width > MOST_WIDTH:
                return None
    return side_of(text, which, start + skip, width, words)


def _frame(passages: Passages, start: int, end: int, left: Side, right: Side) -> Frame:
    text = passages.text
    before = passages.find(context(text, "left", start, LEAST_WIDTH))
    after = passages.find(context(text, "right", end, LEAST_WIDTH))
    if max(len(before), len(after)) > passages.limit or len(before) == len(after) == 1:
        return Frame()
    own_left, own_right = context(text, "left", start, left.width), context(text, "right", end, right.width)
    return Frame(
        [at + LEAST_WIDTH for at in before if text.endswith(own_left, 0, at + LEAST_WIDTH)],
        [at for at in after if text.startswith(own_right, at)],
    )
