"""Where cited words and claims stand now, without extracting an unchanged file again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from ..ledger.receipt import Place, is_url
from ..replay.outcome import Status
from ..replay.projection import project
from ..replay.state import Citation
from ..workspace.cache import Cache
from ..workspace.snapshot import Snapshot
from .corpus import Corpus

_FROM_CONTENT = {"resolved", "changed", "ambiguous", "retracted"}
"""The statuses that follow from a file's bytes and its receipts alone."""


class Standing(NamedTuple):
    status: Status
    current: Place | None
    text: str | None


def standings(snapshot: Snapshot, corpus: Corpus, groups: Mapping[str, Sequence[Citation]]) -> dict[str, Standing]:
    """By ID. `groups` holds all of each artifact's citations, or all of its claims."""
    cache = Cache(snapshot.folder, "search-standing")
    found: dict[str, Standing] = {}
    contents, stale = {}, {}
    for artifact, citations in groups.items():
        known = None
        if (entry := corpus.entries.get(artifact)) and not is_url(artifact):
            receipts = [(each.id, each.retracted, [event.receipt for event in each.acceptances]) for each in citations]
            contents[artifact] = msgspec.msgpack.encode([entry.key, receipts])
            known = cache.get(f"{artifact} {citations[0].id}", contents[artifact], dict[str, Standing])
        if known is None:
            stale[artifact] = citations
        found |= known or {}
    outcomes = project(stale, snapshot.files, explaining=False)
    found |= {key: Standing(each.status, each.current, each.text) for key, each in outcomes.items()}
    for artifact in stale.keys() & contents.keys():
        own = {each.id: found[each.id] for each in stale[artifact]}
        if all(each.status in _FROM_CONTENT for each in own.values()) and corpus.is_unchanged(artifact):
            cache.put(f"{artifact} {stale[artifact][0].id}", contents[artifact], own)
    return found
