"""An e-mail as a document: its headers and paragraphs, then those of each message attached to it."""

import re
from collections.abc import Iterator
from email.message import Message

from ..blocks import Block, FormatAdapter, clean
from ..parts.structure import Paragraph, StructuredDocument
from ..protocol import Options, Region, Setting, number_of
from . import mime, plain

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_ADDRESS = re.compile(r"<([^<>]*)>\s*$")


class MailDocument(StructuredDocument):
    def __init__(self, message: Message, options: Options) -> None:
        self.options = options
        self._notes: dict[str, None] = {}
        self._attachments = 0
        self._identities: list[tuple[str, str]] = []
        """Each message's ID and its sender's address."""
        found = list(self._read(message))
        super().__init__((block for block, _ in found), ["message", "paragraph"], [each for _, each in found])
        self.warnings = list(self._notes)
        if self._attachments:
            self.extent = f"all but {number_of(self._attachments, 'attachment')}"
            self.warnings.append(
                f"It has {number_of(self._attachments, 'attachment')}. To cite one, save it as a file."
            )
        if mime.lacks_boundary(message):
            self.warnings.append("A boundary between its parts is missing, so some words may be cut off or left out.")

    def _read(self, first: Message) -> Iterator[tuple[Block, Paragraph]]:
        pending, count = [first], 0
        while pending:
            message = pending.pop()
            self._identities.append(self._identity(message))
            number = str(len(self._identities))
            for name in _HEADERS:
                if value := clean(mime.header(message, name, self.options)):
                    line = Paragraph(f"{name}: {value}")
                    yield Block(line.text, f"message {number}, header", {"message": number}), line
            attached: list[Message] = []
            for part in mime.shown_parts(message):
                attached += (messages := mime.attached_messages(part))
                # A picture in the text is no attachment to a reader.
                pictured = part.get_content_maintype() == "image" and "content-id" in part
                broken = part.get_content_maintype() == "multipart"
                self._attachments += not (messages or pictured or broken or mime.is_body(part))
                for each in self._paragraphs(part) if mime.is_body(part) else ():
                    count += 1
                    address = f"message {number}, paragraph {count}{', quoted' * bool(each.quoted)}"
                    yield Block(each.text, address, {"message": number, "paragraph": str(count)}, each.code), each
            pending += reversed(attached)

    def _identity(self, message: Message) -> tuple[str, str]:
        sender = mime.header(message, "From", self.options)
        address = found[1] if (found := _ADDRESS.search(sender)) else sender
        return mime.header(message, "Message-ID", self.options).strip("<> "), address.strip().lower()

    def _paragraphs(self, part: Message) -> list[Paragraph]:
        decoded = mime.body(part, self.options)
        self._notes |= dict.fromkeys(decoded.warnings)
        if part.get_content_subtype() == "html":
            from ..web.visible import read_page

            found = read_page(decoded.text, inputs=True).paragraphs
        else:
            form, spaces = (str(part.get_param(name, "")).lower() for name in ("format", "delsp"))
            found = list(plain.paragraphs(decoded.text, form == "flowed", spaces == "yes"))
        return [each for each in found if clean(each.text).strip()]

    def setting(self, start: int, end: int) -> Setting | None:
        """Words belong to their message, its sender, and how deeply they are quoted. No reply vouches for them."""
        speakers = dict.fromkeys(
            (*self._identities[int(self.blocks[index].names["message"]) - 1], str(self.paragraphs[index].quoted))
            for index in self.touched(start, end)
        )
        in_table = super().setting(start, end)
        return Setting("key", (*(name for each in speakers for name in each), *(in_table.names if in_table else ())))

    def region(self, kind: str, value: str) -> Region:
        if kind == "message":
            ids = [identity for identity, _ in self._identities]
            value = str(ids.index(asked) + 1) if (asked := value.strip("<> ")) and asked in ids else value
        return super().region(kind, value)


ADAPTER = FormatAdapter("email", "email", lambda data, options: MailDocument(mime.parse(data), options))
