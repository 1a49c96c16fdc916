"""Answer for the latest build, and tell open pages what becomes of it."""

import json
import mimetypes
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources
from threading import Condition
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from .build import Build

_LOOPBACK = "127.0.0.1"
_SCRIPT, _EVENTS = "/_preview/live.js", "/_preview/events"
_HTML = "text/html; charset=utf-8"
# Windows takes these from its registry, where they are often wrong.
_TYPES = {"html": _HTML, "css": "text/css", "js": "text/javascript", "txt": "text/plain; charset=utf-8"}
# A write is the only way to learn that a page has gone.
_HEARTBEAT = 15


class Server(ThreadingHTTPServer):
    build: Build

    def __init__(self, port: int) -> None:
        self.news, self.changed = "", Condition()
        super().__init__((_LOOPBACK, port), _Handler)

    def announce(self, build: Build | None, building: bool = False, error: str | None = None) -> None:
        if build:
            with self.changed:
                self.build, self.news = build, json.dumps({"build": build.id, "building": building, "error": error})
                self.changed.notify_all()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        # A page elsewhere could read the site by pointing a name of its own at this machine.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (_LOOPBACK, "localhost"):
            return self.send_error(403, "This site answers only as 127.0.0.1 or localhost")
        build, address = self.server.build, urlsplit(self.path)
        path = unquote(address.path).removeprefix("/")
        path += "index.html" * (not path or path.endswith("/"))
        if address.path == _EVENTS:
            self._tell_news()
        elif address.path == _SCRIPT:
            self._send(200, _TYPES["js"], (resources.files(__package__) / "live.js").read_bytes())
        elif build.has(path):
            kind = _TYPES.get(path.rpartition(".")[2]) or mimetypes.guess_type(path)[0] or "application/octet-stream"
            self._send(200, kind, _live(build.read(path), build) if kind == _HTML else build.read(path))
        elif build.has(f"{path}/index.html"):
            self._send(301, _HTML, b"", Location=f"/{quote(path)}/{f'?{address.query}' * bool(address.query)}")
        else:
            self._send(404, _HTML, _live(build.not_found(), build))

    def do_HEAD(self) -> None:
        self.do_GET()

    def _begin(self, status: int, kind: str, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Cache-Control": "no-store", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, status: int, kind: str, body: bytes, **headers: str) -> None:
        self._begin(status, kind, {"Content-Length": str(len(body)), **headers})
        if self.command != "HEAD":
            self.wfile.write(body)

    def _tell_news(self) -> None:
        self._begin(200, "text/event-stream", {})
        told = ""
        while self.command != "HEAD":
            with self.server.changed:
                if self.server.news == told:
                    self.server.changed.wait(_HEARTBEAT)
                told = self.server.news
            self.wfile.write(f"retry: 1000\ndata: {told}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _live(page: bytes, build: Build) -> bytes:
    return page.replace(b"</body>", f'<script src="{_SCRIPT}" data-build="{build.id}"></script></body>'.encode())
