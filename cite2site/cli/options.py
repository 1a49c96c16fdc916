"""Options that several commands share. A parameter whose type is one of these groups stands for all its options."""

import dataclasses
import functools
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, Literal, cast

import typer
from typer import Argument, Option

from ..errors import C2SError

if TYPE_CHECKING:
    from ..requests import SelectionArgs

PrivacyOption = Annotated[
    Literal["metadata_only", "hash_only", "snippet", "private_link"] | None,
    Option(metavar="MODE", help="metadata_only, hash_only, snippet or private_link. Default: the policy's."),
]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would happen, and write nothing.")]
Artifact = Annotated[str, Option(metavar="PATH", help="The file, ROOT:PATH under a named root, or a URL.")]
Snapshot = Annotated[
    str | None, Option(metavar="FILE", help="The URL's page as saved from a browser; nothing is fetched.")
]


MOST_INPUT = 256 << 20
"""Of a request, a library or a saved page, each of which is held whole."""


def file_bytes(
    path: str | None, code: str = "artifact_unreadable", too_large: str = "artifact_too_large"
) -> bytes | None:
    if path is None:
        return None
    try:
        with open(path, "rb") as file:
            return _bounded(file, path, too_large, os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise C2SError(code, f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


def input_bytes(path: str, code: str, too_large: str) -> bytes:
    """A file, or standard input for `-`."""
    if path != "-":
        return file_bytes(path, code, too_large) or b""
    return _bounded(sys.stdin.buffer, "Standard input", too_large) if sys.stdin else b""


def _bounded(file: BinaryIO, name: str, code: str, size: int = 0) -> bytes:
    """A pipe has no size to ask for, and may never end."""
    chunks: list[bytes] = []
    read = 0
    while max(size, read) <= MOST_INPUT:
        if not (chunk := file.read(1 << 20)):
            return b"".join(chunks)
        chunks.append(chunk)
        read += len(chunk)
    raise C2SError(code, f"{name} is larger than the limit of {MOST_INPUT >> 20} MiB.", "Split it.")


def _complete(incomplete: str) -> list[str]:
    from ..repository import Repository

    try:
        names = Repository().names()
    except C2SError:
        return []
    # Names ignore case, but the shell keeps only what begins as typed.
    return [incomplete + name[len(incomplete) :] for name in names if name.lower().startswith(incomplete.lower())]


@dataclass
class Common:
    """Taken before or after the command's name."""

    repo: Annotated[str | None, Option(metavar="DIR", help="The .c2s folder, or the one that holds it.")] = None
    json: Annotated[bool, Option("--json", help="Print one JSON document, and never prompt.")] = False


@dataclass
class Writer:
    actor_kind: Annotated[
        Literal["user", "agent", "machine"] | None, Option(envvar="C2S_ACTOR_KIND", help="Who acts. Default: user.")
    ] = None
    actor_id: Annotated[
        str | None, Option(metavar="NAME", envvar="C2S_ACTOR_ID", help="Their name. Default: a user's Git name.")
    ] = None


@dataclass
class Named:
    citation: Annotated[str | None, Argument(help="Its ID, handle or alias.", autocompletion=_complete)] = None
    citation_id: Annotated[str | None, Option(metavar="REF", help="The same, as a flag.", autocompletion=_complete)] = (
        None
    )

    @property
    def given(self) -> str | None:
        if self.citation and self.citation_id:
            raise C2SError("usage", "The citation is named twice.", "Give it as an argument or with --citation-id.")
        return self.citation or self.citation_id

    @property
    def ref(self) -> str:
        if not self.given:
            raise C2SError("usage", "No citation is named.", "Give its ID or handle, or --citation-id REF.")
        return self.given


@dataclass
class Selecting:
    quote: Annotated[str | None, Option(metavar="TEXT", help="The words. Wrapping and curly quotes may differ.")] = None
    occurrence: Annotated[int | None, Option(metavar="N", help="Which of several equal quotes, from 1.")] = None
    lines: Annotated[str | None, Option(metavar="A-B", help="Lines, from 1; with --quote, where to look.")] = None
    symbol: Annotated[str | None, Option(metavar="NAME", help="A definition in code, such as Class.method.")] = None
    page: Annotated[str | None, Option(metavar="N", help="A PDF's page, range of pages, or printed label.")] = None
    slide: Annotated[str | None, Option(metavar="N", help="A slide, with its notes.")] = None
    chapter: Annotated[str | None, Option(metavar="N", help="An EPUB's chapter, in reading order.")] = None
    paragraph: Annotated[str | None, Option(metavar="N", help="A paragraph of a document or page.")] = None
    footnote: Annotated[str | None, Option(metavar="N", help="A document's footnote.")] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="A workbook's sheet.")] = None
    cell: Annotated[str | None, Option(metavar="REF", help="Sheet!B2 or B2:C4; in a notebook, 3 or 3:output.")] = None
    conversation: Annotated[str | None, Option(metavar="ID", help="A conversation's ID or title.")] = None
    message: Annotated[str | None, Option(metavar="ID", help="A message's ID, or its number.")] = None
    whole: Annotated[bool, Option("--whole", help="All of the file, such as an image.")] = False
    key_column: Annotated[str | None, Option(metavar="NAME", help="The column(s) that identify a cell's row.")] = None
    start: Annotated[int | None, Option(metavar="N", help="First code point, from 0.")] = None
    end: Annotated[int | None, Option(metavar="N", help="The code point after the last.")] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="For a file that is not UTF-8, such as cp932.")] = None
    adapter: Annotated[str | None, Option(metavar="NAME", help="Read it as this format, whatever its name.")] = None
    expected_content_hash: Annotated[str | None, Option(metavar="HASH", help="Refuse words with another hash.")] = None

    @property
    def args(self) -> "SelectionArgs":
        return cast("SelectionArgs", vars(self))


def expanded(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as typer should see it: its groups spread out, and the common options added."""
    from .output import call

    own = inspect.signature(function).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if dataclasses.is_dataclass(each.annotation)
    }
    groups["common"] = Common
    parameters = []
    for name in [*own, "common"]:
        members = inspect.signature(groups[name]).parameters.values() if name in groups else [own[name]]
        parameters += [member.replace(kind=inspect.Parameter.KEYWORD_ONLY) for member in members]

    @functools.wraps(function)
    def command(**values: Any) -> Any:
        if any(
            isinstance(value, str) and value.encode(errors="replace").decode() != value for value in values.values()
        ):
            raise typer.BadParameter("An argument is not valid UTF-8.")
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
        call.update(values.pop("common"))
        return function(**values)

    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
