"""Give each quotation its verdict, and each claim its passages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from ...anchoring.forms import content_hash
from ...anchoring.omissions import instead_of_first_part, negation_cut_off
from ...anchoring.twins import DISTINCTIVE
from ...findings import Finding, new_finding
from ...ledger.receipt import is_url
from ...notes.locators import leading_locator, pages_among
from ...notes.quotations import LONGEST_IDIOM, word_count
from ...sources.library import Copy, Work
from ..answers import Item, Verdict
from .asking import Asker, Question, Reply
from .references import Cited, Referring

PASSING = ("verbatim", "faithful")
FAILING = ("wrong_page", "wrong_source", "altered", "not_found")
_BEST_FIRST = ("verbatim", "faithful", "doubtful", "wrong_page", "altered", "unchecked", "not_found")
MOST_OTHER_WORKS = 200
"""Besides those that are cited, how many works of a library are read in search of a quotation's real source."""
MOST_SEARCHES, FEWEST_SOUGHT = 10_000, 100
"""Seeking every failed quotation in every work would cost their product. Those left out fail all the same."""
_GUESSED = "the nearest reference does not have these words, and they may not be meant as that work's"
_IMPLIED = "only a page is given, and the words are not in the work cited last but in {}; name that work"
assert {*_BEST_FIRST, *FAILING} == set(get_args(Verdict))


class Judged(NamedTuple):
    item: Item
    referring: Referring
    work: Work | None


class _Why(NamedTuple):
    """Why no copy was read: as `Item.reason` and `Item.cause`."""

    reason: str = ""
    cause: str = ""


def _question(referring: Referring, cited: Cited) -> Question:
    return Question(referring.statement.kind, referring.statement.words, cited.locator)


