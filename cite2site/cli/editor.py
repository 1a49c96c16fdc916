"""Open a file at a line in the user's own editor."""

import os
import shlex
import subprocess
from pathlib import Path

from ..errors import C2SError

# Most editors take `+LINE FILE`.
_TAKES_GOTO = ("code", "code-insiders", "codium", "cursor")
_TAKES_COLON = ("subl", "zed", "hx")


def open_in_editor(path: Path, line: int | None) -> None:
    """`path` is absolute, so that no file's name is taken for an option."""
    hint = "Set VISUAL or EDITOR to its command."
    try:
        command = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "", posix=os.name != "nt")
        if not command:
            raise C2SError("usage", "No editor is set.", hint)
        name, place = Path(command[0]).stem, f"{path}:{line or 1}"
        arguments = ["--goto", place] if name in _TAKES_GOTO else [f"+{line or 1}", str(path)]
        subprocess.run([*command, *([place] if name in _TAKES_COLON else arguments)], check=False)
    except (OSError, ValueError) as error:
        raise C2SError("usage", f"The editor cannot be started: {error}.", hint) from None
