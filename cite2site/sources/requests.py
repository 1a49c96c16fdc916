"""What can be asked about the records of outside works."""

from collections.abc import Sequence
from typing import Annotated, Literal

from ..operation import BatchMode, Reason, Request, StrPath, about

NotePaths = Annotated[StrPath | Sequence[StrPath], about("Notes, or folders of them.", argument=True)]
_Key = Annotated[str, about("The source's key or citation key.", argument=True)]


class AddSource(Request, kw_only=True):
    """Record an outside work. It needs a type, a title and a retrieval status."""

    type: Annotated[str | None, about("book, chapter, article, report, webpage or recording.", "T")] = None
    title: str | None = None
    authors: Annotated[Sequence[str] | None, about('Each as "Family, Given".', "NAME", "--author")] = None
    year: Annotated[int | str | None, about("Of publication.", "N")] = None
    date: Annotated[str | None, about("Of publication, where more than the year is known.", "DATE")] = None
    container: Annotated[str | None, about("The journal, book or site that holds it.")] = None
    pages: str | None = None
    publisher: str | None = None
    url: str | None = None
    doi: str | None = None
    retrieved_on: Annotated[str | None, about("When you read it, such as 2021-03-09.", "DATE")] = None
    retrieval_status: Annotated[str | None, about("full, partial, metadata, unreachable or none.", "S")] = None
    summary: Annotated[str | None, about("It is published.")] = None
    tags: Annotated[Sequence[str] | None, about("Tags for it.", "TEXT", "--tag")] = None
    peer_reviewed: Annotated[bool | None, about("Whether it was.", None, "--peer-reviewed/--not-peer-reviewed")] = None
    credibility: Annotated[str | None, about("Your rating, such as high.")] = None
    artifacts: Annotated[Sequence[str] | None, about("Files that are copies of it.", "PATH", "--artifact")] = None
    replaces: Annotated[str | None, about("The edition that it supersedes.", "KEY")] = None
    citekey: Annotated[str | None, about("What your manuscripts call it, such as lund2001.", "NAME")] = None


class AmendSource(AddSource):
    """Correct fields under the same key. An empty value clears its field."""

    key: _Key


class WithdrawSource(Request):
    """Retire a record. Claims that stand on it fail."""

    key: _Key
    reason: Reason = None


class RestoreSource(Request):
    """Undo a withdrawal."""

    key: _Key


class ImportSources(Request):
    """Add or update the records of a library: all of them, or none."""

    data: Annotated[bytes, about("BibTeX, CSL JSON or YAML, or RIS; - is standard input.", "FILE", argument=True)]
    folder: Annotated[StrPath | None, about("Where its paths begin, if not beside it.", "FOLDER")] = None
    mode: Annotated[BatchMode, about("With partial, take the entries that can be read.")] = "all_or_nothing"


class AddSourcesFrom(Request):
    """Add the records that a folder keeps as `KEY.txt` files, under their own keys."""

    folder: Annotated[StrPath, about("Read its KEY.txt files in place of flags.", "FOLDER", "--from")]


class Sources(Request):
    """Every record, oldest first."""


class ExportSources(Request):
    """The records that are not withdrawn, for other programs."""

    format: Annotated[Literal["csl-json", "bibtex"], about("Print this, whatever --json says.")]
    citekeys: Annotated[bool, about("Name each entry by its citation key, where it has one.")] = False


class Register(Request):
    """Make a source for each work that the footnotes of some notes name."""

    notes: NotePaths = ()
    fetch: Annotated[bool, about("Fill in titles, authors and dates from the pages.")] = False
    links: Annotated[bool, about("Take the links in the notes' text too.")] = False


class PruneSources(Request):
    """Withdraw the registered records that nothing uses any longer."""

    dry_run: Annotated[bool, about("Only list them.")] = False
