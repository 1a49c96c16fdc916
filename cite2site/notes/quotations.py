"""Find the words that a manuscript presents as someone's own, in quotation marks or as a block quote."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from cite2site_adapters import Span
from cite2site_adapters.protocol import spliced

from ..anchoring.stream import SPACELESS
from .locators import LABELLED
from .mentions import IBID, Mention, mentions
from .prose import MARK, OPAQUE, Paragraph, Reference, plain, title_key
from .quotation_marks import paired


class Quotation(NamedTuple):
    """Its places are those of its block's text."""

    words: Span
    marks: Span
    """With its quotation marks."""
    extent: Span
    """With an attribution or introduction that a full stop may part from it."""
    said: bool
    """It is plainly someone's words, even if no reference says whose."""
    sure: bool = True
    """False where it may as well be a term, an example or a title."""


class Block(NamedTuple):
    """A paragraph, or a whole block quote with the paragraphs that introduce and attribute it."""

    paragraph: Paragraph
    text: str
    """The paragraph's, with `MARK` for each character of a reference, and `_AUTHOR` for one that is read as a name."""
    mentions: list[Mention]
    quotations: list[Quotation]
    unbalanced: list[int]

    def words(self, span: Span) -> str:
        return plain(self.text[slice(*span)].replace(_AUTHOR, MARK))


_AUTHOR = "\ue002"
# Fewer words are as likely to be a term or a scare quote, unless a verb says that they are someone's.
_LEAST_WORDS = 3
_LONGEST_LABEL = 4
LONGEST_IDIOM = 5
"""So few words may be a stock phrase, unless a verb or a reference beside them says whose they are."""
# Chinese and Japanese set terms and slogans in quotation marks far more freely.
_LONGEST_SLOGAN = 16
_SAYS = re.compile(
    r"(?:\b(?:says?|said|saying|writes?|wrote|stat(?:es|ed|ing)|reads|conclude[sd]?|warn(?:s|ed)|repl(?:ies|ied)"
    r"|report(?:s|ed)|claim(?:s|ed)|argue[sd]|note[sd]|finds|found|quot(?:es?|ed|ing)|sagte?|schr(?:eibt|ieb)|dit|écrit)"
    r"(?: (?:that|it|they|is|are|was|were))*|\b(?:call(?:s|ed)? (?:it|them|this)|describe[sd]? (?:\w+ ){1,3}as)"
    r"|[说說曰]|[说說写寫]道|道(?=[:：])|(?<![简簡统統又俗名号號被堪])[称稱]|指出|表示)[ ,:，：]*$",
    re.IGNORECASE,
)
_NAMES = re.compile(
    r"\b(?:so.called|called|named|(?:en)?titled|known as|termed|dubbed|labell?ed|terms?|word|sogenannte\w*"
    r"|click(?: on)?|press|select|choose|search for|(?P<example>question|such as|e\.g\.|for example))[ ,:]*$",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"\b(?:the|an?|(?<!that )this|(?<!that )these|its|their|his|her|such)$", re.IGNORECASE)
_BEFORE_TITLE = re.compile(
    r"(?:\b(?:in|see|per)|according to|(?<!\bwe )(?<!they )(?<!authors )\breport"
    r"|\b(?:paper|article|book|essay|chapter|section|study|post|page|poem|song|album|film|talk|heading),?)$",
    re.IGNORECASE,
)
# A sentence that has only opened with "In the paper," still lacks its main clause, which no title can be.
_OPENING = re.compile(r"(?:^|[.!?] )(?:In|Per|As|According to) [^,]*\b(?<!\bin)(?<!\bsee),?$")
_CLOSING = re.compile(rf"[\s{MARK}]*(?:\.|$)")
_WHOSE = re.compile(
    r"\s+(?:\([^()]{1,80}\)|(?:[—―–]|--) ?[^\n\ufffc]{1,80}?|(?:[A-Z][\w'’.-]*,? (?:and |& |et al\.,? )?){1,4}"
    rf"(?:\(?(?:\d{{4}}|pp?\. ?\d)[^\n{MARK}]{{0,12}}?|says|said|asks|asked|writes|wrote))(?=\.?\s?{MARK})"
)
_SAID_AFTER = re.compile(
    rf"(?:(?<=[,!?].)|,)\s(?:[\w{_AUTHOR}{MARK}.]+\s){{0,3}}(?:sa(?:ys|id)|writes|wrote|asked|replied|added|warn(?:s|ed)"
    r"|argue[sd]|note[sd]|conclude[sd]|explain(?:s|ed)|told|sagte|schrieb|(?:(?<=they )|(?<=authors )|(?<=al\. ))"
    r"(?:write|say|argue|note|conclude|explain|warn))\b"
)
_AFTER_TITLE = re.compile(r" (?:(?:say|report|argue|find|show|state|claim)s that|gives|lists|describes|covers)\b")
_SMALL_WORDS = re.compile(
    r"a|an|and|as|at|but|by|for|from|in|into|of|on|or|the|to|vs?|with"
    r"|about|across|after|against|among|between|over|than|through|towards?|under|via|within|without"
)

