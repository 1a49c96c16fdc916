"""Find another program. Windows, and `shutil.which` there, would look in the current folder first."""

import os

from .paths import program_paths


def find_program(name: str) -> str | None:
    paths = program_paths(name, os.environ.get("PATH", os.defpath), os.name == "nt")
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
