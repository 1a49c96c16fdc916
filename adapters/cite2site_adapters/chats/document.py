"""Conversations as one document: a block and a scope for each message."""

import re
import sys
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import chain, pairwise
from typing import NamedTuple

from ..blocks import Block, BlockDocument, clean
from ..protocol import AdapterError, Document, Inactive, Region, Span, clipped
from .branches import Placed, laid_out
from .fences import markdown_fences
from .shapes import Conversation, Message

_LABEL_LENGTH = 8
# Any shorter, and a mistyped number would be taken for the start of an ID.
_LEAST_PREFIX = 4
_MOST_LISTED = 5
_LONGEST_ID = 1000
_OPAQUE = re.compile(r"[0-9a-f-]{1,36}", re.IGNORECASE)
_NUMBERS = re.compile(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?")


class _Chat(NamedTuple):
    id: str
    title: str
    public: str
    """The ID, or its hash if it could be words."""
    blocks: range
    fences: Callable[[str], list[Span]]
    strikes: Callable[[str], list[Span]] | None


class ConversationDocument(BlockDocument):
    typeset = False

    def __init__(self, conversations: Iterable[tuple[Conversation, Iterable[Placed]]]) -> None:
        self.unknown = self.gaps = 0
        self._formers: list[Conversation | _Chat] = []
        """Each conversation as version 1 read it, or today's chat where that is the same."""
        self._chats: list[_Chat] = []
        self._follows = array("q")
        """For each block, the block that it answers, or -1."""
        self._code: dict[int, list[Span]] = {}
        super().__init__(block for each in conversations for block in self._blocks_of(*each))
        self._prefixes = Counter(chat.public[:_LABEL_LENGTH] for chat in self._chats)

    def _blocks_of(self, conversation: Conversation, placed: Iterable[Placed]) -> Iterator[Block]:
        self.unknown, self.gaps = self.unknown + conversation.unknown, self.gaps + conversation.gaps
        identity, first = clean(conversation.id), len(self._follows)
        if len(identity) > _LONGEST_ID:  # every message holds a copy
            identity = sha256(identity.encode()).hexdigest()
        indexes: dict[str, int] = {}
        for number, (name, message, follows, current) in enumerate(placed, 1):
            indexes[name] = len(self._follows)
            self._follows.append(indexes.get(follows, -1))
            address = f"message {number}, {message.role}" + ("" if current else f", {conversation.aside}")
            yield Block(message.text, sys.intern(address), code=message.code, scope=f"{identity}\0{clean(name)}")
        if indexes:
            public = identity if not identity or _OPAQUE.fullmatch(identity) else sha256(identity.encode()).hexdigest()
            blocks = range(first, len(self._follows))
            fences = conversation.fences or markdown_fences
            self._chats.append(_Chat(identity, conversation.title, public, blocks, fences, conversation.strikes))
        self._formers += [conversation.former] if conversation.former else self._chats[-1:] * bool(indexes)

    @cached_property
    def former(self) -> Document:
        if all(isinstance(each, _Chat) for each in self._formers):
            return self
        return ConversationDocument(
            (Conversation(each.id, each.title, {}, fences=each.fences, strikes=each.strikes), self._placed(each))
            if isinstance(each, _Chat)
            else (each, laid_out(each))
            for each in self._formers
        )

    def _placed(self, chat: _Chat) -> Iterator[Placed]:
        """A chat's words and links, made again from the text so that no second copy need be kept."""
        for index in chat.blocks:
            message = Message("", text=self.text[self.starts[index] : self.ends[index]], code=self.blocks[index].code)
            follows = self._follows[index]
            yield Placed(self._name(chat, index), message, self._name(chat, follows) if follows >= 0 else "", True)

    def _name(self, chat: _Chat, index: int) -> str:
        return str(self.blocks[index].scope)[len(chat.id) + 1 :]

    @cached_property
    def _by_scope(self) -> dict[str, Span]:
        return {scope.name: (scope.start, scope.end) for scope in self.scopes()}

    def counterpart(self, offset: int) -> tuple[Span, Span] | None:
        was = self.former.scope(offset, offset + 1)
        return ((was.start, was.end), self._by_scope[was.name]) if was and was.name in self._by_scope else None

    def _chat_of(self, index: int) -> _Chat:
        return self._chats[bisect_right(self._chats, index, key=lambda chat: chat.blocks.start) - 1]

    def _label(self, chat: _Chat) -> str:
        return chat.public[:_LABEL_LENGTH] if self._prefixes[chat.public[:_LABEL_LENGTH]] == 1 else chat.public

    def _address(self, index: int) -> str:
        label, address = self._label(self._chat_of(index)), self.blocks[index].address
        return f"conversation {label}, {address}" if label else address

    def address(self, start: int, end: int) -> str:
        if not (touched := self.touched(start, end)):
            return super().address(start, end)
        first, last = touched[0], touched[-1]
        if first == last:
            return self._address(first)
        together = last in self._chat_of(first).blocks
        return f"{self._address(first)} to {self.blocks[last].address if together else self._address(last)}"

    def code_spans(self, start: int, end: int) -> list[Span]:
        return list(
            chain.from_iterable(clipped(self._code_in(index), start, end) for index in self.touched(start, end))
        )

    def _code_in(self, index: int) -> list[Span]:
        if index not in self._code:
            start, end = self.starts[index], self.ends[index]
            spans = [(0, end - start)] if self.blocks[index].code else self._chat_of(index).fences(self.text[start:end])
            self._code[index] = [(start + first, start + last) for first, last in spans]
        return self._code[index]

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return [
            Inactive(at + first, at + last, "struck")
            for index in self.touched(start, end)
            if (strikes := self._chat_of(index).strikes)
            for at in [self.starts[index]]
            for first, last in strikes(self.text[at : self.ends[index]])
            if at + first < end and start < at + last
        ]

    def pieces(self, start: int, end: int) -> list[Span]:
        touched = self.touched(start, end)
        if len(touched) < 2:
            return []
        if not self._answer_each_other(touched):
            raise AdapterError(
                "range_invalid",
                "The selection joins messages of different branches, threads or conversations.",
                "Cite each part by itself, or select messages that answer one another, as in --message 1-4.",
            )
        return [(max(start, self.starts[index]), min(end, self.ends[index])) for index in touched]

    def gather(self, pieces: Sequence[Span]) -> tuple[Span, str] | None:
        """A newer branch may have come to lie between the pieces. It is no part of their exchange."""
        indexes = [self.touched(*piece)[0] for piece in pieces]
        if not pieces or not self._answer_each_other(indexes):
            return None
        for (one, before), (other, after) in pairwise(zip(indexes, pieces, strict=True)):
            if self.text[before[1] : self.ends[one]].strip() or self.text[self.starts[other] : after[0]].strip():
                return None
        return (pieces[0][0], pieces[-1][1]), "\n\n".join(self.text[start:end] for start, end in pieces)

    def passage(self, start: int, end: int) -> str:
        """For a range that `gather` gave, only its own branch."""
        touched = self.touched(start, end)
        path = list(touched[-1:])
        while path and path[-1] > touched[0]:
            path.append(self._follows[path[-1]])
        if len(path) < 2 or path[-1] != touched[0] or len(path) == len(touched):
            return self.text[start:end]
        return "\n\n".join(self.text[max(start, self.starts[at]) : min(end, self.ends[at])] for at in reversed(path))

    def _answer_each_other(self, indexes: Iterable[int]) -> bool:
        return all(self._follows[later] == earlier for earlier, later in pairwise(indexes))

    def region(self, kind: str, value: str) -> Region:
        if kind == "conversation":
            blocks = self._conversation(value).blocks
        elif kind == "message":
            conversation, both, message = value.rpartition("/")
            blocks = self._messages([self._conversation(conversation)] if both else self._chats, message.strip())
        else:
            return super().region(kind, value)
        return Region(self.starts[blocks[0]], self.ends[blocks[-1]], "scope" if len(blocks) == 1 else None)

    def _conversation(self, value: str) -> _Chat:
        value = value.strip()
        found = [chat for chat in self._chats if value and value in (chat.id, self._label(chat), chat.title.strip())]
        if not found and len(value) >= _LEAST_PREFIX:
            found = [chat for chat in self._chats if chat.id.startswith(value)]
        if len(found) != 1:
            raise _refusal("conversation", len(found), map(self._label, found[:_MOST_LISTED]), "Give its ID")
        return found[0]

    def _messages(self, chats: Sequence[_Chat], value: str) -> range:
        names = {index: self._name(chat, index) for chat in chats for index in chat.blocks}
        found = [range(index, index + 1) for index, name in names.items() if name == value]
        if numbers := _NUMBERS.fullmatch(value):
            low, high = int(numbers[1]), int(numbers[2] or numbers[1])
            numbered = [chat.blocks[low - 1 : high] for chat in chats if 1 <= low <= high <= len(chat.blocks)]
            found = list(dict.fromkeys([*found, *numbered]))
        if not found and len(value) >= _LEAST_PREFIX:
            found = [range(index, index + 1) for index, name in names.items() if name.startswith(value)]
        if len(found) != 1:
            listed = (self._address(blocks[0]) for blocks in found[:_MOST_LISTED])
            raise _refusal("message", len(found), listed, "Add --conversation, or give the message's whole ID")
        return found[0]


def _refusal(kind: str, count: int, listed: Iterable[str], remedy: str) -> AdapterError:
    if not count:
        return AdapterError("range_invalid", f"There is no such {kind} with text.", "`c2s read` lists the addresses.")
    hint = f"{remedy}. It could be: {'; '.join(listed)}{'; …' * (count > _MOST_LISTED)}."
    return AdapterError("selection_ambiguous", f"That names {count} {kind}s.", hint)
