"""Open the file that holds the highlights, and the pages that they are on. Nothing of the user's is written to."""

import os
import shutil
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cite2site_adapters import AdapterError
from cite2site_adapters.decoding import decode

from ...errors import C2SError
from ...replay.outcome import Unreadable
from ...workspace.artifacts import read_bytes
from ...workspace.fetching import fetch_named
from ...workspace.pages import Page
from ...workspace.snapshot import Snapshot
from ..answers import HighlightsKind
from . import embedded
from .highlight import Listing, broken
from .hypothesis import read_export
from .zotero import read_database

ADAPTERS = {"pdf": "pdf", "word": "docx"}
"""For the kinds of file that are their own document."""
_MOST_BYTES = 256 << 20
_ATTEMPTS = 3


def kind_of(typed: str, path: Path) -> HighlightsKind:
    if not path.is_file():
        why = "is not a file" if path.exists() else "does not exist"
        raise C2SError("artifact_missing", f"{typed} {why}.", "Check the path.")
    with path.open("rb") as file:
        head = file.read(1024)
    if head.startswith(b"SQLite format 3\0"):
        return "zotero"
    # The second is how a Word file with a password begins, which its adapter refuses by name.
    if head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return "word"
    return (
        "pdf" if b"%PDF-" in head and not head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"[")) else "hypothesis"
    )


@contextmanager
def _naming(typed: str) -> Iterator[None]:
    try:
        yield
    except (AdapterError, C2SError) as error:
        raise C2SError(error.code, f"Cannot read the highlights of {typed}. {error.message}", error.hint) from None


def read_own(snapshot: Snapshot, kind: HighlightsKind, artifact: str) -> Listing:
    """The highlights of a file that is their document too."""
    document = snapshot.files.read(artifact, ADAPTERS[kind], {}).document
    with _naming(artifact):
        if kind == "pdf":
            return embedded.of_pdf(artifact, document)
        return embedded.of_word(artifact, document, read_bytes(artifact, snapshot.files.roots.path_of(artifact)))


def read_list(kind: HighlightsKind, typed: str, path: Path) -> Listing:
    """The highlights of a file that names other documents."""
    with _naming(typed):
        if kind == "zotero":
            with _private_copy(path) as copy, closing(sqlite3.connect(copy)) as database:
                return read_database(database)
        if path.stat().st_size > _MOST_BYTES:
            raise broken(f"It is larger than the limit of {_MOST_BYTES >> 20} MiB.", "Export it in parts.")
        try:
            text = decode(path.read_bytes()).raw
        except AdapterError:
            text = ""  # refused as no known kind
        return read_export(text)


@contextmanager
def _private_copy(path: Path) -> Iterator[Path]:
    """Zotero locks its database, and SQLite would write beside it. The newest changes may be in the log alone."""
    real = os.path.realpath(path)
    logs = ("", "-wal", "-journal")

    def versions() -> dict[str, tuple[int, int]]:
        stats = {end: os.stat(real + end) for end in logs if os.path.isfile(real + end)}
        return {end: (found.st_size, found.st_mtime_ns) for end, found in stats.items()}

    for _ in range(_ATTEMPTS):
        with TemporaryDirectory() as folder:
            try:
                for end in (before := versions()):
                    shutil.copyfile(real + end, Path(folder, f"copy{end}"))
                steady = versions() == before
            except FileNotFoundError:
                steady = False
            if steady:
                yield Path(folder, "copy")
                return
    raise C2SError("artifact_unstable", "It keeps changing as it is copied.", "Close Zotero, and try again.")


def pages_of(snapshot: Snapshot, urls: Collection[str], afresh: bool) -> dict[str, Page | Unreadable]:
    """Each page as it was last seen. One that is not stored, or that failed then, is fetched."""
    pages: dict[str, Page | Unreadable] = {}
    for url in () if afresh else urls:
        if (page := snapshot.files.stored_page(snapshot.state.last_fetch(url, stored=False))) and not page.fetch.error:
            pages[url] = page
    return pages | fetch_named(snapshot.workspace, [url for url in urls if url not in pages])
