"""A million events fit in memory only if each does not keep its own copy of what its neighbour has too."""

from functools import lru_cache

from msgspec.structs import force_setattr

from .events import AnyEvent, CitationAccepted


@lru_cache(1 << 17)
def _once(value: int | str) -> int | str:
    return value


def share(event: AnyEvent, last: AnyEvent) -> None:
    """Swap values for equal ones. Nothing that can be observed changes."""
    if event.parents == (last.id,):
        event.parents = (last.id,)
    if (event.time, event.actor, event.batch_id) == (last.time, last.actor, last.batch_id):
        event.time, event.actor, event.batch_id = last.time, last.actor, last.batch_id
    if isinstance(event, CitationAccepted):
        receipt = event.receipt
        place, mark = receipt.place, receipt.fingerprint
        for name in ("adapter", "extent", "document_hash", "size"):
            force_setattr(receipt, name, _once(getattr(receipt, name)))
        force_setattr(place, "artifact", _once(place.artifact))
        force_setattr(place, "address", _once(place.address))
        force_setattr(mark, "probes", (_once(mark.probes[0]), _once(mark.probes[1])))
        for side in filter(None, (mark.left, mark.right)):
            force_setattr(side, "probe", _once(side.probe))
