"""SubRip and WebVTT subtitles: the words alone, one cue after another, with times as addresses.

pysubs2 is not used: it reads a WebVTT note as speech, and drops the speakers' names.
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..blocks import Block, FormatAdapter, clean
from ..decoding import decode
from ..parts.runs import Look, Runs
from ..parts.signatures import kind_of, not_a
from ..parts.structure import Paragraph, StructuredDocument
from ..protocol import AdapterError, Options, Region, Setting, Span, number_of

_KIND = "a file of SubRip or WebVTT subtitles"
_CLOCK = r"\d{1,6}(?::\d{1,2}){1,2}(?:[.,]\d{1,6})?"
_TIMING = re.compile(rf"\s*({_CLOCK})\s*-+>\s*({_CLOCK})(?!\S)")
_ANY_TIMING = re.compile(r"\s*+-?\d++:[^\s>-]*+\s*+-++>")
_TIME = r"\d{1,6}(?::\d{1,2}){0,2}(?:[.,]\d{1,3})?"
_ASKED = re.compile(rf"\s*({_TIME})\s*(?:(?:-->|[-–])\s*({_TIME})\s*)?")
_NOT_SPOKEN = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
# Any other angle brackets are words, as in `<inaudible>`.
_TAG = re.compile(
    r"<(/?)(i|b|u|s|c|v|br|font|lang|ruby|rt)((?:\.[^\s<>]*+)?(?:\s[^<>]*+)?)/?>|<[\d:.]{5,14}>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_STRIKE = re.compile(r"\\(?:s([01])(?!\d)|r)")
"""In SubStation's tags, which players honour in SubRip too. `\\r` resets the style."""
_TIMED_WORD = re.compile(r"<[\d:.]{5,14}><c[>.]")
_ENTITY = re.compile(r"&#?\w{1,30};")
_FLASH = 20
"""In milliseconds. Rolling captions repeat each line in a cue that is no longer than this."""


class _Cue(NamedTuple):
    start: int
    end: int
    """Both in milliseconds."""
    lines: list[str]


class SubtitleDocument(StructuredDocument):
    gap = "\n"  # a sentence runs on into the next cue

    def __init__(self, cues: Sequence[_Cue]) -> None:
        self._cues: list[_Cue] = []
        self._voices: list[tuple[str, ...]] = []
        paragraphs = []
        for cue, paragraph, voices in _spoken(cues):
            self._cues.append(cue)
            self._voices.append(voices)
            paragraphs.append(paragraph)
        super().__init__((Block(each.text, "") for each in paragraphs), (), paragraphs)

    def address(self, start: int, end: int) -> str:
        if not (touched := self.touched(start, end)):
            return super().address(start, end)
        return f"{_clock(self._cues[touched[0]].start)}-{_clock(self._cues[touched[-1]].end)}"

    def setting(self, start: int, end: int) -> Setting | None:
        voices = tuple(dict.fromkeys(voice for index in self.touched(start, end) for voice in self._voices[index]))
        return Setting("key", voices) if voices else None

    def around(self, kind: str, start: int, end: int) -> Span | None:
        touched = self.touched(start, end)
        return (self.starts[touched[0]], self.ends[touched[-1]]) if kind == "time" and touched else None

    def region(self, kind: str, value: str) -> Region:
        if kind != "time":
            return super().region(kind, value)
        if not (asked := _ASKED.fullmatch(value)):
            raise AdapterError("range_invalid", f"{value!r} is not a time.", "Write it as 1:05, or 1:05-1:12.5.")
        low = _milliseconds(asked[1])
        # A time without a fraction means all of that second.
        high = _milliseconds(asked[2]) if asked[2] else low + (1 if re.search("[.,]", value) else 1000)
        found = [at for at, cue in enumerate(self._cues) if cue.start < high and low < max(cue.end, cue.start + 1)]
        if not found or high <= low:
            raise AdapterError("range_invalid", f"Nothing is said at {value.strip()}.", "`c2s read` lists the times.")
        return Region(self.starts[found[0]], self.ends[found[-1]])


def _milliseconds(clock: str) -> int:
    whole, _, fraction = clock.replace(",", ".").partition(".")
    seconds = 0
    for part in whole.split(":"):
        seconds = seconds * 60 + int(part)
    return seconds * 1000 + int(fraction.ljust(3, "0")[:3])


