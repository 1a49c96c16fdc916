"""Serve the citation site on loopback, and keep it in step with each save."""

import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from cite2site_adapters.protocol import missing_extra

from ...errors import C2SError
from ...replay.policy import Privacy
from ...repository import Repository


def preview(
    repository: Repository, port: int, privacy: Privacy | None, busy: Callable[[bool], None] = lambda _: None
) -> Iterator[str | C2SError]:
    """The site's URL after each build, or why there was none. The last good build is served meanwhile.

    `busy` is told when work on a save begins and ends.
    """
    try:
        from .build import Build, exported_files
    except ImportError:
        error = missing_extra("site", "serve")
        raise C2SError(error.code, error.message, error.hint) from None
    from .server import Server

    try:
        server = Server(port)
    except OSError as why:
        raise C2SError(
            "io_error", f"Cannot listen on port {port}: {why.strerror}.", "Choose another with --port."
        ) from None
    # A fresh folder: one in the project could hold someone else's templates, which a build would run.
    with server, tempfile.TemporaryDirectory(prefix="c2s-") as temporary:
        source, build, failed = Path(temporary, "source"), None, False
        for _ in repository.saves():
            before = build
            server.announce(build, building=True)
            busy(True)
            try:
                repository.export(source, privacy=privacy)
                files = exported_files(source)
                build = build if build and build.files == files else Build(source, files)
            except C2SError as refusal:
                if not build:
                    raise
                server.announce(build, error=refusal.message)
                busy(False)
                failed = True
                yield refusal
                continue
            server.announce(build)
            busy(False)
            if not before:
                threading.Thread(target=server.serve_forever, daemon=True).start()
            if build is not before or failed:
                failed = False
                yield f"http://127.0.0.1:{server.server_port}/"
