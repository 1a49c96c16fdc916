"""The notes on disk. `rewrite` is the only place where Cite2Site writes to a user's file."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from cite2site_adapters import AdapterError
from cite2site_adapters.decoding import decode

from ..errors import C2SError
from ..replay.outcome import Unreadable
from .artifacts import MOST_BYTES
from .folder import Folder, NoteFiles
from .replacing import replace_file
from .tree import artifact_name, patterns, walk


def note_names(folder: Folder) -> Iterator[str]:
    if folder.config().notes.include:
        yield from sorted(artifact_name(None, name) for name in filter(note_matcher(folder), walk(folder.project)))


def note_matcher(folder: Folder) -> Callable[[str], bool]:
    """Tells whether the config takes a path for a note."""
    settings = folder.config().notes
    if settings == NoteFiles():
        return lambda name: name.lower().endswith((".md", ".mdx", ".markdown"))
    wanted, unwanted = patterns(settings.include).match_file, patterns(settings.exclude).match_file
    return lambda name: wanted(name) and not unwanted(name)


def note_text(name: str, path: Path) -> str:
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise Unreadable(
                "missing", "artifact_missing", f"{name} is not a file that can be read.", "Check the path."
            )
        return decode(data := path.read_bytes()).text
    except (OSError, AdapterError) as error:
        # Someone else's file in an unknown encoding is no concern while it has no pointer.
        if isinstance(error, AdapterError) and not re.search(rb"(?i)\[(src:|cite:|\^kb-)", data.replace(b"\0", b"")):
            return ""
        why = error.strerror if isinstance(error, OSError) else error.message.rstrip(".")
        raise Unreadable("unavailable", "artifact_unreadable", f"The note {name} cannot be read: {why}.") from None


def rewrite(name: str, path: Path, text: str, change: Callable[[list[str]], str]) -> None:
    """Replace a note whose canonical text is `text`, keeping its encoding, its mark and its line ends."""
    data = path.read_bytes()
    decoded = decode(data)
    if decoded.text != text:
        raise C2SError("artifact_unstable", f"{name} changed as it was being read.", "Try again.")
    try:
        new = decoded.mark + change(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", decoded.raw)).encode(decoded.codec)
    except UnicodeEncodeError:
        message = f"{name} is in {decoded.codec}, which cannot hold its bibliography."
        raise C2SError("encoding_invalid", message, "Save it as UTF-8.") from None
    replace_file(path, [new])