# After a dash, a sentence that names nobody is the source's own.
_SENTENCE = rf"[—―–-]+ ?[A-Z][a-z']*(?: [a-z][a-z',;]*){{2,}}[.!?][\s{MARK}]*$"
_ATTRIBUTION = re.compile(
    rf"(?:\n\s*|(?<=[.!?\"”{MARK}]) (?!{_SENTENCE}))(?:(?:[—―–]|---?) ?(?![a-z])|Source:)[^\n]{{0,200}}\s*$"
    rf"|\n\n[A-Z][^\n]{{0,60}}(?:, \d{{4}}|\(\d{{4}}\)|, pp?\. ?\d+)[ {MARK}]*\s*$"
)
_ATTRIBUTION_BELOW = re.compile(rf"\s*(?:[—―–]|--|Source:|(?:\([^()]{{1,80}}\)\.?)?[\s{MARK}]*\.?\s*$)")
_ASIDE = re.compile(
    rf"\s?\((?:[^()]*(?:\b{LABELLED}|emphasis|italics)|[A-Z\d][^()]*(?<![a-z] )\d|[A-Z]\w+ \d|\d+(?=\)))[^()]*\)\.?$"
)
_CLOSING_BRACKET = re.compile(r"(?<=[.!?\"”]) ?(?=\([^()]{1,80}\)\s*$)")
_NAME = re.compile(r"(?!(?:The|An?) )(?:[^\W\da-z][\w.'’-]* ){1,3}([^\W\da-z][\w'’-]+)")
_GAP_BEFORE_REFERENCE = re.compile(r"\W{0,2}")
_INTRODUCTION = re.compile(rf"[:：][\s{MARK}]*$")


def blocks_of(
    paragraphs: Sequence[Paragraph], titles: Container[str], entries: Container[str] = (), in_note: bool = False
) -> Iterator[Block]:
    """`titles` are those of known works, as `title_key` gives them, and `entries` the numbers that may be cited."""
    at = 0
    while at < len(paragraphs):
        first = at + _introduces(paragraphs, at)
        if paragraphs[first].kind != "block_quote":
            run = _run_on(paragraphs, at)
            yield _running_text(_joined(run) if run[1:] else run[0], titles, entries, in_note)
            at += len(run)
            continue
        last = first + 1
        while last < len(paragraphs) and paragraphs[last].kind == "block_quote" and not paragraphs[last].opens:
            last += 1
        end = last + (last < len(paragraphs) and _attributes(paragraphs[last]))
        yield _block_quote(paragraphs[at:first], paragraphs[first:last], paragraphs[last:end], titles, entries)
        at = end


def _introduces(paragraphs: Sequence[Paragraph], at: int) -> bool:
    if [each.kind for each in paragraphs[at : at + 2]] != ["text", "block_quote"]:
        return False
    ending = paragraphs[at].text[-100:]
    return bool(_INTRODUCTION.search(ending) or _SAYS.search(plain(ending))) or MARK in ending


def _attributes(paragraph: Paragraph) -> bool:
    return paragraph.kind == "text" and len(paragraph.text) < 300 and bool(_ATTRIBUTION_BELOW.match(paragraph.text))


