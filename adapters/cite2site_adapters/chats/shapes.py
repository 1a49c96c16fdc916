"""What every format is read into."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, Protocol

from ..protocol import Span
from .records import Record, text_at

Role = Literal["user", "user, queued", "assistant", "system", "tool", "tool call", "bot", "other"]
"""Roles are published in addresses, so a file's own word for one is never passed on."""

_ROLES: dict[str, Role] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "system": "system",
    "developer": "system",
    "tool": "tool",
}
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_LEFT_OUT_BLOCKS = ("thinking", "image", "input_image", "document", "tool_use", "tool_result", "token_budget")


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
    strikes: Callable[[str], list[Span]] | None = None
    """Finds what is struck out in a message that its writer can edit."""
    unknown: int = 0
    """How many of the records read with it were not understood."""
    gaps: int = 0
    """How many messages are named as parents, and are not in the file."""
    former: "Conversation | None" = None
    """As version 1 of the adapter read it, where that differs."""

    def replacing(self, former: "Conversation") -> "Conversation":
        same = former.messages == self.messages and former.current == self.current
        return self if same else self._replace(former=former)


class Format(Protocol):
    @property
    def KEYS(self) -> tuple[str, ...]:
        """Every export has one of these keys near its start, so that most other JSON need not be parsed."""
        ...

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
        if isinstance(block, str) or text_at(block, "type") in _TEXT_BLOCKS
    ]
    return "\n\n".join(text for text in texts if text and not text.lstrip().startswith(injected))


def has_unknown_block(content: object) -> bool:
    """Whether `content_text` would pass over something that it does not know."""
    if not isinstance(content, list):
        return not isinstance(content, str)
    kinds = (text_at(block, "type") for block in content if not isinstance(block, str))
    # Endings count, as in `redacted_thinking` and `server_tool_use`.
    return any(kind not in _TEXT_BLOCKS and not kind.endswith(_LEFT_OUT_BLOCKS) for kind in kinds)
