"""The rules for names of files and programs. They open nothing, and `windows` says whose rules apply."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath, PureWindowsPath

_LEAVES = re.compile(r"\0|^[\\/]|^[A-Za-z]:[\\/]|(?:^|[\\/])\.\.(?:[\\/]|$)")
_DEVICE = r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.[^/]*)?"
# A colon names a drive or a stream, and a last dot or space is dropped: `.git.` is `.git`.
_ALIAS_ON_WINDOWS = re.compile(rf"[\\:]|(?:[^/]\.| )(?:/|$)|(?:^|/){_DEVICE}(?:/|$)", re.IGNORECASE)


def stays_inside(relative: str, windows: bool) -> bool:
    """Whether a name from a ledger can only mean a file below its root. What leaves it on one system does on all."""
    return not (_LEAVES.search(relative) or (windows and _ALIAS_ON_WINDOWS.search(relative)))


def is_remote(typed: str, windows: bool) -> bool:
    """Whether it names a share or a device. Merely to ask if a share exists sends the user's login to its host."""
    return bool(re.match(r"[\\/]{2}|[\\/]\?\?[\\/]" if windows else r"\\[\\/]|\\\?\?\\", typed))


def program_paths(name: str, search_path: str, windows: bool) -> list[str]:
    """Where to look for a program. Never in the current folder, which may be anyone's project."""
    if windows:
        shown = (PureWindowsPath(entry.strip('"')) for entry in search_path.split(";"))
        return [str(folder / (name if "." in name else f"{name}.exe")) for folder in shown if folder.is_absolute()]
    return [str(folder / name) for folder in map(PurePosixPath, search_path.split(":")) if folder.is_absolute()]


class Listing:
    """A folder's own spellings of its files' names."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._exact = {_composed(entry) for entry in entries}
        self._folded = {entry.casefold(): entry for entry in sorted(self._exact)}

    def spelling(self, name: str) -> str:
        """Of a name that the folder matched, perhaps without regard to case."""
        name = _composed(name)
        return name if name in self._exact else self._folded.get(name.casefold(), name)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)
