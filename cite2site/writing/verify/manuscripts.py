"""Read the manuscripts that were named, with the files that they include and the libraries that they name."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cite2site_adapters import Document

from ...errors import C2SError
from ...findings import Finding, new_finding
from ...notes.note import front_matter
from ...notes.prose import Manuscript, Named, Paragraph
from ...notes.syntax import SUFFIXES, read_manuscript
from ...workspace.artifacts import open_bytes, read_bytes
from ...workspace.reach import File, Reach
from ...workspace.tree import walk

STDIN = "<stdin>"
# Quarto and bookdown name a project's library once for all its chapters.
_SETTINGS = ("_quarto.yml", "_quarto.yaml", "_metadata.yml", "index.Rmd")


class Part(NamedTuple):
    """One file of a manuscript."""

    file: File
    document: Document
    manuscript: Manuscript

    def place(self, offset: int) -> tuple[str, int | None]:
        return self.file.name, self.document.line(offset)


class Whole(NamedTuple):
    """A manuscript with all that it includes."""

    parts: list[Part]
    libraries: list[File]
    entries: dict[str, Paragraph]
    lacks_library: bool
    """One that it names cannot be read, so nothing shows that a key is wrong."""


def part_of(file: File, data: bytes | None = None) -> Part:
    data = read_bytes(file.name, file.path) if data is None else data
    document = open_bytes(file.name, data, None, {}, file.path.name).document
    return Part(file, document, read_manuscript(file.path.name, document.text, data))


class Manuscripts:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._parts: dict[Path, Part] = {}
        self.findings: list[Finding] = []

    def named(self, paths: Sequence[Path]) -> list[Part]:
        """Each file, and the manuscripts in each folder."""
        parts = []
        for path in paths:
            if not (file := self._reach.file(path, path.parent)).path.is_dir():
                parts.append(self._read(file))
                continue
            for name in sorted(walk(file.path)):
                if name.lower().endswith(SUFFIXES) and not os.path.basename(name).startswith("~$"):  # Word's lock
                    inner = self._reach.file(name, file.path)
                    try:
                        parts.append(self._read(inner))
                    except C2SError as error:
                        self.findings.append(new_finding("note_unreadable", error.message, (inner.name, None)))
        return parts

    def wholes(self, named: Sequence[Part]) -> Iterator[Whole]:
        """A file that another includes is read as a part of that one, and only once."""
        trees = []
        for part in named:
            problems: list[Finding] = []
            trees.append((self._tree(part, problems), problems))
        done: set[Path] = set()
        for parts, problems in sorted(trees, key=lambda tree: -len(tree[0])):
            if parts[0].file.path not in done:
                self.findings += problems
                libraries, lacking = self._libraries(parts)
                entries = {key: entry for part in parts for key, entry in part.manuscript.entries.items()}
                yield Whole([part for part in parts if part.file.path not in done], libraries, entries, lacking)
                done.update(part.file.path for part in parts)

    def _read(self, file: File) -> Part:
        if file.path not in self._parts:
            self._parts[file.path] = part_of(file)
        return self._parts[file.path]

    def _tree(self, top: Part, problems: list[Finding]) -> list[Part]:
        parts, seen = [top], {top.file.path}
        for part in parts:
            for include in part.manuscript.includes:
                try:
                    file = self._find(include.text, [top, part], top.file.path.suffix)
                    parts += [self._read(file)] if file.path not in seen else []
                    seen.add(file.path)
                except C2SError as error:
                    problems.append(_unread("include_unreadable", part, include, error))
        # LaTeX's typeset list of references serves where the library was not handed out, as on arXiv.
        with suppress(C2SError):
            if top.file.path.suffix.lower() == ".tex" and not top.manuscript.entries:
                listed = self._read(self._reach.file(top.file.path.with_suffix(".bbl"), top.file.path.parent))
                parts.append(listed._replace(manuscript=Manuscript(entries=listed.manuscript.entries)))
        return parts

    def _find(self, written: str, beside: Sequence[Part], suffix: str) -> File:
        """LaTeX leaves suffixes out, and reads from the main file's folder."""
        names = [written] if written.lower().endswith(suffix) else [written + suffix, written]
        folders = dict.fromkeys(part.file.path.parent for part in beside)
        refusals = []
        for name, folder in ((name, folder) for folder in folders for name in names):
            try:
                if (file := self._reach.file(os.path.expanduser(name), folder)).path.is_file():
                    return file
            except C2SError as error:
                refusals.append(error)
        raise refusals[0] if refusals else C2SError("artifact_missing", f"{written} does not exist.", "Check the path.")

    def _libraries(self, parts: list[Part]) -> tuple[list[File], bool]:
        files, lacking = [], any(part.manuscript.lacks_library for part in parts)
        for part in parts:
            for library in part.manuscript.bibliographies:
                try:
                    files.append(self._find(library.text, [parts[0], part], ".bib"))
                except C2SError as error:
                    lacking = True
                    self.findings.append(_unread("library_unreadable", part, library, error))
        for file in [] if files else list(self._of_project(parts[0].file.path)):
            if file.path.is_file():
                files.append(file)
                continue
            lacking, message = True, f"{file.name}, the project's library, does not exist."
            if (finding := new_finding("library_unreadable", message, (file.name, None))) not in self.findings:
                self.findings.append(finding)
        return list(dict.fromkeys(files)), lacking

    def _of_project(self, path: Path) -> Iterator[File]:
        for folder in path.parents:
            for name in _SETTINGS:
                with suppress(C2SError):
                    if (folder / name).is_file():
                        settings = self._reach.file(name, folder)
                        text = open_bytes(name, read_bytes(name, settings.path), "text", {}).document.text
                        named = front_matter(text.removeprefix("---").partition("\n---")[0]).get("bibliography", [])
                        for each in [named] if isinstance(named, str) else named:
                            yield self._reach.file(str(each), folder)


def _unread(code: str, part: Part, named: Named, error: C2SError) -> Finding:
    return new_finding(code, error.message, part.place(named.offset), hint=error.hint)
