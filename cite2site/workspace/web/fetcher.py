"""Get pages, within limits and at a polite pace."""

import time
import urllib.request
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from ssl import SSLContext

import httpx

from ... import __version__
from ...ledger.receipt import Fetch
from ...ledger.urls import host_of, public_url
from ..pages import Page, now, snapshot_hash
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
        page = _failure(url, "rate_limited")
        for _ in range(_ATTEMPTS):
            if (wait := self.wait_for(url)) > LONGEST_WAIT:
                break
            time.sleep(wait)
            page, retry = self._follow(url)
            self._ready[host_of(url)] = time.monotonic() + max(PAUSE, retry or 0)
            if retry is None:
                break
        return page

    def _follow(self, url: str) -> tuple[Page, float | None]:
        deadline, cookies = time.monotonic() + MOST_SECONDS, dict[str, httpx.Cookies]()
        try:
            target = httpx.URL(url.strip())
            for _ in range(MOST_REDIRECTS + 1):
                response, data = self._request(target, cookies, deadline)
                if not response.has_redirect_location:
                    return _page(str(target), response, data), _retry_after(response)
                target = target.join(response.headers["location"])
                if target.scheme not in ("http", "https") or not target.host:
                    raise _Failed("bad_redirect")
            raise _Failed("too_many_redirects")
        except Forbidden:
            why = "private_address"
        except _Failed as failure:
            why = str(failure)
        except httpx.TimeoutException:
            why = "timeout"
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            why = "bad_certificate" if "CERTIFICATE" in str(error) else "no_connection"
        return _failure(url, why), None

    def _request(
        self, url: httpx.URL, cookies: dict[str, httpx.Cookies], deadline: float
    ) -> tuple[httpx.Response, bytes]:
        host = url.raw_host.decode()
        proxy = None if urllib.request.proxy_bypass(host) else urllib.request.getproxies().get(url.scheme)
        if proxy:
            with suppress(OSError):  # behind a proxy, outside names may not resolve at all
                permitted(host, self._allowed, self._resolver)
        *others, last = [host] if proxy else permitted(host, self._allowed, self._resolver)
        jar = cookies.setdefault(host, httpx.Cookies())
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return self._download(url, address, proxy, jar, deadline)
        return self._download(url, last, proxy, jar, deadline)

    def _download(
        self, url: httpx.URL, address: str, proxy: str | None, jar: httpx.Cookies, deadline: float
    ) -> tuple[httpx.Response, bytes]:
        if (left := deadline - time.monotonic()) <= 0:
            raise _Failed("timeout")
        headers = _HEADERS | {"Host": url.netloc.decode()}
        timeout = httpx.Timeout(left, connect=min(left, 10))
        named = {"sni_hostname": url.raw_host.decode()}
        with (
            httpx.Client(verify=self._tls, trust_env=False, proxy=proxy, timeout=timeout, cookies=jar.jar) as client,
            client.stream("GET", url.copy_with(host=address), headers=headers, extensions=named) as response,
        ):
            data = bytearray()
            # Each layer of compression could multiply one chunk a thousandfold.
            if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip", "deflate"):
                raise _Failed("bad_encoding")
            for chunk in response.iter_bytes() if response.is_success else ():
                data += chunk
                if len(data) > MOST_BYTES or time.monotonic() > deadline:
                    raise _Failed("too_large" if len(data) > MOST_BYTES else "timeout")
            return response, bytes(data)

    @cached_property
    def _tls(self) -> SSLContext:
        return httpx.create_ssl_context()


def _failure(url: str, why: str) -> Page:
    return Page(Fetch(public_url(url), now(), "http", error=why), b"")


def _page(url: str, response: httpx.Response, data: bytes) -> Page:
    status = response.status_code
    # A 202 is often a robot check, and a 206 is part of a page: neither shows that words are gone.
    if status not in (200, 203):
        return Page(Fetch(public_url(url), now(), "http", status, error=f"http_{status}"), b"")
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()[:100] or None
    # httpx gives UTF-8 for a charset that it does not know.
    charset = None if response.encoding in ("utf-8", "utf8") else response.encoding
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
