"""Which addresses may be fetched. A URL in someone else's ledger must not reach into this machine's network."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

Resolver = Callable[[str], Sequence[str]]
# These carry an IPv4 address in their last four bytes.
_CARRIERS = [ip_network(prefix) for prefix in ("64:ff9b::/96", "::ffff:0:0/96", "::/96")]


class Forbidden(Exception):
    pass


def resolve(host: str) -> list[str]:
    return list(dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


def permitted(host: str, allowed: Sequence[str], resolver: Resolver = resolve) -> Sequence[str]:
    """The host's addresses, if all are public or allowed. Connect to these, as a second lookup could differ."""
    addresses = resolver(host)
    if host.lower() not in allowed:
        for address in map(ip_address, addresses):
            if not _is_public(address) and not any(_holds(entry, address) for entry in allowed):
                raise Forbidden(host)
    return addresses


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in carrier for carrier in _CARRIERS):
            return _is_public(IPv4Address(address.packed[-4:]))
        if address.is_site_local or (address.sixtofour and not _is_public(address.sixtofour)):
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def _holds(entry: str, address: IPv4Address | IPv6Address) -> bool:
    with suppress(ValueError):
        return address in ip_network(entry, strict=False)
    return False
