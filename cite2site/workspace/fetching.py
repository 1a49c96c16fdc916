"""Get the pages that an operation names, before it takes the lock."""

from collections.abc import Callable, Iterable, Iterator

from ..errors import C2SError
from ..ledger.receipt import Fetch, is_url
from ..ledger.urls import host_of, public_url
from ..operation import StrPath
from ..replay.outcome import Unreadable
from ..replay.projection import counted
from .pages import Page
from .snapshot import Workspace

_WHY = {
    "private_address": "it leads to a private or link-local address",
    "no_connection": "there is no connection to its host",
    "bad_certificate": "its certificate is not valid",
    "timeout": "it took too long",
    "too_large": "it is larger than the limit",
    "too_many_redirects": "it redirects too often",
    "bad_redirect": "it redirects to something other than a web page",
    "bad_encoding": "it is compressed in a way that was not asked for",
    "damaged": "its compressed body is cut short or damaged",
    "bad_proxy": "a proxy variable, such as HTTPS_PROXY, holds no HTTP, HTTPS or SOCKS5 address",
    "rate_limited": "its host asked for a long pause",
}
# Reading the ledger again for each page would cost the square of their number.
_PAGES_A_GROUP = 20


def fetch_named(
    workspace: Workspace, artifacts: Iterable[StrPath | None], saved: bytes | None = None
) -> dict[str, Page | Unreadable]:
    """The pages of those that are URLs, for a snapshot to read. `saved` is a copy to use in place of fetching."""
    urls: dict[str, str] = {}
    for artifact in artifacts:
        if isinstance(artifact, str) and is_url(artifact.strip()):
            try:
                urls.setdefault(public_url(artifact), artifact)
            except C2SError:
                continue  # refused where it is used, as that row's error
    if saved is not None:
        if not urls:
            raise C2SError("usage", "A saved page is attached to its URL.", "Give the URL as --artifact.")
        return {url: Page.saved(url, saved) for url in urls}
    fetched = ((public_url(url), page) for url, page in _fetch_all(workspace, [*urls.values()])) if urls else ()
    return {url: refusal(url, page.fetch) if page.fetch.error else page for url, page in fetched}


def fetch_in_groups(workspace: Workspace, urls: list[str], record: Callable[[dict[str, Page]], None]) -> None:
    """Hand over the pages a few at a time, so that a run which is stopped keeps what it finished."""
    pages: dict[str, Page] = {}
    try:
        for url, page in _fetch_all(workspace, urls):
            pages[url] = page
            if len(pages) == _PAGES_A_GROUP:
                full, pages = pages, {}
                record(full)
    finally:
        if pages:
            record(pages)


def _fetch_all(workspace: Workspace, urls: list[str]) -> Iterator[tuple[str, Page]]:
    """While one host has its pause, another is asked."""
    from .web.fetcher import Fetcher

    fetcher = Fetcher(workspace.folder.checked().allowed_hosts())
    hosts: dict[str, list[str]] = {}
    for url in reversed(urls):
        hosts.setdefault(host_of(url), []).append(url)
    for _ in counted(urls, "Fetching", workspace.progress):
        host = min(reversed(hosts), key=lambda host: fetcher.wait_for(hosts[host][-1]))
        url = hosts[host].pop()
        if not hosts[host]:
            del hosts[host]
        yield url, fetcher.get(url)


def refusal(url: str, fetch: Fetch) -> Unreadable:
    why = f"Cannot fetch {url}: {_WHY.get(fetch.error or '', f'the server answered {fetch.status}')}."
    if fetch.error == "private_address":
        hint = "To allow it on this machine, add its host to .c2s/local/allowed-hosts or to C2S_ALLOWED_HOSTS."
        return Unreadable("unavailable", "address_forbidden", why, hint)
    hint = "Check the URL, or save the page from a browser and attach it with --snapshot FILE."
    return Unreadable("missing" if fetch.status in (404, 410) else "unavailable", "fetch_failed", why, hint)