def _overwritten(text: str, spans: Sequence[tuple[int, int, str]]) -> str:
    return spliced(text, ((start, end, character * (end - start)) for start, end, character in spans))


def _masked(text: str, found: Sequence[Mention]) -> str:
    def is_author(mention: Mention) -> bool:
        return any(each.in_text and each.kind != "url" for each in mention.references[:1])

    return _overwritten(text, [(each.start, each.end, _AUTHOR if is_author(each) else MARK) for each in found])


def _paired(paragraph: Paragraph) -> tuple[list[Span], list[int]]:
    return paired(_overwritten(paragraph.text, [(start, end, OPAQUE) for start, end in paragraph.code]))


def _trimmed(text: str, start: int, end: int) -> Span:
    words = text[start:end]
    return end - len(words.lstrip(f" \t\n\xa0\u202f{MARK}")), start + len(words.rstrip(f" \t\n\xa0\u202f{MARK}"))


def _run_on(paragraphs: Sequence[Paragraph], at: int) -> Sequence[Paragraph]:
    """A paragraph with those that go on with its last quotation, which opens each of them and closes only the last."""
    end = at + 1
    while end < len(paragraphs) and paragraphs[end].kind == "text" and paragraphs[end].text[0] in '"“«„':
        text, unbalanced = paragraphs[end - 1].text, _paired(paragraphs[end - 1])[1]
        if not unbalanced or text[unbalanced[-1]] != paragraphs[end].text[0] or MARK in text[unbalanced[-1] :]:
            break
        end += 1
    return [paragraphs[at], *(replace(each, text=" " + each.text[1:]) for each in paragraphs[at + 1 : end])]


def _running_text(paragraph: Paragraph, titles: Container[str], entries: Container[str], in_note: bool) -> Block:
    pairs, unbalanced = _paired(paragraph)
    found = mentions(paragraph, pairs, entries)
    text, quotations = _masked(paragraph.text, found), list[Quotation]()
    for start, end in pairs:
        words = _trimmed(text, start + 1, end - 1)
        quoted = plain(text[slice(*words)])
        if not re.search(r"\w", quoted):
            continue
        before, after = plain(text[max(0, start - 80) : start].replace(_AUTHOR, MARK)), text[end : end + 250]
        said, cited = bool(_SAYS.search(before) or _SAID_AFTER.match(text, end)), _references_at(found, text, end)
        if not said and (
            (in_note and _is_title_in_note(quoted, before, cited)) or (not cited and _is_slogan(quoted, before))
        ):
            continue
        linked = _is_link_text(paragraph, words)
        sure = said or not (linked or _is_name(quoted, before, after, titles, any(map(_has_page, cited))))
        if not sure and not (cited and title_key(quoted) not in titles and _may_be_quoted(quoted, before, linked)):
            continue
        whose = _WHOSE.match(text, end)
        quotations.append(Quotation(words, (start, end), (start, whose.end() if whose else end), said, sure))
    return Block(paragraph, text, found, quotations, unbalanced)


def _is_link_text(paragraph: Paragraph, words: Span) -> bool:
    """The mark of a link begins where the link does."""
    marks = (at for at in (words[1], words[1] + 1) if at in paragraph.marks)
    return any(paragraph.starts[at] <= paragraph.starts[words[0]] for at in marks)


def _references_at(found: Sequence[Mention], text: str, end: int) -> list[Reference]:
    """Those that follow a closing mark at once."""
    at = bisect_left(found, end, key=lambda each: each.start)
    return (
        found[at].references if at < len(found) and _GAP_BEFORE_REFERENCE.fullmatch(text, end, found[at].start) else []
    )


def _has_page(reference: Reference) -> bool:
    """A number alone in round brackets may as well be a count."""
    return bool(reference.locator) and not (reference.name == IBID and reference.locator[0].isdigit())


def word_count(words: str) -> int:
    return len(re.findall(f"[{SPACELESS}]{{2}}|[^\\s{SPACELESS}]+", words))


