"""The commands that name, retract, restore, note and tag."""

from typing import Annotated

from typer import Option

from ..answers import ChangeAnswer
from ..ledger.events import HandleAction
from .options import Named, Writer
from .output import call, emit, say

_Reason = Annotated[str | None, Option(metavar="TEXT", help="Why. It is recorded in the ledger.")]


def _changed(answer: ChangeAnswer) -> None:
    facts = [
        answer.aliases and f"aliases: {', '.join(answer.aliases)}",
        answer.tags and f"tags: {', '.join(answer.tags)}",
        answer.retracted and "retracted",
    ]
    say(
        "Recorded. " if answer.recorded else "Nothing to change. ",
        (answer.citation_id + (f" ({answer.preferred_handle})" if answer.preferred_handle else ""), "bold"),
        *(f"; {fact}" for fact in facts if fact),
    )


def set_handle(
    named: Named,
    handle: Annotated[str, Option(metavar="NAME", help="The name.")],
    writer: Writer,
    action: Annotated[HandleAction, Option(help="A replaced handle stays as an alias.")] = "bind",
    previous_handle: Annotated[str | None, Option(metavar="NAME", help="Refuse unless it has had this name.")] = None,
    reuse: Annotated[bool, Option("--reuse", help="Allow a name that another citation retired.")] = False,
) -> None:
    """Bind, rename, alias or retire a name.

    \b
    Example:
      c2s set-handle gate --handle closing-time --action rename
    """
    repository = call.open(writer)
    emit(
        repository.set_handle(named.ref, handle, action=action, previous_handle=previous_handle, reuse=reuse), _changed
    )


def retract(named: Named, writer: Writer, reason: _Reason = None) -> None:
    """Withdraw a citation. Its history stays.

    \b
    Example:
      c2s retract gate --reason "The gate was removed."
    """
    emit(call.open(writer).retract(named.ref, reason=reason), _changed)


def restore(named: Named, writer: Writer, reason: _Reason = None) -> None:
    """Undo a retraction.

    \b
    Example:
      c2s restore gate
    """
    emit(call.open(writer).restore(named.ref, reason=reason), _changed)


def note(
    named: Named,
    writer: Writer,
    note: Annotated[str | None, Option(metavar="TEXT", help="A remark, added to the earlier ones.")] = None,
    label: Annotated[str | None, Option(metavar="TEXT", help="A new label; an empty one removes it.")] = None,
) -> None:
    """Add a note, or change the label.

    \b
    Example:
      c2s note gate --note "Later in summer."
    """
    emit(call.open(writer).note(named.ref, note, label=label), _changed)


def tag(
    named: Named,
    writer: Writer,
    add: Annotated[list[str] | None, Option("--tag", "--add", metavar="TEXT", help="A tag to add.")] = None,
    remove: Annotated[list[str] | None, Option(metavar="TEXT", help="A tag to remove.")] = None,
) -> None:
    """Add or remove tags.

    \b
    Example:
      c2s tag gate --tag hours --remove draft
    """
    emit(call.open(writer).tag(named.ref, add or (), remove=remove or ()), _changed)
