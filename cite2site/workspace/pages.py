"""A web page as it was got."""

import re
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import urlsplit

from cite2site_adapters import Options

from ..ledger.events import timestamp
from ..ledger.receipt import Fetch
from ..ledger.urls import public_url
from .artifacts import Opened, open_bytes

_OFFICE = "application/vnd.openxmlformats-officedocument"
_SUFFIXES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/epub+zip": "epub",
    "text/csv": "csv",
    "text/markdown": "md",
    "application/json": "json",
    f"{_OFFICE}.wordprocessingml.document": "docx",
    f"{_OFFICE}.presentationml.presentation": "pptx",
    f"{_OFFICE}.spreadsheetml.sheet": "xlsx",
}


def now() -> str:
    return timestamp(datetime.now(UTC))


def snapshot_hash(data: bytes) -> str:
    return f"sha256:{sha256(data).hexdigest()}"


class Page(NamedTuple):
    fetch: Fetch
    data: bytes

    @classmethod
    def saved(cls, url: str, data: bytes) -> "Page":
        """A copy that someone saved from their browser."""
        return cls(Fetch(public_url(url), now(), "saved", bytes=len(data), snapshot=snapshot_hash(data)), data)

    def open(self, url: str, adapter: str | None, options: Options) -> Opened:
        options = {"encoding": self.fetch.charset, **options} if self.fetch.charset else options
        return open_bytes(url, self.data, adapter, options, self._name())._replace(fetch=self.fetch)

    def _name(self) -> str:
        """A file name that says what it is."""
        kind, own = self.fetch.media_type, urlsplit(self.fetch.url).path.rpartition("/")[2].replace(":", "_")
        if self.data.startswith(b"%PDF-"):
            return "page.pdf"
        if kind in _SUFFIXES:
            return f"page.{_SUFFIXES[kind]}"
        if kind and kind.startswith("image/") and "svg" not in kind:
            return "page.png"
        if kind is None and re.search(
            rb"(?i)<(!doctype html|html|body|p|div)\b|^MIME-Version:", self.data[:4096], re.M
        ):
            return "page.html"
        return own if "." in own else "page.txt"
