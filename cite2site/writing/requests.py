"""What can be asked about the user's own writing."""

from collections.abc import Sequence
from typing import Annotated

from ..operation import BatchMode, Reason, Ref, Request, StrPath, about
from ..sources.requests import NotePaths
from .answers import Item, Passage

_NOTE = about("The file that makes the claim.", "PATH", "--note", "--page", "--artifact")
_Footnote = Annotated[str | None, about("The claim is the sentence at this footnote.", "LABEL")]
_OwnWords = Annotated[str | None, about("The claim's words, in the note.")]


class _Judged(Request, kw_only=True):
    footnote: _Footnote = None
    lines: Annotated[str | None, about("The claim's lines.", "A-B")] = None
    start: Annotated[int | None, about("The claim's first code point, as verify gives it.")] = None
    end: Annotated[int | None, about("The code point after its last.")] = None
    occurrence: Annotated[int | None, about("Which use of the footnote, or copy of the words, from 1.")] = None
    judgement: Annotated[str | None, about("supports, partly or contradicts.", "J", "--judgement", "--judgment")] = None
    confidence: Annotated[float | str | None, about("From 0 to 1; or low, medium or high.", "C")] = None
    judged_by: Annotated[str | None, about("Who judged. Default: the actor.", "NAME")] = None


class Link(_Judged):
    """Stand a passage, a footnote, or else a `[cite:]` sentence on a citation. A new judgement replaces the old."""

    ref: Ref
    note: Annotated[StrPath, _NOTE]
    quote: _OwnWords = None


class LinkRequest(_Judged, kw_only=True):
    """A claim, named by `footnote`, `claim` or `lines`; and its evidence, named by `citation` or by `quote`."""

    page: Annotated[str, _NOTE]
    claim: _OwnWords = None
    citation: str | None = None
    source: Annotated[str | None, about("A source's key, a file or a URL. Default: the footnote's URL.")] = None
    quote: Annotated[str | None, about("The source's words, which are cited if they are not yet.")] = None
    client_item_id: str | None = None


class LinkBatch(Request):
    """Link many claims as one operation, citing each row's quote."""

    request: Annotated[Sequence[LinkRequest] | bytes, about("Many rows, as JSON or CSV; - is standard input.", "FILE")]
    mode: Annotated[BatchMode | None, about("For many rows. Default: all_or_nothing.")] = None


class Unlink(Request):
    """Withdraw a claim by its ID; or those of a note, by their citation or footnote."""

    ref: Annotated[str | None, about("A claim's ID; or with a note, a citation.", "CLAIM", argument=True)] = None
    note: Annotated[StrPath | None, _NOTE] = None
    footnote: _Footnote = None
    reason: Reason = None


class Impact(Request):
    """The claims that stand on a citation, source, fact or file; and for a note, its evidence."""

    target: Annotated[StrPath, about("A citation, a source's key, a fact, a file or a note.", argument=True)]


class Coverage(Request):
    """For each note, how many footnotes have a source, a receipt and a judgement."""

    notes: NotePaths = ()


class Bib(Coverage):
    """The bibliography lines that are wrong."""

    write: Annotated[bool, about("Correct them in the named notes, and touch nothing else.")] = False


class RemoveFact(Request):
    """Withdraw a fact."""

    name: Annotated[str, about("A note cites the fact as [^kb-NAME].", argument=True)]


class SetFact(RemoveFact):
    """Record a dated value with its evidence."""

    value: Annotated[str | float, about("It is published.")]
    as_of: Annotated[str, about("When it was so: 2021, 2021-03 or 2021-03-09.", "DATE")]
    citation: Annotated[str, about("Its evidence.", "REF", "--citation", "--citation-id")]
    unit: str | None = None


class Facts(Request):
    """Every fact, with the state of its evidence."""


class Verify(Request):
    """Hold each quotation of some manuscripts against its source, and propose evidence for their other sentences."""

    notes: Annotated[
        StrPath | Sequence[StrPath], about("Markdown, LaTeX or Word files, or folders of them.", argument=True)
    ] = ()
    bibliography: Annotated[
        StrPath | Sequence[StrPath], about("A library, besides those that the manuscript names.", "FILE")
    ] = ()
    sources: Annotated[
        StrPath | Sequence[StrPath], about("A folder of copies, which are matched to works by DOI or title.", "FOLDER")
    ] = ()
    documents: Annotated[
        str | Sequence[str], about("The file of a document that a model's response cites.", "NAME=FILE", "--document")
    ] = ()
    text: Annotated[str | bytes | None, about("Markdown to verify, such as an answer, in place of a file.")] = None
    fetch: Annotated[bool, about("Get the web pages that are referred to, in place of their stored copies.")] = False
    strict: Annotated[bool, about("Fail on warnings and unchecked quotations too.")] = False
    record: Annotated[bool, about("Add the sources, cite each passing quotation, and link its sentence.")] = False
    html: Annotated[StrPath | None, about("Write one page that shows each passage in its source.", "FILE")] = None
    outside: Annotated[bool, about("Whether the named files may lie outside the project and its roots.")] = True


class LinkProposal(Request):
    """Cite a passage that `verify` proposed, and link its claim. Refused if either file has changed since."""

    item: Item
    passage: Passage
    judgement: str | None = None
