"""Cite passages in a copy of this project, edit the copy, and show what Cite2Site makes of it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
MARKER = ".made-by-demo"
# -P keeps Python from importing the copy of the source in place of the installed one.
C2S = [sys.executable, "-P", "-m", "cite2site"]


class Line(NamedTuple):
    artifact: str
    number: int
    text: str


def copy_project(folder: Path) -> None:
    if folder.is_symlink() or (folder.exists() and not (folder / MARKER).is_file()):
        sys.exit(f"{folder} was not made by the demo, so it is left alone. Name a new folder.")
    if any(folder.resolve().is_relative_to(ROOT / name) for name in ("docs", "cite2site")):
        sys.exit(f"{folder} lies inside what the demo copies. Name another folder.")
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    (folder / MARKER).write_text("The next demo replaces this folder.\n")
    shutil.copy(ROOT / "README.md", folder)
    for name in ("docs", "cite2site"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))


def pick(folder: Path, artifact: str, pattern: str) -> Line:
    """The first unrepeated line of a shape. A fixed quote would break the demo whenever the file was reworded."""
    lines = (folder / artifact).read_text("utf-8").split("\n")
    counts = Counter(line.strip() for line in lines)
    for number, line in enumerate(lines, 1):
        if re.fullmatch(pattern, line) and counts[line.strip()] == 1:
            return Line(artifact, number, line)
    sys.exit(f"{artifact} has no line for the demo to cite.")


def rewrite(folder: Path, line: Line, text: str) -> None:
    path = folder / line.artifact
    lines = path.read_text("utf-8").split("\n")
    lines[line.number - 1] = text
    path.write_text("\n".join(lines), "utf-8")


def explain(text: str) -> None:
    print(f"\n# {text}", flush=True)


def c2s(folder: Path, *args: str, expect: int = 0) -> None:
    print(f"\n$ c2s {shlex.join(args)}", flush=True)
    # C2S_REPO would send the demo's citations to someone's real ledger.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("C2S_")}
    status = subprocess.run([*C2S, *args], cwd=folder, env=environment).returncode
    if status != expect:
        sys.exit(f"The command exited with {status}, where the demo expected {expect}.")
    if status:
        print(f"(exit status {status})", flush=True)


def main(folder: Path) -> None:
    copy_project(folder)
    sentence = r"[A-Z][\w ,.;:'()-]{59,}"
    steady = pick(folder, "README.md", sentence)
    changing = pick(folder, "docs/design.md", sentence)
    shifting = pick(folder, "cite2site/repository.py", r" *def .{40,}")

    explain(f"{folder} now holds a copy of this project's docs and source. Cite three passages in it.")
    c2s(folder, "init")
    for handle, line in (("purpose", steady), ("layers", changing)):
        c2s(folder, "cite-selection", "--artifact", line.artifact, "--quote", line.text, "--handle", handle)
    c2s(folder, "cite-selection", "--artifact", shifting.artifact, "--lines", str(shifting.number), "--handle", "api")
    c2s(folder, "check")

    words = changing.text.split(" ")
    middle = len(words) // 2
    explain(f"Add two lines at the top of {shifting.artifact}, and reword {words[middle]!r} in {changing.artifact}.")
    rewrite(folder, changing, " ".join([*words[:middle], "REWORDED", *words[middle + 1 :]]))
    source = folder / shifting.artifact
    source.write_bytes(b"# Two new lines push\n# everything down.\n" + source.read_bytes())
    c2s(folder, "status")

    explain("`api` has only shifted, so it still passes.")
    c2s(folder, "show", "api")
    explain("`layers` has changed, and here is how.")
    c2s(folder, "show", "layers")
    explain("That fails the check, as it would in CI.")
    c2s(folder, "check", expect=1)

    explain("The export has places, names and statuses, and by default none of the cited words.")
    c2s(folder, "export", "--out", "public")
    print()
    for path in sorted((folder / "public" / "docs").iterdir()):
        print(f"  {path}{os.sep * path.is_dir()}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python docs/demo.py FOLDER")
    main(Path(sys.argv[1]))
