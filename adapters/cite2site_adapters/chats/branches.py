"""Lay a conversation's tree out in a line: the current branch first, then each of the others."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..blocks import clean
from .shapes import Conversation, Message


class Placed(NamedTuple):
    id: str
    message: Message
    follows: str
    """The nearest message above it that has text, or empty."""
    current: bool


def missing_parents(messages: Mapping[str, Message], lanes: Mapping[str, str] = {}) -> dict[str, Message]:
    """A stand-in for each parent that was never written, which follows the message before its first child.

    Without it, all that came earlier would read as another branch. Messages in different `lanes` are not linked.
    """
    stand_ins: dict[str, Message] = {}
    latest: dict[str, str] = {}
    for name in sorted(messages, key=lambda name: messages[name].time):
        message, lane = messages[name], lanes.get(name, "")
        if message.parent and message.parent not in messages:
            stand_ins.setdefault(message.parent, Message(latest.get(lane, ""), time=message.time))
        latest[lane] = name
    return {name: stand_in for name, stand_in in stand_ins.items() if stand_in.parent}


def laid_out(conversation: Conversation) -> Iterator[Placed]:
    """Every message that has text, once, and after those that it follows."""
    messages = conversation.messages
    oldest_first = sorted(messages, key=lambda name: messages[name].time)
    children: dict[str, list[str]] = defaultdict(list)
    for name in oldest_first:
        children[messages[name].parent if messages[name].parent in messages else ""].append(name)
    end = conversation.current
    if end is None or (end and end not in messages):
        end = next((name for name in reversed(oldest_first) if name not in children), "")
    current: dict[str, None] = {}
    while end in messages and end not in current:
        current[end] = None
        end = messages[end].parent

    shown: dict[str, str] = {}
    # Messages whose parents form a cycle hang from no root, so any that are left over start a branch too.
    pending = [*reversed(oldest_first), *reversed(children[""])]
    path = list(current)
    while path or pending:
        if (name := (path or pending).pop()) in shown:
            continue
        message = messages[name]
        follows = shown[name] = shown.get(message.parent, "")
        if clean(message.text).strip():
            shown[name] = name
            yield Placed(name, message, follows, name in current)
        pending += reversed(children.get(name, ()))
