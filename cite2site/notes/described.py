"""The works that a footnote's own words describe. Only the usual forms of a reference are read; the rest is left."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from ..ledger.source import SourceFields
from .note import Link

ITALIC, LINK = "\ue002\ue003", "\ue004\ue005"
"""The pairs of characters that stand around words in italics, and around a link's own words."""

_LONGEST = 1000
_ENCLOSED = rf'"[^"]{{0,300}}"|“[^“”]{{0,300}}”|\([^()]{{0,300}}\)|{ITALIC[0]}[^{ITALIC}]*{ITALIC[1]}'
_A_LINK = rf"{LINK[0]}[^{LINK}]*{LINK[1]}"
_PART = re.compile(rf"(?:{_A_LINK}|{_ENCLOSED}|(?!\. See )[^;])+")
_SEE = re.compile(r"[\s.]*(?:(?i:see(?: also)?|also|cf\.|sources?:|e\.g\.),?\s+)*")
_NOT_A_NAME = r"(?:According|As|But|For|From|However|Ibid|In|Notes?|On|Per|Quoted|Sources?|Data|Reference|Via|Thus)\b"
_WORD = r"(?:(?![a-zß-ÿ])[^\W\d_][\w'’-]*+|(?:of|for|the|on|and|de|del|van|von|der|da|di|la|le)\b|&|et al\b)"
_AUTHORS = (
    rf"(?!{_NOT_A_NAME}|[a-z])(?P<authors>{_WORD}(?:(?:(?<=\b\w)\.|(?<=\bal)\.|(?<=\b[JS]r)\.)?,? ?{_WORD}){{0,40}})"
)
_TITLE = (
    rf"(?P<title>\"[^\"]{{3,300}}\"|“[^“”]{{3,300}}”|{ITALIC[0]}[^{ITALIC}]{{3,300}}{ITALIC[1]}"
    rf"|{LINK[0]}[^{LINK}]{{3,300}}{LINK[1]})"
)
_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATED = rf"\.?,? \({_YEAR}[a-z]?(?:, {_MONTH}(?: \d\d?)?)?\)[.,:]? "
_FORMS = [
    re.compile(form)
    for form in (
        _AUTHORS + _DATED + _TITLE,
        # APA sets an article's title as a plain sentence, before the journal's name in italics.
        rf"{_AUTHORS}(?<=\b\w){_DATED}(?P<title>[^.{ITALIC}{LINK}]{{8,300}})\. (?={ITALIC[0]})",
        rf"{_AUTHORS}(?:\.?,|\.| [-–—]) {_TITLE}",
        _TITLE,
    )
]
# Before the year may come a journal, its numbers, a place and a publisher, but no sentence.
_IMPRINT = re.compile(
    rf"(?:(?![a-z])[^\W_]++|(?:of|for|the|on|and|in|no|vol|eds?|pp?|arXiv)\b|[^\w{LINK}]|{LINK}){{0,60}}?"
    rf"(?:\(|[,.] |\b{_MONTH} |(?<=[,.][\"”]) |^ ){_YEAR}(?=\)|[.,;:](?!\d)|\s*$)"
)
_GOES_ON = re.compile(r" (?!(?:in|at|available|eds?|vol|pp?|doi|arXiv)\b)[a-z]+ [a-z]")
"""Words after a title that make it a part of a sentence."""
_TITLE_IN_LINK = re.compile(rf'{LINK[0]}["“]([^"“”]+)["”](,? [(A-Z][^"“”]*\d{{4}}\)?){LINK[1]}')
_NOT_PUBLISHED = re.compile(r"(?i)\b(?:accessed|retrieved|updated|archived|visited|founded)\b")
_INITIALS = re.compile(r"([^,&]+), ((?:[^\W\d_]\.[ -]?)+)(?:,? (?:& |and )?|,|$)")
_PERSON = re.compile(r"(?:[^\W\d_a-z][\w'’.-]* ){1,2}(?:(?:de|van|von|der) )*[^\W\d_a-z][\w'’-]+")
_DOI = re.compile(rf"(?i)\bdoi:? ?{LINK[0]}?(10\.\d{{4,9}}/[^\s\"<>{LINK}{ITALIC}]+)")
_DOI_LINK = re.compile(r"(?i)https?://(?:dx\.)?doi\.org/(10\.\d{4,9}/[^\s?]+)")