def _is_title_in_note(quoted: str, before: str, cited: list[Reference]) -> bool:
    """As in: Lund, "A note on the tides," Port Review 3."""
    if any(each.kind in ("key", "cite", "src") for each in cited):
        return False
    if not before:
        return quoted.endswith(",") and not quoted[0].islower()
    return bool(re.search(r"[,.;)，。；]$" if not quoted[0].islower() else r"\b[A-Z]\w*[,.]$", before))


def _is_slogan(quoted: str, before: str) -> bool:
    spaceless = len(re.findall(f"[{SPACELESS}]", quoted))
    return 0 < spaceless <= _LONGEST_SLOGAN and not before.endswith((":", "：")) and not re.search("[。！？]", quoted)


def _may_be_quoted(quoted: str, before: str, linked: bool) -> bool:
    """Whether words that look like a name are worth looking for, since a reference follows them at once."""
    count, names = word_count(quoted), _NAMES.search(before)
    if _has_capitals(quoted):
        return False
    if linked or names:
        return count > LONGEST_IDIOM and (quoted[0].islower() or not linked) and (not names or bool(names["example"]))
    return count > (1 if quoted[0].islower() else LONGEST_IDIOM)


def _has_capitals(quoted: str) -> bool:
    """As a title has."""
    major = [word for word in re.findall(r"[^\W\d_][\w'’-]*", quoted) if not _SMALL_WORDS.fullmatch(word)]
    return len(major) > 1 and all(word[0].isupper() for word in major) and not quoted.isupper()


def _is_name(quoted: str, before: str, after: str, titles: Container[str], has_page: bool) -> bool:
    """Whether it is a title, a term or a scare quote. A term that is given with its page is a quotation."""
    count = word_count(quoted)
    if title_key(quoted) in titles or (_NAMES.search(before) and not (has_page and quoted[0].islower())):
        return True
    if not has_page and (count < _LEAST_WORDS or (count <= _LONGEST_LABEL and _ARTICLE.search(before))):
        return True
    if not quoted[0].isupper():
        return False
    capitals = _has_capitals(quoted)
    if not capitals and _OPENING.search(before) and _CLOSING.match(after):
        return False
    return capitals or bool(_BEFORE_TITLE.search(before) or _AFTER_TITLE.match(after))


def _joined(paragraphs: Sequence[Paragraph]) -> Paragraph:
    whole = Paragraph("text", "\n\n".join(each.text for each in paragraphs), array("q"), array("q"), {})
    for each in paragraphs:
        at = len(whole.starts)
        whole.marks.update((at + index, references) for index, references in each.marks.items())
        whole.code += [(at + start, at + end) for start, end in each.code]
        whole.starts += each.starts + each.ends[-1:] * 2
        whole.ends += each.ends + each.ends[-1:] * 2
    return whole


