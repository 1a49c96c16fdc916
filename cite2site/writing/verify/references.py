"""Which works the statements of a manuscript refer to, and what is wrong with its references."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...errors import C2SError
from ...findings import Finding, new_finding
from ...ledger.receipt import is_url
from ...ledger.source import SourceFields
from ...notes.prose import MARK, Reference
from ...notes.statements import Statement, statements
from ...replay.state import Citation
from ...sources.library import Copy, Library, Work
from ...workspace.reach import File
from ...workspace.snapshot import Snapshot
from .documents import Documents
from .manuscripts import Part, Whole

_KEYED = ("key", "src", "cite", "fact")
_MOST_NAMED = 3


class Cited(NamedTuple):
    """One reference of a statement."""

    work: Work | None
    locator: str = ""
    problem: str = ""
    """Why there is no work."""
    implied: bool = False
    cause: str = ""
    """The problem without the key that it names."""


class Referring(NamedTuple):
    part: Part
    statement: Statement
    cited: list[Cited]
    library: Library


class References:
    def __init__(self, snapshot: Snapshot, library: Library, whole: Whole, documents: Documents) -> None:
        self._documents = documents
        self._snapshot, self.library, self._whole = snapshot, library, whole
        self._works: dict[tuple[str, str, Path], list[Work]] = {}
        self.findings: list[Finding] = []

    def read(self) -> Iterator[Referring]:
        for part in self._whole.parts:
            found, problems = statements(part.manuscript, self.library.titles)
            for problem in (*part.manuscript.problems, *problems):
                self.findings.append(new_finding("manuscript_unclear", problem.text, part.place(problem.offset)))
            self._find_unknown(part)
            for statement in found:
                cited = self._all_cited(part, statement.references)
                if not cited and (cited := self._all_cited(part, statement.others)):
                    statement.certain = False
                if (
                    not any(each.work for each in cited)
                    and len(titled := self.library.by_title(statement.context)) == 1
                ):
                    cited = [Cited(titled[0])]
                self._compare_years(part, statement, cited)
                if cited or statement.kind == "quotation":
                    yield Referring(part, statement, cited, self.library)

    def _all_cited(self, part: Part, references: list[Reference]) -> list[Cited]:
        return [each for reference in references if (each := self._cited(part, reference))]

    def _cited(self, part: Part, reference: Reference) -> Cited | None:
        """None for words that turn out to name no work, such as a footnote that is only a remark."""
        if len(works := self.works(part, reference)) == 1:
            return Cited(works[0], reference.locator, implied=reference.implied)
        if works:
            names = ", ".join(work.name for work in works[:_MOST_NAMED])
            return Cited(None, problem=f"its reference fits {len(works)} works, such as {names}")
        if reference.kind == "key" and self._whole.lacks_library:
            return Cited(None, problem="the library cannot be read")
        if reference.kind in _KEYED and not self._is_mention(reference):
            return Cited(None, problem=f"no work has the key {reference.name}", cause="no work has the key")
        return None

    def works(self, part: Part, reference: Reference) -> list[Work]:
        """No work means that it is unknown, and several that it is not singled out."""
        if reference.authors:
            dated = (Reference("description", f"{each} {reference.name}") for each in reference.authors)
            return next(filter(None, (self.works(part, each) for each in dated)), [])
        folder = part.file.path.parent
        if (key := (reference.kind, reference.name, folder)) not in self._works:
            self._works[key] = self._look_up(reference, folder)
        return self._works[key]

    def _look_up(self, reference: Reference, folder: Path) -> list[Work]:
        state = self._snapshot.state
        if reference.kind in ("cite", "fact"):
            fact = state.facts.get(reference.name.lower()) if reference.kind == "fact" else None
            with suppress(C2SError):
                if fact or reference.kind == "cite":
                    return [self._work_of(state.find(fact.citation_id if fact else reference.name))]
            return []
        if work := self._documents.work(reference, self.library):
            return [work]
        works = self.library.named(reference, folder)
        if not works and reference.kind == "key" and (key := self._bibtex_keys.get(reference.name.lower())):
            works = self.library.named(Reference("key", key), folder)
        if not works and reference.kind == "key" and (entry := self._whole.entries.get(reference.name)):
            links = [each for marked in entry.marks.values() for each in marked if each.kind == "url"]
            for each in (Reference("description", entry.text.replace(MARK, "")), *links):
                works = works or self.library.named(each, folder)
            return works or [Work(reference.name, SourceFields(), None, [], "only its entry in the list is at hand")]
        return works

    @cached_property
    def _bibtex_keys(self) -> dict[str, str]:
        """BibTeX ignores the case of keys. Pandoc does not."""
        latex = any(part.file.path.suffix.lower() == ".tex" for part in self._whole.parts)
        return {each.citekey.lower(): each.citekey for each in self.library.known if each.citekey} if latex else {}

    def _work_of(self, citation: Citation) -> Work:
        name, source = citation.artifact, next(iter(self._snapshot.state.sources_of(citation)), None)
        work = Work(source.key, source.fields, source.key, []) if source else Work(name, SourceFields(), None, [])
        try:
            file = None if is_url(name) else File(name, self._snapshot.files.roots.path_of(name), True)
            work.copies = [Copy(name, file, f"the citation {citation.name}")]
        except C2SError as error:
            work.refused(error)
        return work

    def _is_mention(self, reference: Reference) -> bool:
        """Where there is no library at all, `@name` is a person."""
        whole = self._whole
        none = not (whole.libraries or whole.lacks_library or whole.entries or self._snapshot.state.sources.by_key)
        return none and reference.in_text

    def _find_unknown(self, part: Part) -> None:
        manuscript = part.manuscript
        for paragraph in (*manuscript.paragraphs, *(each for note in manuscript.footnotes.values() for each in note)):
            for at, marked in paragraph.marks.items():
                for reference in marked:
                    excused = self._is_mention(reference) or (self._whole.lacks_library and reference.kind == "key")
                    if reference.kind in _KEYED and not excused and not self.works(part, reference):
                        message = f"No work or citation has the key {reference.name}."
                        place = part.place(paragraph.starts[at])
                        self.findings.append(new_finding("reference_unknown", message, place, reference.name))

    def _compare_years(self, part: Part, statement: Statement, cited: list[Cited]) -> None:
        works = [each.work for each in cited if each.work]
        unknown = [each for each in statement.references if each.kind == "description" and not self.works(part, each)]
        dated = filter(None, (re.fullmatch(r"(\D+) (\d{4})", each.name) for each in unknown))
        for name, year in dict.fromkeys([*statement.years, *((each[1], int(each[2])) for each in dated)]):
            theirs = [work for work in works if _wrote(name, work)]
            # Only the sentence's own references, or the author's one work, can show that a year is wrong.
            if not theirs and len(known := self.works(part, Reference("description", name))) == 1:
                theirs = [work for work in known if _wrote(name, work)]
            if theirs and all(work.fields.year not in (None, year) for work in theirs):
                message = f"The sentence dates {theirs[0].name} to {year}, and its record says {theirs[0].fields.year}."
                self.findings.append(
                    new_finding("year_differs", message, part.place(statement.span[0]), theirs[0].name)
                )


def _wrote(name: str, work: Work) -> bool:
    """Whether a name in a sentence, such as "Lund et al.", begins with the work's first author."""
    family = work.fields.authors[0].partition(",")[0].strip("{}").casefold() if work.fields.authors else ""
    return bool(family) and bool(re.match(rf"{re.escape(family)}\b", name.casefold()))
