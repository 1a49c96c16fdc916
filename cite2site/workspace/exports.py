"""Write an export's files. It replaces what the last export wrote there, and touches nothing else."""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from ..errors import C2SError

MARKER = ".c2s-export.json"


class _Manifest(msgspec.Struct):
    files: list[str]


def write_export(out: Path, files: Mapping[str, bytes], cited: Collection[str], dry_run: bool = False) -> None:
    """`out` and `cited` are real paths."""
    if os.path.lexists(out) and not out.is_dir():
        raise _blocked(out, "is not a folder")
    # MkDocs publishes all that lies among the pages, whatever the policy says.
    if inside := [path for path in cited if path.startswith(f"{out}{os.sep}")]:
        raise _blocked(min(inside), "is a cited file, and lies in the export's folder")
    there, folders = _listing(out)
    listed = _previous(out)
    ours = listed & there
    # Some disks ignore case, so there a file of another spelling would be written over.
    if foreign := {name.lower(): name for name in there - ours - {MARKER}}:
        known = {name.lower() for name in (*files, *_folders(files))}
        if taken := [name for folded, name in foreign.items() if folded in known]:
            raise _blocked(out / min(taken), "was not written by an export")
    if taken := list(folders & files.keys()):
        raise _blocked(out / min(taken), "is a folder, where the export has a file")
    if dry_run:
        return
    out.mkdir(parents=True, exist_ok=True)
    # Listed before they are written, so that an export which is killed can be replaced too.
    if listed != (claimed := {*ours, *files}):
        _write_manifest(out, claimed)
    for name in ours - files.keys():
        (out / name).unlink(missing_ok=True)
    wanted = _folders(files)
    for folder in sorted(_folders(ours) - wanted, reverse=True):
        with suppress(OSError):
            os.rmdir(out / folder)
    for folder in sorted(wanted - folders):
        with suppress(FileExistsError):
            os.mkdir(f"{out}/{folder}")
    for name, data in files.items():
        _put(out / name, data, name in ours)
    if ours - files.keys():
        _write_manifest(out, set(files))


def _put(path: Path, data: bytes, exists: bool) -> None:
    """A file that is right already keeps its date, so that builders and uploads can pass over it."""
    if not exists or path.read_bytes() != data:
        path.write_bytes(data)


def _folders(names: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for name in names:
        while (name := name.rpartition("/")[0]) and name not in found:
            found.add(name)
    return found


def _listing(out: Path) -> tuple[set[str], set[str]]:
    """The files and folders where an export writes. A link there could lead anywhere."""
    files: set[str] = set()
    folders: set[str] = set()
    waiting = [""] if out.is_dir() else []
    while waiting:
        prefix = waiting.pop()
        with os.scandir(f"{out}/{prefix}") as entries:
            for entry in entries:
                name = prefix + entry.name
                if not prefix and name.lower() not in ("docs", "theme", "mkdocs.yml", MARKER):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.add(name)
                    waiting.append(f"{name}/")
                elif entry.is_file(follow_symlinks=False):
                    files.add(name)
                else:
                    raise _blocked(entry.path, "is a link")
    return files, folders


def _previous(out: Path) -> set[str]:
    try:
        return set(msgspec.json.decode((out / MARKER).read_bytes(), type=_Manifest).files)
    except FileNotFoundError:
        return set()
    except msgspec.DecodeError:
        raise _blocked(out / MARKER, "is not a valid list of an export's files") from None


def _write_manifest(out: Path, names: set[str]) -> None:
    temporary = out / f"{MARKER}.new"
    temporary.unlink(missing_ok=True)
    temporary.write_bytes(msgspec.json.encode(_Manifest(sorted(names))) + b"\n")
    os.replace(temporary, out / MARKER)


def _blocked(path: object, why: str) -> C2SError:
    return C2SError("export_blocked", f"Nothing was exported: {path} {why}.", "Choose another folder with --out.")
