"""Get pages, within limits and at a polite pace."""

import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from gzip import GzipFile
from io import BytesIO
from ssl import SSLContext

import httpx
from socksio import SOCKSError

from cite2site_adapters.decoding import web_codec

from ... import __version__
from ...ledger.receipt import Fetch
from ...ledger.urls import host_of, public_url
from ..pages import Page, now, snapshot_hash
from .client import GuardedClient
from .guard import Forbidden, Resolver, permitted, resolve

MOST_BYTES = 100 << 20
MOST_SECONDS = 60.0
MOST_REDIRECTS = 10
PAUSE = 1.0
"""Seconds between two pages of one host."""
LONGEST_WAIT = 60.0
"""A host that asks for a longer wait is left alone for the rest of the run."""
_ATTEMPTS = 3
_HEADERS = {"User-Agent": f"Cite2Site/{__version__} (citation checker)", "Accept-Encoding": "gzip"}


class _Failed(Exception):
    pass


class Fetcher:
    def __init__(self, allowed: Sequence[str], resolver: Resolver = resolve) -> None:
        self._allowed, self._resolver = allowed, resolver
        self._ready: dict[str, float] = {}

    def wait_for(self, url: str) -> float:
        """The seconds until this URL's host may be asked again."""
        return max(0.0, self._ready.get(host_of(url), 0.0) - time.monotonic())

    def get(self, url: str) -> Page:
        """A failure comes back as a page with an `error` and no snapshot."""
        page = None
        for _ in range(_ATTEMPTS):
            try:
                page, again = self._follow(url)
            except _Failed as failure:
                # The answer that asked for the pause says more than that there is one.
                return page if page and str(failure) == "rate_limited" else _failure(url, str(failure))
            if not again:
                break
        assert page
        return page

    def _follow(self, url: str) -> tuple[Page, bool]:
        """The page at the end of the redirects, and whether its host asked to be tried again."""
        deadline, asked = time.monotonic() + MOST_SECONDS, dict[str, float]()
        try:
            target = httpx.URL(url.strip())
            with self._client() as client:
                for _ in range(MOST_REDIRECTS + 1):
                    if (host := host_of(str(target))) not in asked:
                        deadline += self._await(str(target))
                        asked[host] = PAUSE
                    response, data = self._download(client, target, deadline)
                    if not response.has_redirect_location:
                        retry = _retry_after(response)
                        asked[host] = max(PAUSE, retry or 0)
                        return _page(str(target), response, data), retry is not None
                    target = target.join(response.headers["location"])
                    if target.scheme not in ("http", "https") or not target.host:
                        raise _Failed("bad_redirect")
            raise _Failed("too_many_redirects")
        except Forbidden:
            raise _Failed("private_address") from None
        except httpx.TimeoutException:
            raise _Failed("timeout") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, SOCKSError) as error:
            raise _Failed("bad_certificate" if "CERTIFICATE" in str(error) else "no_connection") from None
        finally:
            self._ready.update((host, time.monotonic() + pause) for host, pause in asked.items())

    def _await(self, url: str) -> float:
        if (wait := self.wait_for(url)) > LONGEST_WAIT:
            raise _Failed("rate_limited")
        time.sleep(wait)
        return wait

    def _client(self) -> httpx.Client:
        try:
            return GuardedClient(self._addresses, self._tls)
        except (ValueError, httpx.InvalidURL):
            raise _Failed("bad_proxy") from None

    def _addresses(self, host: str) -> Sequence[str]:
        return permitted(host, self._allowed, self._resolver)

    def _download(self, client: httpx.Client, url: httpx.URL, deadline: float) -> tuple[httpx.Response, bytes]:
        # A proxy must not be sent to a private address either. Behind one, outside names may not resolve at all.
        with suppress(OSError):
            self._addresses(url.raw_host.decode())
        if (left := deadline - time.monotonic()) <= 0:
            raise _Failed("timeout")
        timeout = httpx.Timeout(left, connect=min(left, 10))
        with client.stream("GET", url, headers=_HEADERS, timeout=timeout) as response:
            data = bytearray()
            for chunk in response.iter_raw() if response.is_success else ():
                data += chunk
                if len(data) > MOST_BYTES or time.monotonic() > deadline:
                    raise _Failed("too_large" if len(data) > MOST_BYTES else "timeout")
            return response, _unpacked(bytes(data), response.headers.get("content-encoding", "").lower())

    @cached_property
    def _tls(self) -> SSLContext:
        return httpx.create_ssl_context()


def _unpacked(data: bytes, encoding: str) -> bytes:
    """httpx would take a stream that was cut short for the whole page."""
    if encoding in ("", "identity") or not data:
        return data
    try:
        if encoding in ("gzip", "x-gzip"):
            page, whole = GzipFile(fileobj=BytesIO(data)).read(MOST_BYTES + 1), True
        elif encoding == "deflate":
            # Some servers leave out zlib's header.
            stream = zlib.decompressobj(zlib.MAX_WBITS if data[0] & 15 == zlib.DEFLATED else -zlib.MAX_WBITS)
            page, whole = stream.decompress(data, MOST_BYTES + 1), stream.eof
        else:
            raise _Failed("bad_encoding")
    except (EOFError, OSError, zlib.error):
        page, whole = b"", False
    if len(page) > MOST_BYTES or not whole:
        raise _Failed("too_large" if len(page) > MOST_BYTES else "damaged")
    return page


def _failure(url: str, why: str) -> Page:
    return Page(Fetch(public_url(url), now(), "http", error=why), b"")


def _page(url: str, response: httpx.Response, data: bytes) -> Page:
    status = response.status_code
    # A 202 is often a robot check, and a 206 is part of a page: neither shows that words are gone.
    if status not in (200, 203):
        return Page(Fetch(public_url(url), now(), "http", status, error=f"http_{status}"), b"")
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()[:100] or None
    codec = web_codec(response.charset_encoding)
    charset = None if codec == "utf-8" else codec
    return Page(Fetch(public_url(url), now(), "http", status, len(data), kind, charset, snapshot_hash(data)), data)


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("retry-after", "").strip()
    if response.status_code not in (429, 503) or not value:
        return 5 * PAUSE if response.status_code == 429 else None
    if value.isdecimal():
        return float(value[:12])
    try:
        when = parsedate_to_datetime(value)
    except ValueError:
        return 5 * PAUSE
    return (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
