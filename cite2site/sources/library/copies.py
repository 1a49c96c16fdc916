"""Find the copies of a work: the files that its entry or record names, loose files, and its page on the web."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ...errors import C2SError
from ...ledger.receipt import is_url
from ...ledger.subjects.sources import Source
from ...ledger.urls import public_url, work_url
from ...replay.projection import counted
from ...workspace.cache import Cache
from ...workspace.reach import File, Reach
from ...workspace.snapshot import Snapshot
from ..attached import attached
from .known import Known, KnownWorks
from .loose import FirstPage, LooseFiles, name_key, shared_ending, title_mark
from .work import Copy, Work


class Copies:
    def __init__(self, snapshot: Snapshot, reach: Reach, known: KnownWorks, folders: Sequence[Path]) -> None:
        self._snapshot, self._reach, self._known = snapshot, reach, known
        self._loose = LooseFiles(reach, folders, Cache(snapshot.folder, "first-page"))
        self.has_read_loose = False

    def may_have_file(self, known: Known) -> bool:
        return bool(known.paths or self._loose.files or (known.source and known.source.fields.artifacts))

    def work(self, known: Known, may_read: bool) -> Work:
        """Without `may_read`, no loose file is opened to see which work it is."""
        source = self._known.record_of(known)
        copies, refusals = self._named_files(known, source)
        if not copies and self._loose.files:
            stem = self._loose.by_stem.get(name_key(known.name), [])
            copies = [Copy(file.name, file, "its citation key is the file's name", True) for file in stem]
            copies = copies or (self._by_first_page(known) if may_read else [])
        fields = known.fields
        for url in (fields.url, source and source.fields.url, fields.doi and f"https://doi.org/{fields.doi}"):
            if url and is_url(url) and work_url(url):
                copies.append(Copy(public_url(url), None, "its URL"))
                break
        work = Work(known.name, fields, source.key if source else None, copies)
        return work.refused(refusals[0]) if refusals and not any(each.file for each in copies) else work

    def _named_files(self, known: Known, source: Source | None) -> tuple[list[Copy], list[C2SError]]:
        found: dict[str, Copy] = {}
        refusals = []
        wanted = [(paths, "its file field") for paths in known.paths]
        listed = self._snapshot.copies_of(source) if source else []
        for paths, how in (*wanted, *(((name,), "the ledger") for name in listed)):
            try:
                file = self._recorded(paths[0]) if how == "the ledger" else attached(self._reach, paths, known.bases)
                found.setdefault(file.name if file else paths[0], Copy(file.name if file else paths[0], file, how))
            except C2SError as error:
                refusals.append(error)
                if file := self._moved(paths[0], known):
                    found.setdefault(file.name, Copy(file.name, file, f"{how} names a file of this name", True))
        return sorted(found.values(), key=lambda copy: not copy.file), refusals

    def _recorded(self, artifact: str) -> File | None:
        if is_url(artifact):
            return None
        if not os.path.isfile(path := self._snapshot.files.roots.path_of(artifact)):
            raise C2SError("artifact_missing", f"{artifact} does not exist.", "Correct it with `c2s source amend`.")
        return File(artifact, path, True)

    def _moved(self, path: str, known: Known) -> File | None:
        """The loose file for a path from another machine. Many are called `fulltext.pdf`, so folders count too."""
        name = name_key(path.rpartition(":")[2])
        shared = {file: shared_ending(path, file.path.as_posix()) for file in self._loose.by_name.get(name, [])}
        if len(best := [file for file in shared if shared[file] == max(shared.values())]) != 1:
            return None
        rivals = (
            other for other, each in self._known.by_file_name.get(name, []) if each is not known and other != path
        )
        return (
            None if any(shared_ending(each, best[0].path.as_posix()) >= shared[best[0]] for each in rivals) else best[0]
        )

    @cached_property
    def _first_pages(self) -> dict[str, list[tuple[File, FirstPage]]]:
        """By each DOI and possible title. A file that is named for a work is not read."""
        self.has_read_loose = True
        stems, found = {name_key(each.name) for each in self._known.all}, defaultdict(list)
        for file in counted(self._loose.files, "Reading first pages", self._snapshot.progress):
            named = self._known.by_file_name.get(name_key(file.path.name), [])
            owned = any(copy.file == file for _, each in named for copy in self._named_files(each, each.source)[0])
            if not owned and name_key(file.path.stem.removeprefix("@")) not in stems:
                page = self._loose.first_page(file)
                for mark in (*page.dois, *page.titles):
                    found[mark].append((file, page))
        return dict(found)

    def _by_first_page(self, known: Known) -> list[Copy]:
        doi, copies = (known.fields.doi or "").lower(), []
        for file, page in dict(
            self._first_pages.get(doi, []) + self._first_pages.get(title_mark(known.title), [])
        ).items():
            by_title = {
                each
                for mark in page.titles
                for each in self._known.by_title.get(mark, [])
                if page.has_title(each.fields)
            }
            by_doi = {each for mark in page.dois for each in self._known.by_address.get(mark, [])}
            by_doi |= {known} if doi in page.dois else set()
            if ((by_title & by_doi) or (by_title | by_doi)) == {known}:
                copies.append(
                    Copy(file.name, file, f"its {'DOI' if known in by_doi else 'title'} is on the first page", True)
                )
        return copies