class Judge:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker

    def judge(self, found: Sequence[Referring]) -> list[Judged]:
        asked: dict[Copy, list[Question]] = defaultdict(list)
        for referring in found:
            for cited in referring.cited:
                for copy in _copies(cited.work):
                    asked[copy].append(_question(referring, cited))
        self._asker.ask(asked, "Reading sources")
        return [
            each for one in found for each in (self._claims if one.statement.kind == "claim" else self._quoted)(one)
        ]

    def _replies(self, referring: Referring, cited: Cited) -> tuple[list[Reply], _Why]:
        """Those of the work's copies, or why there are none."""
        work, question, asker = cited.work, _question(referring, cited), self._asker
        if work is None:
            return [], _Why(cited.problem, cited.cause)
        keys = [(copy.artifact, question) for copy in _copies(work)]
        if replies := [asker.replies[key] for key in keys if key in asker.replies]:
            return replies, _Why()
        if work.missing:
            return [], _Why(work.missing, work.cause)
        if not (artifact := next((artifact for artifact, _ in keys if artifact in asker.unread), None)):
            return [], _Why("no copy of it is at hand")
        message = asker.unread[artifact].message
        return [], _Why(message, message.replace(artifact, "the web page") if is_url(artifact) else "")

    def _quoted(self, referring: Referring) -> Iterator[Judged]:
        options: list[tuple[Reply, Cited, _Why]] = []
        # A work that is named twice, once with its page, is held to that page.
        paged = {each.work.name for each in referring.cited if each.work and each.locator}
        named = [each for each in referring.cited if each.locator or not each.work or each.work.name not in paged]
        for cited in named or [Cited(None, problem=_why_no_work(referring))]:
            replies, why = self._replies(referring, cited)
            options += [(reply, cited, why) for reply in replies or [Reply("unchecked")]]
        reply, cited, why = min(options, key=lambda option: _BEST_FIRST.index(option[0].verdict or "unchecked"))
        if reply.verdict == "unchecked" and referring.statement.may_be_term:
            return
        item = _item(referring, cited, reply, why)
        if reply.verdict == "unchecked" and not why.reason:
            item.reason = "its words are not in the text, but some pages are images"
        statement = referring.statement
        # That a work has nearly all of a long quotation shows the guess to be right.
        near = reply.verdict == "altered" and word_count(item.text) > LONGEST_IDIOM
        if reply.verdict in FAILING and not statement.certain and not near:
            item.verdict, item.reason = "unchecked", _GUESSED
        if reply.verdict in PASSING:
            before, own = reply.passages[0].before, statement.context.partition(statement.words)[0]
            if lost := negation_cut_off(before, own) or instead_of_first_part(before, statement.first_part):
                item.verdict, item.hidden = "doubtful", [lost]
        yield Judged(item, referring, cited.work)

    def _claims(self, referring: Referring) -> Iterator[Judged]:
        """One item for each work. A figure is unsupported only if none of them has it."""
        once = {cited.work.name if cited.work else cited.problem: cited for cited in reversed(referring.cited)}
        answered = [(cited, *self._replies(referring, cited)) for cited in reversed(once.values())]
        lacking = [set(reply.unsupported_figures) for _, replies, _ in answered for reply in replies]
        for cited, replies, why in answered:
            item = _item(referring, cited, replies[0] if replies else Reply(), why)
            item.unsupported_figures = [
                each for each in item.unsupported_figures if all(each in one for one in lacking)
            ]
            yield Judged(item, referring, cited.work)

    def look_elsewhere(self, judged: Sequence[Judged]) -> None:
        """Name the work that has a quotation which the cited one lacks. A few words could stand anywhere by chance."""
        lost = [each for each in judged if each.item.verdict in ("altered", "not_found")]
        if not (lost := [each for each in lost if len(each.item.text.encode()) >= DISTINCTIVE // 2]):
            return
        works = {each.work.name: each.work for each in judged if each.work}
        limit = len(works) + MOST_OTHER_WORKS
        for library in {id(each.referring.library): each.referring.library for each in lost}.values():
            for work in library.all():
                if len(works) >= limit:
                    break
                works.setdefault(work.name, work)
        owners = {copy: work for work in reversed(works.values()) for copy in _copies(work)}
        lost = _worth_seeking(lost, len(owners))
        questions = [Question("elsewhere", each.item.text) for each in lost]
        self._asker.ask(dict.fromkeys(owners, questions), "Searching other works")
        for (item, referring, _), question in zip(lost, questions, strict=True):
            for copy, work in reversed(owners.items()):
                reply = self._asker.replies.get((copy.artifact, question))
                if reply and reply.verdict in PASSING:
                    item.verdict, item.passages, item.found_in = "wrong_source", reply.passages, work.name
                    if not referring.statement.certain:
                        item.verdict, item.reason = "unchecked", _GUESSED
                    elif all(each.implied for each in referring.cited):
                        item.verdict, item.reason = "unchecked", _IMPLIED.format(work.name)
                    break


def _worth_seeking(lost: Sequence[Judged], copies: int) -> list[Judged]:
    """An altered quotation comes last, since the cited work nearly has it."""
    unfound, altered = ([each for each in lost if each.item.verdict == kind] for kind in ("not_found", "altered"))
    most = MOST_SEARCHES // max(1, copies)
    return [*unfound, *altered][: max(most, min(len(unfound), FEWEST_SOUGHT))]


def _why_no_work(referring: Referring) -> str:
    if not referring.statement.references:
        return "it has no reference"
    if referring.library.known:
        return "its reference fits no work of the library"
    return "no library is named to look its reference up in (see --bibliography)"


def _copies(work: Work | None) -> list[Copy]:
    """Its files; or if it has none, its page on the web."""
    return [copy for copy in work.copies if copy.file] or work.copies if work else []


def _item(referring: Referring, cited: Cited, reply: Reply, why: _Why) -> Item:
    part, statement = referring.part, referring.statement
    return Item(
        *part.place(statement.span[0]),
        kind=statement.kind,
        source=cited.work.name if cited.work else None,
        verdict=reply.verdict,
        unsupported_figures=reply.unsupported_figures,
        passages=reply.passages,
        text=statement.words,
        start=statement.span[0],
        end=statement.span[1],
        address=part.document.address(*statement.span),
        sentence=statement.sentence,
        sentence_hash=content_hash(part.document.text[slice(*statement.sentence)].strip()),
        locator=cited.locator or None,
        page=reply.page,
        hidden=reply.hidden,
        reason=why.reason.rstrip(".") or None,
        cause=why.cause.rstrip(".") or None,
    )


def _page_given(item: Item) -> str:
    """Without the remarks that LaTeX and Word let a writer add to it."""
    return leading_locator(item.locator or "") or pages_among(item.locator or "") or "the page given"


def findings_of(judged: Iterable[Judged]) -> Iterator[Finding]:
    """They hold no words of the manuscript or of a source, so that any log may show them."""
    told = set()
    for item, referring, _ in judged:
        place, subject = (item.note, item.line), item.source
        what = f"The {item.kind}" + (f" in {item.address}" if item.line is None else "")
        there = f"{item.passages[0].artifact}, {item.passages[0].address}" if item.passages else ""
        messages: dict[Verdict | None, str] = {
            "doubtful": f"{what} leaves out or adds words that may change the sense of {subject} ({there}).",
            "unchecked": f"{what}{f' of {subject}' if subject else ''} was not checked: {item.reason}.",
            "wrong_page": f"{what} is on page {item.page} of {subject}, not at {_page_given(item)}.",
            "wrong_source": f"{what} is not in {subject}, but in {item.found_in} ({there}).",
            "altered": f"{what} differs from the words of {subject} ({there}).",
            "not_found": f"{what} is not in {subject}, which has nothing like it.",
        }
        if item.verdict in messages:
            yield new_finding(f"quotation_{item.verdict}", messages[item.verdict], place, subject)
        elif item.unsupported_figures and (item.note, item.start) not in told:
            told.add((item.note, item.start))
            # Another of its works, which is not at hand, may have them.
            sure = all(cited.work and cited.work.copies for cited in referring.cited)
            figures = f"{number} figures" if (number := len(item.unsupported_figures)) > 1 else "a figure"
            message = f"{what} has {figures} that {subject} does not have."
            yield new_finding("figure_unsupported", message, place, subject, severity=None if sure else "info")
