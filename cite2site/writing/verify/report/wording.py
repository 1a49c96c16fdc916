"""The report's words, for a reader who has never seen the program."""

import re
import unicodedata
from collections import Counter
from typing import Literal, NamedTuple

from cite2site_adapters.protocol import number_of

from ....ledger.source import SourceFields
from ....publish.diff import quoted_changes
from ...answers import Item, Passage
from ..verdicts import FAILING, PASSING

Tone = Literal["fault", "warning", "unchecked", "sound", "claim"]


class Term(NamedTuple):
    tone: Tone
    sign: str
    label: str
    meaning: str


# fmt: off
TERMS = {
    "not_found": Term("fault", "✗", "Not in the source", "The cited work has nothing like these words."),
    "altered": Term("fault", "≠", "Wording differs", "The cited work has nearly these words, but not exactly."),
    "wrong_source": Term("fault", "→", "Wrong source", "The words are in another work than the one cited."),
    "wrong_page": Term("fault", "¶", "Wrong page", "The words are in the cited work, but not on the page given."),
    "doubtful": Term("warning", "!", "May mislead", "An ellipsis or bracket may change what the source means."),
    "figures": Term("warning", "#", "Figure not found", "A claim has a number that was not found in the cited work."),
    "unchecked": Term("unchecked", "?", "Not checked", "The quotation was not compared. It may be right or wrong."),
    "unread": Term("unchecked", "?", "Claim, source not read", "The work that a claim cites could not be read."),
    "verbatim": Term("sound", "✓", "Word for word", "The cited work has these words."),
    "faithful": Term("sound", "✓", "Quoted with edits", "The words match, but for usual edits such as an ellipsis."),
    "claim": Term("claim", "§", "Claim to read", "It cites a work without quoting it. A reader must judge it."),
}
# fmt: on

_AROUND = 130
# The folders of an absolute path, which may have spaces in their names.
_FOLDERS = re.compile(
    r"""(?:(?<![^\s("'`\[=])(?:~?/|[A-Za-z]:[\\/]|\\\\)|\bfile:/+)(?=\S)(?:[^/\\\n]*[^/\\\s("'`\[=:][/\\]+)*"""
)
_BROKEN = re.compile(r"([^\W\d]{1,40})-\n([^\W\d]{1,40})")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_STRAIGHT = str.maketrans("“”‘’", "\"\"''")


def term_of(item: Item) -> Term:
    return TERMS[item.verdict or ("figures" if item.unsupported_figures else "unread" if item.reason else "claim")]


def headline(items: list[Item], ok: bool) -> tuple[Tone, str]:
    """It is `sound` only if there are quotations, each of them was found, and nothing else is amiss."""
    verdicts = Counter(item.verdict for item in items if item.verdict)
    total, unchecked = verdicts.total(), verdicts["unchecked"]
    if faults := sum(number for verdict, number in verdicts.items() if verdict in FAILING):
        return "fault", f"{faults:,} of {number_of(total, 'quotation')} {'needs' if faults == 1 else 'need'} correcting"
    if unchecked:
        return "unchecked", f"{unchecked:,} of {number_of(total, 'quotation')} could not be checked"
    found = "Every quotation was found in its source" if total else "There are no quotations to check"
    if not ok:
        return "fault", f"{found}, but there are other problems"
    if doubts := sum(item.verdict not in (None, *PASSING) or bool(item.unsupported_figures) for item in items):
        return (
            "warning",
            f"{found}, but {number_of(doubts, 'passage')} {'needs' if doubts == 1 else 'need'} a second look",
        )
    return "sound" if total else "claim", found


def without_folders(message: str) -> str:
    """The folders of the writer's machine are not the reader's business."""
    return _FOLDERS.sub("…/", message)


def author_and_year(fields: SourceFields) -> tuple[str, str]:
    families = [name.strip("{}") if name.startswith("{") else name.partition(",")[0] for name in fields.authors]
    names = f"{families[0]} et al." if len(families) > 2 else " and ".join(families)
    return names, str(fields.year or "")


def place(locator: str) -> str:
    return f"p. {locator}" if locator[:1].isdigit() else locator


def _flowing(text: str, written: str) -> str:
    """A word that was broken at a line end is joined, unless the manuscript writes it with a hyphen."""
    return _BROKEN.sub(
        lambda found: kept if (kept := found[0].replace("\n", "")) in written else found[1] + found[2], text
    )


def in_context(passage: Passage, written: str) -> tuple[str, str, str]:
    """What stands before it, itself, and what follows, cut between words."""
    before, text, after = (
        re.sub(r"\s+", " ", _flowing(each, written) if is_paged(passage) else each)
        for each in (passage.before, passage.text, passage.after)
    )
    if len(before) > _AROUND:
        before = "… " + re.sub(r"^\S{0,30} ", "", before[-_AROUND:])
    if len(after) > _AROUND:
        after = re.sub(r" \S{0,30}$", "", after[:_AROUND]) + " …"
    return before, text, after


def is_paged(passage: Passage) -> bool:
    return passage.address.startswith("page")


def difference(source: str, quoted: str) -> list[tuple[str, str]]:
    """Without what only the typesetter did: spacing, hyphens at line ends, ligatures and curly marks."""
    source, quoted = (
        _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), each).translate(_STRAIGHT)
        for each in (source, quoted)
    )
    source, quoted = " ".join(_flowing(source, quoted).split()), " ".join(quoted.split())
    every: list[tuple[str, str]] = list(quoted_changes(source, quoted))
    shown: list[tuple[str, str]] = []
    for kind, words in every:
        if kind == "come" and shown and shown[-1] == ("gone", words.replace(" ", "")):
            shown[-1] = "same", words  # a PDF's text often lacks a space
        else:
            shown.append((kind, words))
    return shown if any(kind != "same" for kind, _ in shown) else every
