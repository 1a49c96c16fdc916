"""Exported conversations: ChatGPT, Claude.ai, Claude Code, Codex and Slack. `chats/` has the formats."""

from io import BytesIO
from typing import BinaryIO

from ..decoding import named_in
from ..protocol import Document, Options
from . import conversations
from .document import ConversationDocument
from .records import Records


class ConversationAdapter:
    name = "conversation"
    family = "conversation"
    version = "1"

    def read(self, data: bytes, name: str, options: Options) -> Document:
        return self.stream(BytesIO(data), name, options)

    def stream(self, file: BinaryIO, name: str, options: Options) -> Document:
        records = Records(file, named_in(options))
        document = ConversationDocument(conversations(records))
        if records.encoding:
            document.options = {"encoding": records.encoding}
        if records.unfinished:
            document.extent = "all but an unfinished last line"
        return document


ADAPTER = ConversationAdapter()
