"""Exported conversations: ChatGPT, Claude.ai, Claude Code, Codex and Slack. `chats/` has the formats."""

from io import BytesIO
from typing import BinaryIO

from ..decoding import named_in
from ..protocol import Document, Options, number_of
from . import conversations
from .branches import laid_out
from .document import ConversationDocument
from .records import Records


class ConversationAdapter:
    name = "conversation"
    family = "conversation"
    version = "2"
    former_version = "1"

    def read(self, data: bytes, name: str, options: Options) -> Document:
        return self.stream(BytesIO(data), name, options)

    def stream(self, file: BinaryIO, name: str, options: Options) -> Document:
        records = Records(file, named_in(options))
        document = ConversationDocument((each, laid_out(each)) for each in conversations(records))
        if records.encoding:
            document.options = {"encoding": records.encoding}
        left_out = ["an unfinished last line"] * records.unfinished
        warnings = []
        if document.unknown:
            left_out.append(f"{number_of(document.unknown, 'record')} not understood")
            warnings.append(
                f"{number_of(document.unknown, 'record')} could not be understood, so some words may be left out. "
                "--adapter code reads the whole file as JSON."
            )
        if document.gaps:
            warnings.append(
                f"It lacks {number_of(document.gaps, 'message')} that others answer. "
                "What follows a gap is placed after the message that comes before it."
            )
        document.extent = f"all but {' and '.join(left_out)}" if left_out else "whole"
        document.warnings = warnings
        return document


ADAPTER = ConversationAdapter()
