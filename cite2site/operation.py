"""What all operations have in common: a request whose parameters are declared once, and an answer.

The library's methods, the command line's options and the MCP tools' arguments are all made from the requests.
"""

import os
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from msgspec import NODEFAULT, Meta, Struct
from msgspec.structs import fields

from .errors import C2SError

StrPath = str | os.PathLike[str]
_Path = TypeVar("_Path", bound=StrPath)


def about(
    text: str, metavar: str | None = None, *flags: str, argument: bool = False, within: tuple[int, int] | None = None
) -> Meta:
    """A parameter's help. On the command line it is `--its-name METAVAR`, unless it has `flags` or is an `argument`."""
    return Meta(description=text, extra={"metavar": metavar, "flags": flags, "argument": argument, "within": within})


Ref = Annotated[str, about("A citation's ID, handle or alias.")]
DryRun = Annotated[bool, about("Say what would happen, and write nothing.")]
Reason = Annotated[str | None, about("Why. It is recorded in the ledger.")]
BatchMode = Literal["all_or_nothing", "partial"]


def listed(given: _Path | Sequence[_Path]) -> Sequence[_Path]:
    """Callers may give one name or path where several are allowed."""
    return cast(Sequence[_Path], [given] if isinstance(given, str | os.PathLike) else given)


class Request(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Callers may give a request's own fields by position, so add a new one at the end."""


class Parameter(NamedTuple):
    name: str
    types: list[Any]
    """Those that can be typed or sent. None and path objects are left out."""
    default: Any
    help: str = ""
    metavar: str | None = None
    flags: tuple[str, ...] = ()
    argument: bool = False
    within: tuple[int, int] | None = None

    @property
    def required(self) -> bool:
        return self.default is NODEFAULT


def parameters(request: type[Struct]) -> list[Parameter]:
    found = []
    for field in fields(request):
        kind, meta = get_args(field.type) if get_origin(field.type) is Annotated else (field.type, Meta())
        members = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
        types = [each for each in members if each is not NoneType and get_origin(each) is not os.PathLike]
        found.append(Parameter(field.name, types, field.default, meta.description or "", **meta.extra or {}))
    return found


class Answer(Struct, kw_only=True):
    ok: bool = True


class Problem(Struct):
    code: str
    message: str
    hint: str
    details: dict[str, Any]

    @classmethod
    def of(cls, error: C2SError) -> "Problem":
        return cls(error.code, error.message, error.hint, error.details)


class Refusal(Struct):
    ok: Literal[False]
    error: Problem


class Rejected(Struct):
    """A row of a batch that was refused."""

    client_item_id: str
    row: int
    code: str
    message: str
    hint: str
    details: dict[str, Any]
