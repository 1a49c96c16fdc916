"""`adopt`: cite what each reference meant, link its sentence, and say how it stands today."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..errors import C2SError
from ..ledger.events import ClaimLinked
from ..ledger.receipt import Place, is_url
from ..ledger.subjects.citations import clean_tags
from ..operation import StrPath, listed
from ..replay.problems import root_of
from ..workspace.revisions import Revisions
from ..workspace.snapshot import Workspace
from ..workspace.transaction import Transaction, begin
from ..workspace.tree import artifact_name, walk
from .answers import AdoptAnswer, Adopted, NotAdopted
from .citing import Cited, PastCiting
from .layout import SUFFIXES
from .linking import Linking
from .references import Reference
from .requests import Adopt
from .targets import Found, Targets


def adopt(workspace: Workspace, request: Adopt) -> AdoptAnswer:
    tags = sorted(clean_tags(request.tags))
    git = Revisions(workspace.folder.project)
    with begin(workspace, dry_run=request.dry_run) as transaction, git.kept_running():
        if not git.present:
            message = "This folder is not under Git, so nothing shows what a reference meant when it was written."
            raise C2SError("git_ref_unknown", message, "Use `c2s cite-selection` and `c2s link`.")
        recorded = {*transaction.state.citations, *transaction.state.claims}
        adoption = _Adoption(transaction, Targets(git, workspace.folder.project, workspace.progress))
        adoption.read(request.notes)
        adoption.cite(tags)
        adopted = adoption.link(request.write)
        batch_id = transaction.commit_batch()
    for each in adopted if request.dry_run else ():
        each.citation_id, each.claim_id = (
            key if key in recorded else None for key in (each.citation_id, each.claim_id)
        )
    skipped = [
        NotAdopted(page.path, page.row(reference.span[0]), reference.kind, _shown(reference), reason)
        for (page, reference), reason in adoption.targets.skipped
    ]
    return AdoptAnswer(
        adopted=adopted,
        skipped=sorted(skipped, key=lambda each: (each.note, each.line)),
        other_blocks=adoption.targets.other_blocks,
        written=list(dict.fromkeys(each.note for each in adopted if each.corrected)),
        batch_id=batch_id,
        dry_run=request.dry_run,
        warnings=adoption.warnings,
    )


class _Adoption:
    def __init__(self, transaction: Transaction, targets: Targets) -> None:
        self._transaction, self.targets = transaction, targets
        self._documents: list[Linking] = []
        self._cited: dict[Found, Cited] = {}
        self._linked: dict[Found, ClaimLinked] = {}
        self.warnings: list[str] = []
        self._adoptions = [
            each for each in transaction.ledger.events if isinstance(each, ClaimLinked) and each.reference
        ]

    def read(self, notes: StrPath | Sequence[StrPath]) -> None:
        links = self._transaction.state.claims.by_note()
        made_for = {link.claim_id: link.reference or "" for link in self._adoptions}
        for path, named in self._names(notes).items():
            try:
                self._documents.append(Linking(self._transaction, path, links[path], made_for))
            except C2SError as error:
                if named:
                    raise
                self.warnings.append(error.message)

    def _names(self, notes: StrPath | Sequence[StrPath]) -> dict[str, bool]:
        """Each document, and whether it was named itself or found in a folder."""
        roots, found = self._transaction.files.roots, dict[str, bool]()
        for typed in listed(notes):
            name = roots.name_of(typed)
            if is_url(name) or root_of(name):
                raise C2SError(
                    "path_invalid", f"{name} is not in this project.", "Name documents that Git tracks here."
                )
            if name == "." or roots.path_of(name).is_dir():
                paths = (path for path in walk(self._transaction.folder.project) if path.lower().endswith(SUFFIXES))
                inside = sorted(filter(roots.covers(typed), (artifact_name(None, path) for path in paths)))
                found.update((path, False) for path in inside if path not in found)
                self.warnings += [f"{name} has no Markdown or reStructuredText files."] * (not inside)
            elif name.lower().endswith((*SUFFIXES, ".txt")):
                found[name] = True
            else:
                hint = f"Name folders, or files that end in {', '.join(SUFFIXES)} or .txt."
                raise C2SError("path_invalid", f"{name} is not a folder, Markdown or reStructuredText.", hint)
        return found

    def cite(self, tags: Sequence[str]) -> None:
        citing = PastCiting(self._transaction, tags)
        unlinked = self._unlinked()
        fresh = [(each.page, list(self._fresh(each, unlinked))) for each in self._documents]
        for source in self.targets.sources(fresh):
            for found, cited in citing.cite(source):
                if isinstance(cited, C2SError):
                    when = f"at {source.commit[:12]}" if source.commit else "today"
                    self.targets.skipped.append((found, f"{source.path} {when}: {cited.message.rstrip('.')}"))
                elif cited.citation.retracted:
                    self.targets.skipped.append((found, f"its citation {cited.citation.name} was retracted"))
                else:
                    self._cited[found] = cited

    def _unlinked(self) -> set[tuple[str, str, str]]:
        standing = self._transaction.state.claims
        gone = (link for link in self._adoptions if link.claim_id not in standing)
        return {(link.receipt.place.artifact, link.reference or "", link.receipt.content_hash) for link in gone}

    def _fresh(self, document: Linking, unlinked: set[tuple[str, str, str]]) -> Iterator[Reference]:
        """The references that no earlier run has dealt with."""
        for reference in document.references:
            found, link = (document.page, reference), document.adopted_before(reference)
            if link and (citation := self._transaction.state.citations.get(link.citation_id)):
                self._linked[found], self._cited[found] = link, Cited(citation, link.evidence, citation.receipt.place)
            elif document.withdrawn(reference, unlinked):
                self.targets.skipped.append((found, "its claim was unlinked"))
            else:
                yield reference

    def link(self, write: bool) -> list[Adopted]:
        artifacts = {cited.citation.artifact for cited in self._cited.values()}
        outcomes = self._transaction.outcomes(artifacts, explaining=False)
        rows: dict[Found, Adopted] = {}
        for document in self._documents:
            page = document.page
            for reference in document.references:
                if cited := self._cited.get(found := (page, reference)):
                    known, outcome = self._linked.get(found), outcomes[cited.citation.id]
                    key, existing = (known.claim_id, True) if known else document.link(reference, cited)
                    where = page.path, page.row(reference.span[0]), reference.kind, _shown(reference)
                    state = cited.commit, cited.place, outcome.status, outcome.current
                    rows[found] = Adopted(*where, cited.citation.id, key, existing, *state)
        self._find_corrections(rows)
        for document in self._documents:
            if write:
                self._correct(document, rows)
            document.record()
        return list(rows.values())

    def _find_corrections(self, rows: dict[Found, Adopted]) -> None:
        stale: dict[tuple[str, str], list[tuple[Reference, Adopted, Place]]] = defaultdict(list)
        for found, row in rows.items():
            if row.status == "resolved" and row.current and self._follows(found, row.current.artifact):
                stale[row.current.artifact, self._cited[found].citation.receipt.adapter].append(
                    (found[1], row, row.current)
                )
        for (artifact, adapter), group in stale.items():
            document = self._transaction.files.read(artifact, adapter, {}).document
            lines = document.text.split("\n")
            for reference, row, place in group:
                first, last = document.line(place.start) or 0, document.line(place.end - 1) or 0
                start, end = reference.lines
                # A range may take in blank lines at its ends.
                fits = (
                    start <= first
                    and last <= end
                    and not "".join(lines[start - 1 : first - 1] + lines[last:end]).strip()
                )
                if first and not fits and (right := reference.renumbered(first, last)) != reference.text:
                    row.correction = right

    def _follows(self, found: Found, artifact: str) -> bool:
        """Whether a reference's numbers are meant to be those of this file today."""
        reference, path = found[1], artifact.removeprefix("./")
        if reference.kind == "permalink":
            link = self.targets.permalink(reference)
            return not isinstance(link, str) and not link.commit and path in self.targets.spellings(*found)
        return reference.kind == "lines" and (
            path in self.targets.spellings(*found) or path.endswith(f"/{reference.target}")
        )

    def _correct(self, document: Linking, rows: dict[Found, Adopted]) -> None:
        page, corrections = document.page, {}
        for reference in document.references:
            if (row := rows.get((page, reference))) and row.correction:
                if document.may_correct(reference):
                    corrections[reference] = row.correction
                else:
                    told = "the sentence has a pointer or footnote, so its line numbers are left for you to correct."
                    self.warnings.append(f"{page.path}:{row.line}: {told}")
        if not corrections or self._transaction.dry_run:
            return
        try:
            document.correct(corrections)
        except (OSError, C2SError) as error:
            self.warnings.append(f"{page.path} was not corrected: {getattr(error, 'strerror', None) or error}")
        else:
            for reference in corrections:
                rows[page, reference].corrected = True


def _shown(reference: Reference) -> str | None:
    return None if reference.kind == "block" else reference.text
