"""What can be asked about citations."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from ..ledger.events import HandleAction
from ..ledger.receipt import Compare
from ..operation import BatchMode, DryRun, Reason, Ref, Request, StrPath, about
from ..publish.requests import AskedPrivacy
from ..replay.outcome import Status

ADDRESSES = (
    "lines",
    "symbol",
    "page",
    "slide",
    "chapter",
    "paragraph",
    "footnote",
    "sheet",
    "cell",
    "conversation",
    "message",
    "time",
)
_MOST = 1 << 40

Artifact = Annotated[StrPath, about("The file, ROOT:PATH under a named root, or a URL.", "PATH")]
Under = Annotated[StrPath | None, about("Only of this file or folder.", "PATH")]
AnyRef = Annotated[str | None, about("A citation's ID, handle or alias.")]
_SavedPage = Annotated[bytes | None, about("The URL's page as saved from a browser; nothing is fetched.", "FILE")]
_Compare = Annotated[Compare | None, about("With syntax, the layout and comments of code do not count.")]
_Fetch = Annotated[bool, about("Get a URL afresh, in place of its snapshot.")]


class Selection(Request, kw_only=True):
    """A passage: a quote, an address, or `start` with `end`. A quote may go with either of the others."""

    quote: Annotated[str | None, about("The source's exact words. Wrapping and curly quotes may differ.")] = None
    occurrence: Annotated[int | None, about("Which of several equal quotes or symbols, from 1.")] = None
    lines: Annotated[str | None, about("Lines, from 1, such as 12-15; with a quote, where to look.", "A-B")] = None
    symbol: Annotated[str | None, about("A definition in code, such as Class.method.", "NAME")] = None
    page: Annotated[int | str | None, about("A PDF's page, range of pages, or printed label.", "N")] = None
    slide: Annotated[int | str | None, about("A slide, with its notes.", "N")] = None
    chapter: Annotated[int | str | None, about("An EPUB's chapter, in reading order.", "N")] = None
    paragraph: Annotated[int | str | None, about("A paragraph of a document or page.", "N")] = None
    footnote: Annotated[int | str | None, about("A document's footnote.", "N")] = None
    sheet: Annotated[str | None, about("A workbook's sheet.", "NAME")] = None
    cell: Annotated[str | None, about("Sheet!B2 or B2:C4; in a notebook, 3 or 3:output.", "REF")] = None
    conversation: Annotated[str | None, about("A conversation's ID or title.", "ID")] = None
    message: Annotated[int | str | None, about("A message's ID, or its number.", "ID")] = None
    time: Annotated[str | None, about("Subtitles at 1:05, or 1:05-1:12.", "TIME")] = None
    whole: Annotated[bool, about("All of the file, such as an image.")] = False
    key_column: Annotated[str | None, about("The column(s) that identify a cell's row.", "NAME")] = None
    start: Annotated[int | None, about("The first code point, from 0, as read and find give it.")] = None
    end: Annotated[int | None, about("The code point after the last.")] = None
    encoding: Annotated[str | None, about("Read the file in this encoding, such as cp932.", "NAME")] = None
    adapter: Annotated[str | None, about("Read it as this format, whatever its name.", "NAME")] = None
    expected_content_hash: Annotated[str | None, about("Refuse words that have another hash.", "HASH")] = None

    @property
    def addresses(self) -> dict[str, str]:
        """The parts that the adapter resolves, by kind."""
        given = {kind: str(value) for kind in ADDRESSES if (value := getattr(self, kind)) is not None}
        for outer, joint, inner in (("sheet", "!", "cell"), ("conversation", "/", "message")):
            if outer in given and inner in given:
                given[inner] = given.pop(outer) + joint + given[inner]
        if "symbol" in given and self.occurrence is not None and self.quote is None:
            given["symbol"] += f"#{self.occurrence}"
        return given | {"whole": ""} if self.whole else given

    @property
    def is_given(self) -> bool:
        return bool(self.addresses) or any(part is not None for part in (self.quote, self.start, self.end))


class Described(Selection, kw_only=True):
    """A passage, and what its citation is to be called."""

    handle: Annotated[str | None, about("A name for it: up to 64 of a-z, 0-9, '-', '_' and '.'.", "NAME")] = None
    handle_from_first_line: Annotated[bool, about("Name it after its first line, which publishes those words.")] = False
    tags: Annotated[Sequence[str], about("Tags for it.", "TEXT", "--tag")] = ()
    label: Annotated[str | None, about("A short description.")] = None
    note: Annotated[str | None, about("A remark.")] = None
    compare: _Compare = None


class CiteRequest(Described, kw_only=True):
    """One row of a batch."""

    artifact: str
    client_item_id: Annotated[str | None, about("Comes back in the answer. Default: the row's number.")] = None


class BatchRequest(Struct, forbid_unknown_fields=True):
    items: list[CiteRequest]
    mode: BatchMode = "all_or_nothing"


class PreflightSelection(Described):
    """What `cite_selection` would do. Writes nothing."""

    artifact: Artifact
    snapshot: _SavedPage = None


class CiteSelection(PreflightSelection):
    """Cite a passage. One that is cited already returns its citation, so a retry is safe."""

    dry_run: DryRun = False


class CiteBatch(Request):
    """Cite many passages as one operation."""

    request: Annotated[
        BatchRequest | Sequence[CiteRequest] | bytes, about("JSON, JSON Lines or CSV; - is standard input.", "FILE")
    ]
    mode: Annotated[BatchMode | None, about("Default: the request's, or all_or_nothing.")] = None
    dry_run: DryRun = False


class Highlights(Request):
    """Cite the highlights of a PDF, Zotero's database or a Hypothesis export, or a Word file's commented ranges."""

    file: Annotated[StrPath, about("The file. Its kind is told by its content.", "FILE", argument=True)]
    comments: Annotated[bool, about("Record comments as notes, which are pushed.")] = False
    tags: Annotated[bool, about("Record the highlights' tags, which are pushed.")] = False
    artifacts: Annotated[
        Sequence[StrPath], about("The file to read for a document that FILE names.", "[URI=]PATH", "--artifact")
    ] = ()
    storage: Annotated[StrPath | None, about("Zotero's storage folder. Default: beside FILE.", "DIR")] = None
    linked: Annotated[StrPath | None, about("Zotero's base directory for linked attachments.", "DIR")] = None
    fetch: Annotated[bool, about("Get pages afresh, in place of their snapshots.")] = False
    mode: Annotated[BatchMode, about("With all_or_nothing, one rejected highlight stops all.")] = "partial"
    dry_run: DryRun = False


class SetHandle(Request):
    """Bind, rename, alias or retire a name."""

    ref: Ref
    handle: Annotated[str, about("The name: up to 64 of a-z, 0-9, '-', '_' and '.'.", "NAME")]
    action: Annotated[HandleAction, about("A replaced handle stays as an alias.")] = "bind"
    previous_handle: Annotated[str | None, about("Refuse unless it has had this name.", "NAME")] = None
    reuse: Annotated[bool, about("Allow a name that another citation retired.")] = False


class Relocate(Selection):
    """Record a new place for the same words: the given one, or the one that replay found."""

    ref: Ref
    artifact: Annotated[StrPath | None, about("The file, if it is not the cited one.", "PATH")] = None


class AcceptCurrent(Relocate):
    """Accept new words, named by a selection, a candidate's token or an expected content hash.

    With none of them it raises `confirmation_required`, whose details hold the candidates.
    """

    token: Annotated[str | None, about("A candidate's token, from show or review.")] = None
    reason: Reason = None
    compare: _Compare = None


class AcceptBatch(Request):
    """Accept many candidates as one operation: all of them, or none."""

    tokens: Annotated[Sequence[str], about("A candidate's token, from review.", "TOKEN", "--token")] = ()
    reason: Reason = None


class RelocateMoved(Request):
    """Confirm every `moved` citation, and every definition that has gone intact to another file."""

    token: Annotated[str | None, about("Confirm only the moves that a dry run listed with this token.")] = None
    dry_run: DryRun = False


class Renew(Request):
    """Give the resolved citations of format 1 new receipts, for today's rules. No judgement goes out of date."""

    dry_run: DryRun = False


