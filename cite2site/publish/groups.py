"""The ways in which an export is grouped."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from .records import CitationRecord


class Grouping(NamedTuple):
    folder: str
    title: str
    keys: Callable[[CitationRecord], Iterable[str | None]]


GROUPINGS = (
    Grouping("artifacts", "Artifacts", lambda record: [record.artifact]),
    Grouping("handles", "Handles", lambda r: [name.lower() for name in (r.preferred_handle, *r.aliases) if name]),
    Grouping("tags", "Tags", lambda record: record.tags),
    Grouping("statuses", "Statuses", lambda record: [record.status]),
    Grouping("batches", "Batches", lambda record: [record.batch_id]),
    Grouping("dates", "Dates", lambda record: [record.created_at[:10]]),
)
_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


def group(records: Sequence[CitationRecord], grouping: Grouping) -> dict[str, list[CitationRecord]]:
    groups = defaultdict(list)
    for record in records:
        for key in grouping.keys(record):
            if key:
                groups[key].append(record)
    return dict(sorted(groups.items()))


def is_reserved(name: str) -> bool:
    """Whether Windows, or a site's own index page, has a claim on this file name."""
    stem, dot, _ = name.lower().partition(".")
    return stem in _DEVICES or (stem == "index" and bool(dot))


def slug(key: str, folder: str) -> str:
    """A folder name for any key: readable, and distinct even where case is ignored."""
    if folder == "handles" and not is_reserved(key):
        return key
    plain = re.sub(r"[^a-z0-9]+", "-", key.lower()).strip("-")[-60:].lstrip("-")
    if plain == key and not is_reserved(key):
        return plain
    return f"{plain or 'x'}--{xxh3_64_hexdigest(key.encode())}"
