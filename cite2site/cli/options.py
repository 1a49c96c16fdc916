"""Turn requests into options. A command's parameter whose type is a request stands for all of that request's.

`Annotated[Link, {"note": None}]` gives a field another default here, and `OMITTED` leaves it out.
"""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature, isclass, signature
from typing import Annotated, Any, TypeVar, get_args, get_origin

import typer
from typer import Argument, Option

from .. import operation
from ..errors import C2SError
from ..operation import Request
from ..repository import Repository
from .call import Common, Writer, call
from .inputs import input_bytes
from .output import emit

OMITTED = object()
_Value = TypeVar("_Value")
_VARIABLES = {"actor_kind": "C2S_ACTOR_KIND", "actor_id": "C2S_ACTOR_ID"}


def plain(
    kind: type[Request], render: Callable[[Any], None], actor: bool = False, example: str = ""
) -> Callable[..., None]:
    """A command that only asks and prints. With `actor`, it records events in someone's name."""

    def run(request: Request, writer: Writer | None = None) -> None:
        emit(call.ask(request, writer), render)

    run.__annotations__ |= {"request": kind, "writer": Writer if actor else None}
    run.__doc__ = f"{kind.__doc__}\n\nExample:\n  {example}"
    return run


def once(what: str, *given: _Value | None) -> _Value:
    """The value of something that can be given in several ways."""
    if len(values := [value for value in given if value is not None]) != 1:
        raise C2SError("usage", f"Give {what} once.", "See the command's --help.")
    return values[0]


def no_citation() -> C2SError:
    return C2SError("usage", "No citation is named.", "Give its ID or handle, or --citation-id REF.")


def expanded(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as typer should see it: its requests spread out, and the common options added."""
    requests: dict[str, tuple[type[Request], list[operation.Parameter]]] = {}
    options = []
    for own in [*signature(function).parameters.values(), _parameter("common", Common)]:
        kind, *more = get_args(own.annotation) if get_origin(own.annotation) is Annotated else [own.annotation]
        if isclass(kind) and issubclass(kind, Request):
            defaults = more[0] if more else {}
            fields = [
                each._replace(default=defaults.get(each.name, each.default)) for each in operation.parameters(kind)
            ]
            requests[own.name] = kind, fields
            options += [option for each in fields if each.default is not OMITTED for option in _options(each)]
        elif kind is not None:
            options.append(own.replace(kind=Parameter.KEYWORD_ONLY))

    def command(**values: Any) -> Any:
        if any(isinstance(each, str) and each.encode(errors="replace").decode() != each for each in values.values()):
            raise typer.BadParameter("An argument is not valid UTF-8.")
        call.update(Common(values.pop("repo"), values.pop("json")), values.values())
        for name, (kind, fields) in requests.items():
            if kind is not Common:
                given = [each for each in fields if each.default is not OMITTED]
                unset = {each.name: None for each in operation.parameters(kind) if each.required}
                values[name] = kind(**unset | {each.name: _value(each, values) for each in given})
        return function(**values)

    vars(command)["__signature__"] = Signature(options)
    command.__annotations__ = {each.name: each.annotation for each in options}
    return command


def _parameter(name: str, kind: Any, default: Any = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)


def _is_citation(field: operation.Parameter) -> bool:
    return field.name == "ref" and not field.argument


def _options(field: operation.Parameter) -> list[Parameter]:
    if _is_citation(field):
        argument = Argument(metavar="[CITATION]", help=field.help, autocompletion=_complete)
        flag = Option(metavar="REF", help="The same, as a flag.", autocompletion=_complete)
        return [
            _parameter(name, Annotated[str | None, how], None)
            for name, how in [("ref", argument), ("citation_id", flag)]
        ]
    kind = _typed(field.types)
    default = Parameter.empty if field.required else None if field.default == () else field.default
    flags, name, many = field.flags, field.name.replace("_", "-"), kind == list[str]
    if field.argument:
        how = Argument(metavar=field.metavar, help=field.help)
    elif kind is bool:
        how = Option(*flags or [f"--no-{name}" if default else f"--{name}"], help=field.help)
        default = default and False
    else:
        least, most = field.within or (None, None)
        metavar = field.metavar or {str: "TEXT", list[str]: "TEXT", int: "N"}.get(kind)
        text = field.help + " May be repeated." * many
        how = Option(
            *flags or [f"--{name}"], metavar=metavar, help=text, min=least, max=most, envvar=_VARIABLES.get(field.name)
        )
    return [_parameter(field.name, Annotated[kind | None, how], default)]


def _typed(types: list[Any]) -> Any:
    """What is typed for a field. Bytes are given by a file's name."""
    if bytes in types:
        return str
    if any(get_origin(each) is Sequence for each in types):
        return list[str]
    return str if str in types else types[0]


def _value(field: operation.Parameter, values: dict[str, Any]) -> Any:
    value = values.pop(field.name, None)
    if _is_citation(field):
        if (flagged := values.pop("citation_id")) and value:
            raise C2SError("usage", "The citation is named twice.", "Give it as an argument or with --citation-id.")
        if not (value := value or flagged) and field.required:
            raise no_citation()
    if value is None:
        return field.default
    if field.name == "snapshot":
        return input_bytes(value, "artifact_unreadable", "artifact_too_large")
    return not value if field.default is True else value


def _complete(incomplete: str) -> list[str]:
    try:
        names = Repository().names()
    except C2SError:
        return []
    # Names ignore case, but the shell keeps only what begins as typed.
    return [incomplete + name[len(incomplete) :] for name in names if name.lower().startswith(incomplete.lower())]
