"""The ways in which an export is grouped."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from ..publication import CitationFile


class Grouping(NamedTuple):
    folder: str
    title: str
    noun: str
    keys: Callable[[CitationFile], Iterable[str | None]]


GROUPINGS = (
    Grouping("artifacts", "Artifacts", "Artifact", lambda each: [each.citation.artifact]),
    Grouping("sources", "Sources", "Source", lambda each: each.sources),
    Grouping("handles", "Handles", "Handle", lambda each: [name.handle.lower() for name in each.names]),
    Grouping("tags", "Tags", "Tag", lambda each: each.citation.tags),
    Grouping("statuses", "Statuses", "Status", lambda each: [each.citation.status]),
    Grouping("batches", "Batches", "Batch", lambda each: [each.citation.batch_id]),
    Grouping("dates", "Dates", "Date", lambda each: [each.citation.created_at[:10]]),
)
Groups = dict[str, list[CitationFile]]
_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


def group(records: Sequence[CitationFile], grouping: Grouping) -> Groups:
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
    if folder in ("handles", "sources", "batches") and not is_reserved(key):
        return key
    plain = re.sub(r"[^a-z0-9]+", "-", key.lower()).strip("-")[-60:].lstrip("-")
    if plain == key and not is_reserved(key):
        return plain
    return f"{plain or 'x'}--{xxh3_64_hexdigest(key.encode())}"