def described(words: str, links: Sequence[Link]) -> Iterator[SourceFields]:
    """`words` are marked with `ITALIC` and `LINK`, and `links` has an item for each link in them."""
    done = 0
    for part in _PART.findall(words):
        own = links[done : (done := done + part.count(LINK[0]))]
        if work := _work(part[:_LONGEST], own):
            yield work
            own = own[bool(work.url) :]
        yield from map(of_link, own)


def of_link(link: Link) -> SourceFields:
    doi = _DOI_LINK.fullmatch(link.url)
    return SourceFields(type="webpage", title=link.title, url=link.url, doi=doi and re.sub(r"\s", "", unquote(doi[1])))


def _work(part: str, links: Sequence[Link]) -> SourceFields | None:
    """The one that a part begins with. A link is its own only if no other title or sentence comes between them."""
    part = part[lead.end() :] if (lead := _SEE.match(part)) else part
    if not (match := next(filter(None, (form.match(part) for form in _FORMS)), None)):
        doi = _doi(part)
        return SourceFields(type="article", title=f"doi:{doi}", doi=doi) if doi and not links else None
    found, rest = match.groupdict(), part[match.end() :]
    authors, written = _names(found.get("authors") or ""), found["title"]
    if inner := _TITLE_IN_LINK.fullmatch(written):
        written, rest = inner[1].join(LINK), inner[2] + rest
    imprint = _IMPRINT.match(rest)
    year = found.get("year") or (imprint and not _NOT_PUBLISHED.search(imprint[0]) and imprint["year"])
    near = re.split(r"[\"“] ?\w|\b[a-z]+ [a-z]+ [a-z]+\b", rest)[0]
    link = of_link(links[0]) if links and LINK[0] in written + near else None
    doi = (link and link.doi) or _doi(near)
    title = re.sub(f"[{ITALIC}{LINK}]", "", written).strip()
    title = (title[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', title) else title).strip()
    title = title if LINK[0] in written and title[-1:] != "," else title.rstrip(",.")
    # Quotation marks and italics have other uses, so they alone make no work.
    is_work = (
        (authors and (year or doi or link)) or (written[0] in '"“' and (year or doi)) or (link and LINK[0] in written)
    )
    if not is_work or not re.search(r"\w", title) or _GOES_ON.match(rest):
        return None
    url = link.url if link else None
    kind = "webpage" if url and not doi else "book" if written[0] == ITALIC[0] else "article"
    return SourceFields(type=kind, title=title, authors=authors, year=int(year) if year else None, url=url, doi=doi)


def _doi(words: str) -> str | None:
    doi = match[1].rstrip(".,;:'”]") if (match := _DOI.search(words)) else ""
    doi = doi[:-1].rstrip(".") if doi.endswith(")") and doi.count(")") > doi.count("(") else doi
    return doi if doi.partition("/")[2] else None


def _names(written: str) -> tuple[str, ...]:
    """Only initials show which word is a family name. Any other name is kept whole, as it may be an organisation's."""
    listed = re.sub(r",? et al$", "", written)
    others = ("et al.",) * (listed != written)
    listed += "." * bool(re.search(r"\b\w$", listed))
    if listed and not _INITIALS.sub("", listed):
        return (*(f"{family.strip()}, {given.strip()}" for family, given in _INITIALS.findall(listed)), *others)
    people = re.split(r",? (?:and|&) |, ", listed)
    if all(map(_PERSON.fullmatch, people)):
        return (*people, *others)
    return (f"{{{listed}}}" if "," in listed else listed, *others) if listed else ()
