"""Which fields of an entry describe the work, and which are its reader's own. An unknown field is private."""

import re

from ...ledger.source import Original
from . import Pairs
from .addresses import clean_url

_BIBTEX = """abstract addendum address afterword annotator archiveprefix author authortype bookauthor bookpagination
    booksubtitle booktitle booktitleaddon chapter commentator crossref date day doi edition editor editora editoratype
    editorb editorbtype editorc editorctype editortype eid entryset entrysubtype eprint eprintclass eprinttype
    eventdate eventtitle eventtitleaddon foreword holder howpublished hyphenation ids indexsorttitle indextitle
    institution introduction isan isbn ismn isrn issn issue issuesubtitle issuetitle iswc journal journalsubtitle
    journaltitle key keywords label langid langidopts language lccn location mainsubtitle maintitle maintitleaddon
    month mrnumber nameaddon number numpages articleno options organization origdate origlanguage origlocation
    origpublisher origtitle pages pagetotal pagination part pmcid pmid primaryclass publisher pubstate related
    relatedstring relatedtype reprinttitle school series shortauthor shorteditor shorthand shortjournal shortseries
    shorttitle sortkey sortname sorttitle sortyear subtitle title titleaddon translator type url urldate venue version
    volume volumes xdata xref year"""
_CSL = """abstract accessed archive archive-place archive_collection archive_location author authority available-date
    chair chapter-number citation-key citation-label collection-editor collection-number collection-title compiler
    composer container-author container-title container-title-short contributor curator dimensions director division
    DOI edition editor editorial-director event event-date event-place event-title executive-producer genre guest host
    illustrator interviewer ISBN ISSN issue issued journalAbbreviation jurisdiction keyword language medium narrator
    number number-of-pages number-of-volumes organizer original-author original-date original-publisher
    original-publisher-place original-title page page-first part-number part-title performer PMCID PMID producer
    publisher publisher-place recipient references reviewed-author reviewed-genre reviewed-title scale script-writer
    section series-creator shortTitle source status submitted subtitle supplement-number title title-short translator
    URL version volume volume-title year-suffix"""
_PUBLIC = {"bibtex": frozenset(_BIBTEX.split()), "csl": frozenset(_CSL.split())}
_ADDRESSES = ("url", "URL", "howpublished", "eprint", "doi", "DOI", "source", "archive_location")
_LOCAL = re.compile(r"(?i)(?:^|[{\"\s])(?:file:|zotero:|~?/[\w.-]+/|[a-z]\\?:[\\/]|\\\\\\\\)")
_URL = re.compile(r"(?i)https?://[^\s{}\"]+")


def split(original: Original) -> tuple[Original, Pairs]:
    """The entry without its private fields, and those."""
    known = _PUBLIC.get(original.format, frozenset())
    public: list[tuple[str, str]] = []
    private: list[tuple[str, str]] = []
    for pair in original.fields:
        hidden = pair[0] not in known or (pair[0] in _ADDRESSES and is_private_address(pair[1]))
        (private if hidden else public).append(pair)
    return Original(original.format, original.type, tuple(public)) if private else original, tuple(private)


def is_private_address(value: str) -> bool:
    """A path on someone's disk, or a URL with a password or a token."""
    if _LOCAL.search(value):
        return True
    urls = _URL.findall(value.replace("\\", "")) if "=" in value or "@" in value else ()
    return any(clean_url(url).count(sign) < url.count(sign) for url in urls for sign in "=@")
