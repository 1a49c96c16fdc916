"""A million events fit in memory only if each does not keep its own copy of what its neighbour has too."""

from functools import cache

from msgspec.structs import force_setattr as put

from .events import AnyEvent, CitationAccepted

_SMALL = 1 << 16


@cache
def _numbers() -> list[int]:
    return list(range(_SMALL))


@cache
def _addresses() -> dict[str, str]:
    return {address: address for address in map("line {}".format, range(10_000))}


def share(event: AnyEvent, last: AnyEvent) -> None:
    """Swap values for equal ones. Nothing that can be observed changes."""
    if event.parents == (parents := (last.id,)):
        event.parents = parents
    if event.time == last.time and event.batch_id == last.batch_id and event.actor == last.actor:
        event.time, event.actor, event.batch_id = last.time, last.actor, last.batch_id
    if not isinstance(event, CitationAccepted):
        return
    receipt, numbers = event.receipt, _numbers()
    place, mark = receipt.place, receipt.fingerprint
    if isinstance(last, CitationAccepted) and (before := last.receipt).document_hash == receipt.document_hash:
        put(receipt, "document_hash", before.document_hash)
        if before.adapter == receipt.adapter and before.extent == receipt.extent and before.size == receipt.size:
            put(receipt, "adapter", before.adapter)
            put(receipt, "extent", before.extent)
            put(receipt, "size", before.size)
        if before.place.artifact == place.artifact:
            put(place, "artifact", before.place.artifact)
    put(place, "address", _addresses().get(place.address, place.address))
    if place.start <= place.end < _SMALL:
        put(place, "start", numbers[place.start])
        put(place, "end", numbers[place.end])
    head, whole = mark.probes
    put(mark, "probes", (numbers[head], numbers[whole]))
    if (left := mark.left) and (right := mark.right):
        put(left, "probe", numbers[left.probe])
        put(right, "probe", numbers[right.probe])
