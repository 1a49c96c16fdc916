"""Look for a passage in a view of its document: code as its tokens, or a comment as prose.

A view is searched by the same rules as any text, so it too passes only what is exactly there.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from cite2site_adapters import AdapterError, Span
from cite2site_adapters.protocol import View, ViewKind

from ..ledger.receipt import Loose
from .fingerprint import keyed_hash
from .forms import whole_lines
from .passages import Passages
from .verdict import Anchor, Verdict

_Search = Callable[[Passages, Sequence[Anchor]], list[Verdict]]
_UNSURE = ("twins", "short", "cut_short")


def nesting_hash(view: View, offset: int, digest: str) -> str | None:
    nesting = view.nesting(offset)
    return keyed_hash("nesting", "\0".join(nesting), digest)[:16] if nesting else None


def reconsider(
    passages: Passages, anchors: Sequence[Anchor], verdicts: list[Verdict], search: _Search
) -> list[Verdict]:
    """`verdicts` are those of the search for the exact words."""
    wanted: dict[ViewKind, dict[int, Loose]] = defaultdict(dict)
    for index, (anchor, verdict) in enumerate(zip(anchors, verdicts, strict=True)):
        if (loose := anchor.mark.loose) and (loose.view == "syntax" or verdict.reason == "absent"):
            wanted[loose.view][index] = loose
    for kind, group in wanted.items():
        try:
            view = passages.document.view(kind)
        except AdapterError as error:
            for index in group:
                if kind == "syntax" and not verdicts[index].span:
                    verdicts[index].obstacle = error.message
            continue
        sought = [
            Anchor(loose.mark, near := view.near(anchors[index].start), near + loose.mark.length)
            for index, loose in group.items()
        ]
        for (index, loose), found in zip(group.items(), search(passages.of_view(view), sought), strict=True):
            verdicts[index] = _settled(passages.document.text, view, anchors[index], loose, verdicts[index], found)
    return verdicts


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _settled(text: str, view: View, anchor: Anchor, loose: Loose, exact: Verdict, found: Verdict) -> Verdict:
    if found.span:
        span = view.to_source(*found.span)
        if nesting_hash(view, found.span[0], loose.mark.digest) != loose.nesting:
            return Verdict(reason="nesting", places=[span], words=exact.words)
        if exact.span and _overlap(exact.span, span):
            return replace(exact, sides=max(exact.sides, found.sides), rest_changed=found.rest_changed)
        # Other words took the place of the exact ones, or the two searches point at different places.
        # The other words may be the passage itself, reformatted, while a twin kept the old layout.
        in_old_place = found.sides == 2 and any(_overlap(place, span) for place in exact.places)
        if exact.span or (exact.reason == "replaced" and not in_old_place):
            return Verdict(reason=exact.reason or "twins", places=[span, *exact.places], words=exact.words)
        # Without its line's end, nothing shows whether `and user.admin` was rewrapped or became `and user.admin.old`.
        if anchor.mark.unit == "lines" and found.rest_changed and not loose.mark.unit:
            return Verdict(reason="grown", places=[whole_lines(text, *span)], words=exact.words)
        return replace(found, span=span, words=None)
    if loose.view == "comment":
        return exact
    try:
        held = view.from_source(*exact.span or (anchor.start, anchor.end))
    except AdapterError as error:
        return exact if exact.span else replace(exact, obstacle=error.message)
    # Comments can tell twins apart where their tokens cannot.
    if exact.span and held and found.reason in _UNSURE:
        same = nesting_hash(view, held[0], loose.mark.digest) == loose.nesting
        return exact if same else Verdict(reason="nesting", places=[exact.span], words=exact.words)
    if found.reason == "absent":
        if exact.reason not in (None, "absent", *_UNSURE):
            return exact
        return Verdict(reason="syntax", places=[exact.span] if exact.span else exact.places, words=exact.words)
    return Verdict(reason=found.reason, places=[view.to_source(*each) for each in found.places], words=exact.words)
