"""`source`, `sources` and `register`."""

from dataclasses import dataclass
from typing import Annotated, Literal, cast

from typer import Argument, Option

from ..answers import RegisterAnswer, SourceAnswer, SourceImportAnswer, SourcesAnswer
from ..errors import C2SError
from ..requests import SourceArgs
from .options import Writer, input_bytes
from .output import Piece, call, emit, print_file, say
from .render import count, table

_Key = Annotated[str, Argument(help="The source's key.")]
_Text = str | None


@dataclass
class Describing:
    type: Annotated[_Text, Option(metavar="T", help="book, chapter, article, report, webpage or recording.")] = None
    title: Annotated[_Text, Option(metavar="TEXT")] = None
    authors: Annotated[
        list[str] | None, Option("--author", metavar="NAME", help='"Family, Given"; may be repeated.')
    ] = None
    year: Annotated[_Text, Option(metavar="N")] = None
    date: Annotated[_Text, Option(metavar="DATE", help="Of publication, where more than the year is known.")] = None
    container: Annotated[_Text, Option(metavar="TEXT", help="The journal, book or site that holds it.")] = None
    pages: Annotated[_Text, Option(metavar="TEXT")] = None
    publisher: Annotated[_Text, Option(metavar="TEXT")] = None
    url: Annotated[_Text, Option("--url", metavar="URL")] = None
    doi: Annotated[_Text, Option("--doi", metavar="DOI")] = None
    retrieved_on: Annotated[_Text, Option(metavar="DATE", help="When you read it, such as 2021-03-09.")] = None
    retrieval_status: Annotated[_Text, Option(metavar="S", help="full, partial, metadata, unreachable or none.")] = None
    summary: Annotated[_Text, Option(metavar="TEXT", help="It is published.")] = None
    tags: Annotated[list[str] | None, Option("--tag", metavar="TEXT", help="May be repeated.")] = None
    peer_reviewed: Annotated[bool | None, Option("--peer-reviewed/--not-peer-reviewed")] = None
    credibility: Annotated[_Text, Option(metavar="TEXT", help="Your rating, such as high.")] = None
    artifacts: Annotated[
        list[str] | None, Option("--artifact", metavar="PATH", help="A copy of it; may be repeated.")
    ] = None
    replaces: Annotated[_Text, Option(metavar="KEY", help="The edition that it supersedes.")] = None

    @property
    def args(self) -> SourceArgs:
        return cast(SourceArgs, vars(self))


def _recorded(answer: SourceAnswer) -> None:
    say((answer.key, "bold"), "" if answer.recorded else " is unchanged", " (withdrawn)" * answer.source.withdrawn)
    say(answer.bibliography_line)


def _counted(answer: SourceImportAnswer) -> None:
    say(f"{count(answer.new + answer.known, 'source')}: {answer.new} new, {answer.known} known.")


def _add(
    about: Describing,
    writer: Writer,
    folder: Annotated[
        _Text, Option("--from", metavar="FOLDER", help="Read its KEY.txt files in place of flags.")
    ] = None,
) -> None:
    """Record an outside work, and print its key and its line.

    \b
    Example:
      c2s source add --type report --title "Tide tables" --author "Harbour Office" --retrieval-status full
    """
    if folder is None:
        emit(call.open(writer).add_source(**about.args), _recorded)
    elif any(about.args.values()):
        raise C2SError("usage", "--from takes no fields.", "Put them in the files.")
    else:
        emit(call.open(writer).add_sources_from(folder), _counted)


def _amend(key: _Key, about: Describing, writer: Writer) -> None:
    """Correct fields under the same key. An empty value clears one.

    \b
    Example:
      c2s source amend 7K2MQ9XWBD --year 2021
    """
    emit(call.open(writer).amend_source(key, **about.args), _recorded)


def _withdraw(key: _Key, writer: Writer, reason: Annotated[_Text, Option(metavar="TEXT", help="Why.")] = None) -> None:
    """Retire a record. Claims that stand on it fail.

    \b
    Example:
      c2s source withdraw 7K2MQ9XWBD --reason "The journal retracted it."
    """
    emit(call.open(writer).withdraw_source(key, reason=reason), _recorded)


def _restore(key: _Key, writer: Writer) -> None:
    """Undo a withdrawal.

    \b
    Example:
      c2s source restore 7K2MQ9XWBD
    """
    emit(call.open(writer).restore_source(key), _recorded)


def _import(file: Annotated[str, Argument(help="CSL JSON or BibTeX; - is standard input.")], writer: Writer) -> None:
    """Add the records that a reference manager exported.

    \b
    Example:
      c2s source import library.bib
    """
    data = input_bytes(file, "import_invalid", "import_invalid")
    emit(call.open(writer).import_sources(data), _counted)


source = (
    "Record, correct and import outside works.\n\n\b\nExample:\n  c2s source import library.bib",
    {"add": _add, "amend": _amend, "withdraw": _withdraw, "restore": _restore, "import": _import},
)


def sources(
    format: Annotated[Literal["csl-json", "bibtex"] | None, Option(help="Print this, whatever --json says.")] = None,
) -> None:
    """List the source records, or export them.

    \b
    Example:
      c2s sources --format bibtex
    """
    if format:
        print_file(call.open().export_sources(format))
    else:
        emit(call.open().sources(), _listed)


def _listed(answer: SourcesAnswer) -> None:
    rows: list[list[Piece]] = []
    for each in answer.sources:
        remark = "withdrawn" if each.withdrawn else f"replaced by {each.replaced_by}" if each.replaced_by else ""
        facts = [each.type, each.retrieval_status, str(each.year or ""), each.title]
        rows.append([each.key, *(fact or "" for fact in facts), (remark, "yellow")])
    table(["KEY", "TYPE", "READ", "YEAR", "TITLE", "NOTES"], rows)
    say(count(len(rows), "source"), error=True)


def register(
    writer: Writer,
    notes: Annotated[list[str] | None, Argument(help="Notes, or folders of them.")] = None,
    everything: Annotated[bool, Option("--all", help="Every note.")] = False,
    fetch: Annotated[bool, Option("--fetch", help="Fill in titles, authors and dates from the pages.")] = False,
) -> None:
    """Make a source for each URL in plain footnotes.

    \b
    Example:
      c2s register --all --fetch
    """
    if bool(notes) == everything:
        raise C2SError("usage", "Name notes, or give --all.", "Give one or the other.")

    def render(answer: RegisterAnswer) -> None:
        _counted(answer)
        if fetch:
            say(f"Fetched {answer.fetched}; {answer.unreachable} could not be reached.")

    emit(call.open(writer).register(notes or (), fetch=fetch), render)
