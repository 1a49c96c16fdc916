"""Write an export's files. It replaces what the last export wrote there, and touches nothing else."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from ..errors import C2SError

MARKER = ".c2s-export.json"


class _Manifest(msgspec.Struct):
    files: list[str]


def write_export(out: Path, files: Mapping[str, bytes], cited: Collection[str]) -> None:
    """`out` and `cited` are real paths."""
    if os.path.lexists(out) and not out.is_dir():
        raise _blocked(out, "is not a folder")
    # MkDocs publishes all that lies among the pages, whatever the policy says.
    if inside := [path for path in cited if path.startswith(f"{out}{os.sep}")]:
        raise _blocked(min(inside), "is a cited file, and lies in the export's folder")
    ours = _previous(out)
    for folder in {os.path.dirname(name) for name in (*files, *ours)}:
        if os.path.realpath(out / folder) != str(out / folder):
            raise _blocked(out / folder, "is a link, or leads out of the export")
    for name in (*files, *ours, MARKER):
        path = os.path.join(out, *name.split("/"))
        if os.path.islink(path):
            raise _blocked(path, "is a link")
        if name not in ours and name != MARKER and os.path.lexists(path):
            raise _blocked(path, "was not written by an export")
    out.mkdir(parents=True, exist_ok=True)
    # Claimed before they are written, so that an export which is killed can be replaced too.
    _claim(out, {*ours, *files})
    for name in ours - files.keys():
        with suppress(FileNotFoundError):
            (out / name).unlink()
        with suppress(OSError):
            os.removedirs((out / name).parent)
    for folder in {os.path.dirname(name) for name in files}:
        os.makedirs(out / folder, exist_ok=True)
    for name, data in files.items():
        with open(os.path.join(out, name), "wb") as file:
            file.write(data)
    _claim(out, set(files))


def _previous(out: Path) -> set[str]:
    try:
        names = msgspec.json.decode((out / MARKER).read_bytes(), type=_Manifest).files
    except FileNotFoundError:
        return set()
    except msgspec.DecodeError:
        raise _blocked(out / MARKER, "is not a valid list of an export's files") from None
    return {name for name in names if name == "mkdocs.yml" or (name.startswith("docs/") and "\0" not in name)}


def _claim(out: Path, names: set[str]) -> None:
    temporary = out / f"{MARKER}.new"
    temporary.unlink(missing_ok=True)
    temporary.write_bytes(msgspec.json.encode(_Manifest(sorted(names))) + b"\n")
    os.replace(temporary, out / MARKER)


def _blocked(path: object, why: str) -> C2SError:
    return C2SError("export_blocked", f"Nothing was exported: {path} {why}.", "Choose another folder with --out.")