def _clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    fraction = f".{milliseconds % 1000:03}".rstrip("0").rstrip(".")
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"


def _cues(text: str) -> tuple[list[_Cue], int]:
    """The cues, and how many runs of lines belong to none."""
    lines = clean(text).strip().split("\n")
    webvtt = lines[0].startswith("WEBVTT")
    cues: list[_Cue] = []
    said: list[str] = []
    unknown, opens, in_note = 0, True, False
    for line, following in pairwise([*lines, ""]):
        if not line.strip():
            in_note = False
        elif webvtt and opens and _NOT_SPOKEN.match(line):
            said, in_note = [], line.startswith("NOTE")
        elif in_note:
            pass
        elif timing := _TIMING.match(line):
            said = []
            cues.append(_Cue(_milliseconds(timing[1]), _milliseconds(timing[2]), said))
        elif _ANY_TIMING.match(following) and (line.strip().isdecimal() or (webvtt and opens)):
            pass  # the next cue's number or name
        elif _ANY_TIMING.match(line) or (opens and not cues and not webvtt):
            said, unknown = [], unknown + 1
        elif opens and webvtt and (said or not cues or said is not cues[-1].lines):
            said, unknown = [], unknown + 1  # unlike SubRip, WebVTT has no blank lines inside a cue
        else:
            said.append(line.strip())
        opens = not line.strip()
    return cues, unknown


def _spoken(cues: Sequence[_Cue]) -> Iterator[tuple[_Cue, Paragraph, tuple[str, ...]]]:
    """Each cue that has new words, with those who say them."""
    voice = ""
    for before, cue in zip([None, *cues], cues, strict=False):
        paragraph, voices = _paragraph("\n".join(_new_lines(before, cue)), voice)
        voice = voices[-1] if voices else ""
        if clean(paragraph.text).strip():
            yield cue, paragraph, voices


def _new_lines(before: _Cue | None, cue: _Cue) -> list[str]:
    if before and before.lines and cue.lines and before.end == cue.start:
        flashes = min(before.end - before.start, cue.end - cue.start) <= _FLASH
        rolling = flashes or _TIMED_WORD.search(before.lines[-1])
        if rolling and _TAG.sub("", before.lines[-1]).split() == _TAG.sub("", cue.lines[0]).split():
            return cue.lines[1:]
    return cue.lines


def _paragraph(marked: str, voice: str) -> tuple[Paragraph, tuple[str, ...]]:
    """A speaker is named where they take over from `voice`."""
    runs, look, voices, done = Runs(), Look(), list[str](), 0
    for tag in _TAG.finditer(marked):
        runs.add(_unescaped(marked[done : tag.start()]), look)
        done, name, opens = tag.end(), (tag[2] or "").lower(), not tag[1]
        if name == "s":
            look = look._replace(struck=opens)
        elif tag[0].startswith("{") and (switches := _STRIKE.findall(tag[0])):
            look = look._replace(struck=switches[-1] == "1")
        elif name in ("rt", "ruby"):
            look = look._replace(hidden=opens and name == "rt")
        elif name == "br":
            runs.add("\n")
        elif name == "v" and opens and (speaker := _unescaped(" ".join(f"v{tag[3]}".split()[1:]))):
            apart = bool(voices) and not marked[tag.start() - 1].isspace()
            runs.add(f"{' ' * apart}{speaker}: " if speaker != voice else "")
            voices.append(voice := speaker)
    runs.add(_unescaped(marked[done:]), look)
    return runs.take(), tuple(reversed(dict.fromkeys(reversed(voices))))  # the last is still speaking


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _parse(data: bytes, options: Options) -> SubtitleDocument:
    if kind_of(data):
        raise not_a(_KIND, data)
    decoded = decode(data, options)
    cues, unknown = _cues(decoded.text)
    if unknown and not cues:
        raise AdapterError("artifact_mislabelled", f"It is not {_KIND}.", "To cite it as it is, add --adapter text.")
    document = SubtitleDocument(cues)
    document.options, document.warnings = decoded.options, decoded.warnings
    if unknown:
        document.extent = f"all but {number_of(unknown, 'block')} without a time"
        left_out = f"{number_of(unknown, 'block')} without a valid time had to be left out."
        document.warnings = [*decoded.warnings, f"{left_out} --adapter text reads the whole file."]
    return document


ADAPTER = FormatAdapter("subtitles", "subtitles", _parse)