def _block_quote(
    above: Sequence[Paragraph],
    quoted: Sequence[Paragraph],
    below: Sequence[Paragraph],
    titles: Container[str],
    entries: Container[str],
) -> Block:
    """Each reference in a block quote ends a quotation."""
    whole = _joined([*above, *quoted, *below])
    start = sum(len(each.text) + 2 for each in above)
    end = len(whole.text) - sum(len(each.text) + 2 for each in below)
    lead = _running_text(above[0], titles, entries, False) if above else Block(whole, "", [], [], [])
    # A bracket after the last stop stands beside the quotation, so "(4)" is a page there.
    bracket = _CLOSING_BRACKET.search(whole.text, max(start, end - 100), end)
    beside = [(bracket.start(), bracket.start())] if bracket else []
    found = [each for each in mentions(whole, beside, entries) if each.start >= start]
    attribution = _ATTRIBUTION.search(_masked(whole.text, found), max(start + 1, end - 250), end)
    last = attribution.start() if attribution else end
    # A reference in plain words is the source's own, unless it ends the block.
    closing = start + len(_masked(whole.text, found)[start:last].rstrip(f" \n.,;{MARK}"))
    introduced = bool(above and (_INTRODUCTION.search(tail := above[0].text[-100:]) or _SAYS.search(plain(tail))))
    # It is the source's own there too, if it has no page and the writer has just given a key.
    given = lead.mentions[-1].references if introduced and lead.mentions else []
    keyed = any(work.kind == "key" and not work.aside for work in given)
    found = [each for each in found if not (keyed and each.start < last and _is_unpaged_description(each, whole))]
    found = [*lead.mentions, *(each for each in found if each.start >= closing or each.start in whole.marks)]
    text = _masked(whole.text, found)
    links = {each.start: _link_text(whole, each) for each in found if each.start >= last}
    sure = not links or not all(_NAME.fullmatch(words) for words in links.values())
    if person := next((each for each in found if _is_page_of_person(links.get(each.start, ""), each)), None):
        # A work may follow the name at once. Later links say who the person is, as in "founder of".
        ends = (each for each in found if each.start > person.start and links.get(each.start))
        work = [each for each in ends if not text[person.end : each.start - len(links[each.start])].strip(' ,:("“')]
        found = [each for each in found if not links.get(each.start) or each in work]
    stops = [each for each in found if start <= each.start < last and not any(work.in_text for work in each.references)]
    cuts = [start, *(at for each in stops for at in each[:2]), last]
    pieces = [
        piece._replace(sure=sure)
        for a, b in zip(cuts[::2], cuts[1::2], strict=True)
        if re.search(r"\w", text[a:b])
        for piece in _block_pieces(text, a, b)
    ]
    if pieces:
        said = bool(attribution or below or _SAYS.search(lead.words((max(0, start - 80), start))))
        pieces[-1] = pieces[-1]._replace(extent=(pieces[-1].extent[0], len(text)), said=said)
        if introduced and not any(each.start >= closing for each in found) and not stops:
            colon = len(lead.text.rstrip(f" \n:：{MARK}")) - 1
            colon = max(colon, 0, *(each.extent[1] for each in lead.quotations[-1:]))
            pieces[0] = pieces[0]._replace(extent=(colon, pieces[0].extent[1]))
        elif above and not any(each.start >= start for each in found):
            pieces = [each._replace(sure=False) for each in pieces]  # the work named above is only a guess
    return Block(whole, text, found, [*lead.quotations, *pieces], lead.unbalanced)


def _is_unpaged_description(mention: Mention, paragraph: Paragraph) -> bool:
    return mention.start not in paragraph.marks and not any(each.locator for each in mention.references)


def _link_text(paragraph: Paragraph, mention: Mention) -> str:
    """The words of a link to the web. Its mark begins where the link does."""
    if not all(each.kind == "url" and each.in_text and "://" in each.name for each in mention.references):
        return ""
    first = mention.start
    while first and paragraph.starts[first - 1] >= paragraph.starts[mention.start]:
        first -= 1
    return paragraph.text[first : mention.start].strip()


def _is_page_of_person(words: str, link: Mention) -> bool:
    """Whether a name links to an address that ends in that name, as a home page or a biography does."""
    name = _NAME.fullmatch(words)
    return bool(name and name[1].casefold() in link.references[0].name.rstrip("/").rpartition("/")[2].casefold())


def _block_pieces(text: str, start: int, end: int) -> list[Quotation]:
    if text[start - 1 : start] == MARK:  # the punctuation after a reference ends the piece before
        start = end - len(text[start:end].lstrip(".,;"))
    outer = first, last = _trimmed(text, start, end)
    if (aside := _ASIDE.search(text, max(first + 1, last - 100), last)) is not None:
        last = aside.start()
    # What follows a whole quotation in marks says whose it is, or quotes some more.
    pairs = [(first + a + 1, first + b - 1) for a, b in paired(text[first:last])[0] if b - a > 2]
    if not pairs or pairs[0][0] != first + 1 or 2 * (pairs[0][1] + 1 - first) <= last - first:
        return [Quotation((first, last), outer, outer, False)]
    more = [(a, b) for a, b in pairs[1:] if not _is_title_in_note(text[a:b], plain(text[max(0, a - 40) : a - 1]), [])]
    spans = [pairs[0], *(each for each in more if not _has_capitals(text[slice(*each)]))]
    edges = [outer[0], *(a - 1 for a, _ in spans[1:]), outer[1]]
    return [Quotation(span, each, each, False) for span, each in zip(spans, pairwise(edges), strict=True)]
