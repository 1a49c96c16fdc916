"""Say so when a known format is read as it is stored, since its words may then be split or encoded."""

import re
from posixpath import splitext

_HEAD = 4096
_SUBTITLES = ("a file of subtitles", "Add --adapter subtitles to read its words.")
_EMAIL = ("an e-mail", "Add --adapter email to read its words.")
_OTHER_SUBTITLES = ("a file of subtitles", "Convert it to SRT or WebVTT to quote across cues.")
_MAILBOX = ("a mailbox", "Save the message as an .eml file to read its words.")
_RTF = ("an RTF document", "Save it as DOCX or ODT to read its words.")
_FLAT_ODF = ("a flat OpenDocument file", "Save it as ODT, ODS or PPTX to read its words.")
_CHAT = ("a conversation", "--adapter conversation reads the exports that are known.")
_BY_SUFFIX = {
    **dict.fromkeys((".ass", ".ssa", ".sbv", ".ttml", ".dfxp"), _OTHER_SUBTITLES),
    **dict.fromkeys((".mbox", ".mbx", ".emlx"), _MAILBOX),
    **dict.fromkeys((".fodt", ".fods", ".fodp"), _FLAT_ODF),
    ".eml": _EMAIL,
}
_HEADER = r"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)"
_BY_OPENING = (
    (re.compile(r"\{\\rtf\d"), _RTF),
    (re.compile(r"WEBVTT\s|\s*+\d+ *\n\d+:\d\d:\d\d[,.]\d+ --> "), _SUBTITLES),
    (re.compile(rf"From \S+ .*\d{{4}}.*\n{_HEADER}"), _MAILBOX),
    (re.compile(rf"(?={_HEADER}*?From:){_HEADER}*?(?:Message-ID|MIME-Version|Received):", re.IGNORECASE), _EMAIL),
    (re.compile(r'[\s\[]*+\{\s*(?=")(?s:.*?)"(?:role|sender|record_type)": ?"(?:assistant|human|state)"'), _CHAT),
)


def raw_warnings(name: str, text: str) -> list[str]:
    found = _BY_SUFFIX.get(splitext(name)[1].lower())
    found = found or next((kind for opening, kind in _BY_OPENING if opening.match(text, 0, _HEAD)), None)
    return [f"It looks like {found[0]}, and is read as raw text, markup included. {found[1]}"] if found else []
