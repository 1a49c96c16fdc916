"""Verify a paper against a copy of this project, cite and edit the copy, and show what Cite2Site makes of it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
MARKER = ".made-by-demo"
# -P keeps Python from importing the copy of the source in place of the installed one.
C2S = [sys.executable, "-P", "-m", "cite2site"]
SENTENCE = r"(?:(?<=\n\n)|(?<=\. ))[A-Z](?:[\w ,;:'`()-]|\n(?!\n)){39,200}\.(?=\s)"
SIGNATURE = r"(?<= )def .{40,}"


class Passage(NamedTuple):
    artifact: str
    line: int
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


def pick(folder: Path, artifact: str, pattern: str) -> Passage:
    """The first unrepeated passage of a shape. A fixed quote would break the demo whenever the file was reworded."""
    text = (folder / artifact).read_text("utf-8")
    words = " ".join(text.split())
    for match in re.finditer(pattern, text):
        if words.count(" ".join(match[0].split())) == 1:
            return Passage(artifact, text.count("\n", 0, match.start()) + 1, match[0])
    sys.exit(f"{artifact} has no passage for the demo to cite.")


def rewrite(folder: Path, passage: Passage, text: str) -> None:
    path = folder / passage.artifact
    path.write_text(path.read_text("utf-8").replace(passage.text, text), "utf-8")


def write_paper(folder: Path, right: Passage, wrong: Passage) -> None:
    words = wrong.text.split()
    words.insert(len(words) // 2, "never")
    library = {"readme": right.artifact, "design": wrong.artifact}
    entries = [f"@manual{{{key}, title={{{key}}}, file={{{file}}}}}\n" for key, file in library.items()]
    (folder / "library.bib").write_text("".join(entries), "utf-8")
    quoted = {"readme": right.text.split(), "design": words}
    sentences = [f"It says: “{' '.join(each)}” [@{key}]\n" for key, each in quoted.items()]
    (folder / "paper.md").write_text("\n".join(["---\nbibliography: library.bib\n---\n", *sentences]), "utf-8")


def explain(text: str) -> None:
    print(f"\n# {text}", flush=True)


def c2s(folder: Path, *args: str, expect: int = 0) -> None:
    print(f"\n$ c2s {shlex.join(args)}", flush=True)
    # C2S_REPO would send the demo's citations to someone's real ledger.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("C2S_")}
    # The copy is no part of the checkout around it, whose Git would call its segments untracked.
    environment["GIT_CEILING_DIRECTORIES"] = str(folder.resolve().parent)
    status = subprocess.run([*C2S, *args], cwd=folder, env=environment).returncode
    if status != expect:
        sys.exit(f"The command exited with {status}, where the demo expected {expect}.")
    if status:
        print(f"(exit status {status})", flush=True)


def main(folder: Path) -> None:
    copy_project(folder)
    steady = pick(folder, "README.md", SENTENCE)
    changing = pick(folder, "docs/design.md", SENTENCE)
    shifting = pick(folder, "cite2site/repository.py", SIGNATURE)

    explain(f"{folder} now holds a copy of this project's docs and source. A paper quotes it twice, once wrongly.")
    write_paper(folder, steady, changing)
    c2s(folder, "verify", "paper.md", expect=1)

    explain("Now cite three passages, to keep watch on them.")
    c2s(folder, "init")
    for handle, passage in (("purpose", steady), ("design", changing)):
        quote = " ".join(passage.text.split())
        c2s(folder, "cite", passage.artifact, quote, "--handle", handle)
    c2s(folder, "cite", shifting.artifact, "--lines", str(shifting.line), "--handle", "api")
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
    explain("`design` has changed, and here is how.")
    c2s(folder, "show", "design")
    explain("That fails the check, as it would in CI.")
    c2s(folder, "check", expect=1)

    explain("The export has places, names and statuses, and by default none of the cited words.")
    c2s(folder, "export", "--out", "public")
    build = ["mkdocs", "build", "--strict", "--quiet", "--config-file", os.path.join("public", "mkdocs.yml")]
    print(f"\n$ {shlex.join(build)}", flush=True)
    subprocess.run([sys.executable, "-P", "-m", *build], cwd=folder, check=True)
    explain(f"The site is built, in {folder / 'public' / 'site'}. To see it, run this and open the address it prints:")
    program = os.path.relpath(Path(sys.executable).with_name("c2s"))
    print(f"\n  {shlex.join([program, '--repo', str(folder), 'serve'])}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python docs/demo.py FOLDER")
    main(Path(sys.argv[1]))
