"""What every format is read into."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, Protocol

from ..protocol import Span
from .records import Record, text_at

Role = Literal["user", "assistant", "system", "tool", "tool call", "bot", "other"]
"""Roles are published in addresses, so a file's own word for one is never passed on."""

_ROLES: dict[str, Role] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "system": "system",
    "developer": "system",
    "tool": "tool",
}


class Message(NamedTuple):
    """One without text is never shown, but still links the messages around it."""

    parent: str
    """The ID of the message that it answers, or empty."""
    role: Role = "other"
    text: str = ""
    code: bool = False
    time: float | str = 0
    """Of one type within a conversation."""


class Conversation(NamedTuple):
    id: str
    """Empty where a file is one conversation that has no name."""
    title: str
    messages: Mapping[str, Message]
    """By an ID that is the same in every export."""
    current: str | None = None
    """The message that the current branch ends in, if the export says. Empty if no branch is current."""
    aside: str = "other branch"
    """How an address marks a message that is not on the current branch."""
    fences: Callable[[str], list[Span]] | None = None
    """Finds the code in a message that is not Markdown."""


class Format(Protocol):
    KEY: str
    """A key that every export has near its start, so that most other JSON need not be parsed."""

    def recognises(self, record: Record) -> bool:
        """Whether a record, which may be cut short, can only be of this format."""
        ...

    def conversations(self, records: Iterable[Record]) -> Iterator[Conversation]: ...


def role_named(word: str) -> Role:
    return _ROLES.get(word, "other")


def content_text(content: object, injected: tuple[str, ...] = ()) -> str:
    """The text of a string or a list of blocks, less thinking, tools, images and what begins as `injected` does."""
    texts = [
        block if isinstance(block, str) else text_at(block, "text")
        for block in (content if isinstance(content, list) else [content])
        if isinstance(block, str) or text_at(block, "type") in ("text", "input_text", "output_text")
    ]
    return "\n\n".join(text for text in texts if text and not text.lstrip().startswith(injected))
