"""`read`, `find` and `recheck`."""

from typing import Annotated

from typer import Argument, Option

from ..answers import FindAnswer, ReadAnswer, RecheckAnswer
from ..errors import C2SError
from .options import Selecting, Snapshot, Writer, file_bytes
from .output import Piece, call, emit, say
from .render import count, path_of, quotation, status_piece, summary, table

_Path = Annotated[str | None, Argument(metavar="PATH", help="The file or URL.")]
_Flag = Annotated[str | None, Option("--artifact", metavar="PATH", help="The same, as a flag.")]
_Fetch = Annotated[bool, Option("--fetch", help="Get a URL afresh, in place of its snapshot.")]


def _one(*given: str | None, what: str) -> str:
    values = [value for value in given if value is not None]
    if len(values) != 1:
        raise C2SError("usage", f"Give {what} once.", "See the command's --help.")
    return values[0]


def read(
    selecting: Selecting,
    path: _Path = None,
    artifact: _Flag = None,
    skip: Annotated[int, Option(metavar="N", min=0, help="Leave out the first N characters.")] = 0,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Stop at about N characters.")] = None,
    fetch: _Fetch = False,
) -> None:
    """Print an artifact's text with its addresses.

    \b
    Example:
      c2s read paper.pdf --page 3
      c2s read prices.xlsx --cell Sheet1!A1:C20
    """
    target = _one(path, artifact, what="the artifact")
    emit(call.open().read(target, skip=skip, limit=limit, fetch=fetch, **selecting.args), _read)


def _read(answer: ReadAnswer) -> None:
    width = max((len(part.address) for part in answer.parts if "\n" not in part.text), default=0)
    for part in answer.parts:
        if "\n" in part.text:
            say((part.address, "cyan"))
            quotation(part.text.rstrip("\n"))
        else:
            say((part.address.ljust(width), "cyan"), "  ", part.text)
    if answer.next_skip is not None:
        say((f"There is more: add --skip {answer.next_skip}", "dim"), error=True)


def find(
    selecting: Selecting,
    words: Annotated[list[str] | None, Argument(metavar="PATH TEXT", help="The file or URL, and the words.")] = None,
    artifact: _Flag = None,
    limit: Annotated[int, Option(metavar="N", min=0, help="The most matches to show.")] = 50,
    fetch: _Fetch = False,
) -> None:
    """Search an artifact's text, in any case.

    \b
    Example:
      c2s find paper.pdf "error rate"
    """
    rest = list(words or ())
    target = artifact or _one(*rest[:1], what="the artifact")
    text = _one(" ".join(rest[artifact is None :]) or None, selecting.quote, what="the words")
    selecting.quote = None
    emit(call.open().find(target, text, limit=limit, fetch=fetch, **selecting.args), _found)


def _found(answer: FindAnswer) -> None:
    path = path_of(answer.artifact)
    for hit in answer.matches:
        before, text, after = (" ".join(f"|{part}|".split())[1:-1] for part in (hit.before, hit.text, hit.after))
        place = f"{path}:{hit.line}" if hit.line else hit.address
        say((place, "cyan"), "  ", (before[-40:], "dim"), (text, "bold"), (after[:40], "dim"))
    shown = f", of which {len(answer.matches)} are shown" if len(answer.matches) < answer.total else ""
    say(f"Found {count(answer.total, 'place')}{shown}.", error=True)


def recheck(
    writer: Writer,
    citations: Annotated[list[str] | None, Argument(help="IDs or handles. Default: all of web pages.")] = None,
    artifact: Annotated[str | None, Option(metavar="URL", help="Only the citations of this page.")] = None,
    older_than: Annotated[float, Option(metavar="DAYS", min=0, max=100_000, help="Skip pages seen since.")] = 0,
    snapshot: Snapshot = None,
) -> None:
    """Fetch cited web pages again, and record the result.

    The accepted words stay as they are. A run that was stopped goes on where it was.

    \b
    Example:
      c2s recheck --older-than 30
    """
    repository, saved = call.open(writer), file_bytes(snapshot)
    emit(repository.recheck(citations or (), artifact=artifact, older_than=older_than, snapshot=saved), _rechecked)


def _rechecked(answer: RecheckAnswer) -> None:
    rows: list[list[Piece]] = [
        [status_piece(r.status), r.preferred_handle or r.citation_id, r.url, r.reason or ""] for r in answer.results
    ]
    table(["STATUS", "CITATION", "PAGE", "WHY"], rows)
    say("Rechecked ", *summary(answer.summary), f"; {answer.skipped} skipped." if answer.skipped else ".")
