"""Take the second fingerprint of code that is compared by its syntax, and of words in a comment."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from cite2site_adapters import AdapterError, Document, Region
from cite2site_adapters.protocol import ViewKind

from ..ledger.receipt import Fingerprint, Loose
from .forms import fills_lines
from .loose import nesting_hash
from .passages import Passages
from .record import fingerprints
from .units import FILE


def in_one_comment(document: Document, region: Region) -> bool:
    comments = document.inactive(region.start, region.end)
    return any(start <= region.start and region.end <= end and kind == "comment" for start, end, kind in comments)


def with_loose(
    passages: Passages, regions: Sequence[Region], marks: Sequence[Fingerprint], by_syntax: Sequence[bool]
) -> list[Fingerprint]:
    """A passage that no view holds keeps its one fingerprint, which is the stricter."""
    document, marked = passages.document, list(marks)
    wanted: dict[ViewKind, dict[int, Region]] = defaultdict(dict)
    for index, (region, mark, syntax) in enumerate(zip(regions, marks, by_syntax, strict=True)):
        in_comment = mark.form == "code" and mark.inactive is not None and in_one_comment(document, region)
        # Lines or a file that are cited as text mean that text, and may be code that is commented out.
        if (syntax or (in_comment and not mark.unit)) and not (in_comment and mark.whole):
            kind: ViewKind = "comment" if in_comment else "syntax"
            with suppress(AdapterError):
                if span := (view := document.view(kind)).from_source(region.start, region.end):
                    lines = kind == "syntax" and mark.unit == "lines" and fills_lines(view.text, *span)
                    wanted[kind][index] = Region(*span, "lines" if lines else None)
    for kind, group in wanted.items():
        view = document.view(kind)
        wholes = [_whole(marks[index]) if kind == "syntax" else None for index in group]
        found = fingerprints(passages.of_view(view), list(group.values()), (), wholes)
        for (index, region), mark in zip(group.items(), found, strict=True):
            loose = Loose(kind, mark, nesting_hash(view, region.start, mark.digest))
            marked[index] = replace(marks[index], loose=loose)
    return marked


def _whole(mark: Fingerprint) -> str | None:
    """Lines are layout. Those that were whole statements must stay so."""
    return "code" if mark.whole == FILE else mark.whole or ("statements" if mark.unit == "lines" else None)
