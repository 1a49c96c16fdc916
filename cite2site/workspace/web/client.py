"""An HTTP client that leaves proxies to httpx, and connects directly only to addresses that the guard has passed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from ssl import SSLContext
from typing import Any

import httpx

Addresses = Callable[[str], Sequence[str]]


class GuardedClient(httpx.Client):
    def __init__(self, addresses: Addresses, tls: SSLContext) -> None:
        self._direct = _Pinned(addresses, tls)
        super().__init__(verify=tls)

    def _init_transport(self, *args: Any, **settings: Any) -> httpx.BaseTransport:
        """Given as `transport`, it would make httpx ignore the proxy variables."""
        return self._direct


class _Pinned(httpx.HTTPTransport):
    """Only the connection sees the address, so cookies and proxy rules still go by the host's name."""

    def __init__(self, addresses: Addresses, tls: SSLContext) -> None:
        # Hosts may share an address, and each must show its own certificate.
        super().__init__(verify=tls, limits=httpx.Limits(max_keepalive_connections=0))
        self._addresses = addresses

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        *others, last = self._addresses(request.url.raw_host.decode())
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return super().handle_request(_to(address, request))
        return super().handle_request(_to(last, request))


def _to(address: str, request: httpx.Request) -> httpx.Request:
    named = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
    return httpx.Request(request.method, request.url.copy_with(host=address), headers=request.headers, extensions=named)