class Retract(Request):
    """Withdraw a citation. Its receipts and names stay."""

    ref: Ref
    reason: Reason = None


class Restore(Retract):
    """Undo a retraction."""


class Note(Request):
    """Add a note, or replace the label."""

    ref: Ref
    note: Annotated[str | None, about("A remark, added to the earlier ones.")] = None
    label: Annotated[str | None, about("A new label; an empty one removes it.")] = None


class Tag(Request):
    """Add and remove tags."""

    ref: Ref
    add: Annotated[Sequence[str], about("A tag to add.", "TEXT", "--tag", "--add")] = ()
    remove: Annotated[Sequence[str], about("A tag to remove.")] = ()


class Forget(Request):
    """Erase the stored text of a citation, a file or a folder. Statuses stay as they are."""

    ref: AnyRef = None
    artifact: Under = None


class Recheck(Request):
    """Fetch cited pages again, and record what each has now."""

    refs: Annotated[Sequence[str], about("IDs or handles. Default: all of web pages.", "CITATIONS", argument=True)] = ()
    artifact: Annotated[str | None, about("Only the citations of this page.", "URL")] = None
    older_than: Annotated[float, about("Skip pages seen within so many days.", "DAYS", within=(0, 100_000))] = 0
    snapshot: _SavedPage = None


class AllCitations(Request, kw_only=True):
    """Every citation against the files as they are now."""

    privacy: AskedPrivacy = None


class Citations(AllCitations, kw_only=True):
    """The citations that match every filter."""

    artifact: Under = None
    handle: Annotated[str | None, about("Only with this handle or alias.", "NAME")] = None
    tag: Annotated[str | None, about("Only with this tag.")] = None
    status: Annotated[Status | None, about("Only with this status.", "STATUS")] = None
    batch: Annotated[str | None, about("Only from this batch.", "ID")] = None


class Names(Request):
    """Every handle and alias in use, and the ID of each citation that has none. Reads no artifact."""


class Show(Request):
    """One citation in full, with its words whatever the policy."""

    ref: Ref


class Log(Request):
    """The events, oldest first."""

    ref: AnyRef = None
    at: Annotated[str | None, about("Stop at this event, and show the state then.", "EVENT", "--at", "--as-of")] = None
    limit: Annotated[int | None, about("Only the newest events.", within=(0, _MOST))] = None


class LookupActions(Selection):
    """What is cited at a range, which may be empty, and what can be done there."""

    artifact: Artifact


class Read(Selection):
    """The canonical text with its addresses."""

    artifact: Artifact
    skip: Annotated[int, about("Leave out so many characters: the last answer's next_skip.", within=(0, _MOST))] = 0
    limit: Annotated[int | None, about("Stop at about so many characters.", within=(1, _MOST))] = None
    fetch: _Fetch = False
    brief: Annotated[bool, about("Join neighbouring lines, paragraphs or cells under one address.")] = False


class Find(Selection):
    """Where an artifact has some words, in any case. A selection narrows the search."""

    artifact: Artifact
    text: str
    limit: Annotated[int, about("The most matches to show.", within=(0, _MOST))] = 50
    fetch: _Fetch = False
