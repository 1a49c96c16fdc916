"""The operations on sources, claims, facts and notes."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack

from .. import answers, operations
from ..errors import C2SError
from ..requests import BatchMode, LinkRequest, SourceArgs
from .base import Base, StrPath, as_text, refusing

_LARGEST_RECORD = 1 << 20


def _texts(paths: StrPath | Sequence[StrPath]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


class Writing(Base):
    def add_source(self, **fields: Unpack[SourceArgs]) -> answers.SourceAnswer:
        """Record an outside work. It needs a type, a title and a retrieval status."""
        with self._writing() as session:
            return operations.sources.add(session, fields)

    def amend_source(self, key: str, **fields: Unpack[SourceArgs]) -> answers.SourceAnswer:
        """Correct fields under the same key."""
        with self._writing() as session:
            return operations.sources.amend(session, key, fields)

    def withdraw_source(self, key: str, *, reason: str | None = None) -> answers.SourceAnswer:
        """Retire a record. Claims that stand on it fail."""
        with self._writing() as session:
            return operations.sources.stand(session, key, True, reason)

    def restore_source(self, key: str) -> answers.SourceAnswer:
        """Undo a withdrawal."""
        with self._writing() as session:
            return operations.sources.stand(session, key, False, None)

    def import_sources(self, data: bytes) -> answers.SourceImportAnswer:
        """Add the records of a CSL JSON or BibTeX file: all of them, or none."""
        from ..sources.exchange.reading import read_entries

        if not (entries := read_entries(data)):
            raise C2SError("import_invalid", "The file holds no entry.", "Export the library again.")
        with self._writing() as session:
            return operations.sources.take_in(session, entries, "imported")

    def add_sources_from(self, folder: StrPath) -> answers.SourceImportAnswer:
        """Add the records that a folder keeps as `KEY.txt` files, under their own keys."""
        from ..sources.exchange.keyfile import read_record

        with self._writing() as session:
            paths = sorted(((self._cwd or self.project) / Path(folder)).iterdir())
            files = [path for path in paths if path.suffix.lower() == ".txt" and path.name[0] != "."]
            if odd := [path.name for path in files if not path.is_file() or path.stat().st_size > _LARGEST_RECORD]:
                raise C2SError(
                    "import_invalid", f"{odd[0]} is not a file of up to 1 MiB.", "Move it out of the folder."
                )
            if not files:
                raise C2SError("import_invalid", f"{folder} holds no KEY.txt file.", "Check the path.")
            return operations.sources.take_in(
                session, [read_record(path.name, path.read_bytes()) for path in files], "added"
            )

    def sources(self) -> answers.SourcesAnswer:
        """Every record, oldest first."""
        with self._reading() as session:
            return operations.sources.listed(session)

    def export_sources(self, format: Literal["csl-json", "bibtex"]) -> str:
        """The records that are not withdrawn, for other programs."""
        from ..sources.exchange import bibtex, csl

        if format not in ("csl-json", "bibtex"):
            raise C2SError("usage", f"{format!r} is not a format.", "Use csl-json or bibtex.")
        with self._reading() as session:
            records = [(key, each.fields) for key, each in session.state.sources.by_key.items() if not each.withdrawn]
            return csl.write(records) if format == "csl-json" else bibtex.write(records)

    def register(self, notes: StrPath | Sequence[StrPath] = (), *, fetch: bool = False) -> answers.RegisterAnswer:
        """Make a source for each URL in the footnotes of these notes, or of all."""
        from ..sources.register import register

        with refusing():
            return register(self._session, _texts(notes), fetch)

    def link(
        self,
        ref: str,
        note: StrPath,
        *,
        footnote: str | None = None,
        quote: str | None = None,
        lines: str | None = None,
        occurrence: int | None = None,
        judgement: str | None = None,
        confidence: float | str | None = None,
        judged_by: str | None = None,
    ) -> answers.LinkAnswer:
        """Stand a passage, a footnote, or else a `[cite:]` sentence on a citation. A new judgement replaces the old."""
        request = LinkRequest(
            page=os.fspath(note),
            citation=ref,
            footnote=None if footnote is None else str(footnote),
            claim=quote,
            lines=lines,
            occurrence=occurrence,
            judgement=judgement,
            confidence=confidence,
            judged_by=judged_by,
        )
        with self._writing() as session:
            linking = operations.links.Linking(session, [operations.links.LinkRow(1, "1", request)])
            (done,) = linking.record()
            if isinstance(done, answers.Rejected):
                raise C2SError(done.code, done.message, done.hint, **done.details)
            return answers.LinkAnswer(
                claim_id=done.claim_id,
                citation_id=done.citation_id,
                existing=done.existing,
                place=done.place,
                text=done.text,
                warnings=linking.warnings,
            )

    def link_batch(
        self, request: Sequence[LinkRequest] | bytes, *, mode: BatchMode | None = None
    ) -> answers.LinkBatchAnswer:
        """Link many claims as one operation, citing each row's quote. Bytes are JSON, JSON Lines or CSV."""
        from ..citations.batch import read_links

        rows, mode = read_links(request, mode)
        with self._reading() as session:
            linking = operations.links.Linking(session, rows)
            with session.writing():
                return operations.links.link_many(session, linking, mode)

    def unlink(
        self,
        ref: str | None = None,
        *,
        note: StrPath | None = None,
        footnote: str | None = None,
        reason: str | None = None,
    ) -> answers.UnlinkAnswer:
        """Withdraw a claim by its ID; or those of a note, by their citation or footnote."""
        with self._writing() as session:
            return operations.links.unlink(session, ref, as_text(note), footnote, reason)

    def impact(self, target: StrPath) -> answers.ImpactAnswer:
        """The claims that stand on a citation, source, fact or file; and for a note, its evidence."""
        with self._reading() as session:
            return operations.writing.impact(session, os.fspath(target))

    def coverage(self, notes: StrPath | Sequence[StrPath] = ()) -> answers.CoverageAnswer:
        """For each note, how many footnotes have a source, a receipt and a judgement."""
        with self._reading() as session:
            return operations.writing.coverage(session, _texts(notes))

    def bib(self, notes: StrPath | Sequence[StrPath] = (), *, write: bool = False) -> answers.BibAnswer:
        """The bibliography lines that are wrong. `write` corrects them in these notes, and touches nothing else."""
        with self._reading() as session:
            return operations.writing.bib(session, _texts(notes), write)

    def set_fact(
        self, name: str, *, value: str | float, as_of: str, citation: str, unit: str | None = None
    ) -> answers.FactsAnswer:
        """Record a dated value with its evidence. A note cites it as `[^kb-NAME]`."""
        with self._writing() as session:
            return operations.facts.set_fact(session, name, str(value), unit, as_of, citation)

    def remove_fact(self, name: str) -> answers.FactsAnswer:
        """Withdraw a fact."""
        with self._writing() as session:
            return operations.facts.remove_fact(session, name)

    def facts(self) -> answers.FactsAnswer:
        """Every fact, with the state of its evidence."""
        with self._reading() as session:
            return operations.facts.facts(session)
