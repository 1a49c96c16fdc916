"""Serve the citation site on loopback, and build it again after each save."""

import shutil
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from cite2site_adapters.protocol import missing_extra

from ..errors import C2SError
from ..replay.policy import Privacy
from ..repository import Repository


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, builds: list[Path], *args: Any) -> None:
        super().__init__(*args, directory=str(builds[-1]))

    def parse_request(self) -> bool:
        """A page elsewhere could read the site by pointing a name of its own at this machine."""
        if not super().parse_request():
            return False
        if self.headers.get("Host", "").partition(":")[0].lower() in ("127.0.0.1", "localhost"):
            return True
        self.send_error(403, "This site answers only as 127.0.0.1 or localhost")
        return False

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def preview(repository: Repository, port: int, privacy: Privacy | None) -> Iterator[str | C2SError]:
    """The site's URL after each build, or why there was none. The last good build is served meanwhile."""
    try:
        from mkdocs.commands.build import build
        from mkdocs.config import load_config
    except ImportError:
        error = missing_extra("site", "serve")
        raise C2SError(error.code, error.message, error.hint) from None
    builds: list[Path] = []
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, builds))
    except OSError as why:
        raise C2SError(
            "io_error", f"Cannot listen on port {port}: {why.strerror}.", "Choose another with --port."
        ) from None
    # A fresh folder: one in the project could hold someone else's templates, which a build would run.
    with server, tempfile.TemporaryDirectory(prefix="c2s-") as temporary:
        source, built = Path(temporary, "source"), None
        for _ in repository.saves():
            try:
                repository.export(source, privacy=privacy)
            except C2SError as refusal:
                if not builds:
                    raise
                yield refusal
                continue
            if built != (stamp := {path: path.stat().st_mtime_ns for path in source.glob("*/**/*")}):
                built, target = stamp, Path(tempfile.mkdtemp(dir=temporary))
                build(load_config(str(source / "mkdocs.yml"), site_dir=str(target)))
                builds.append(target)
                if len(builds) == 1:
                    threading.Thread(target=server.serve_forever, daemon=True).start()
                else:
                    shutil.rmtree(builds.pop(0), ignore_errors=True)
                yield f"http://127.0.0.1:{server.server_port}/"
