"""What BibTeX and CSL both have a place for, beyond the fields of a record."""

from ...ledger.source import Original
from . import bibnames, bibtex, csl, latex
from .plain import untagged

# CSL's name, then BibTeX's, of which the first is the one written.
_TYPES = {
    **{"article-journal": "article", "paper-conference": "inproceedings conference", "periodical": "periodical"},
    **{"book": "book mvbook collection mvcollection proceedings mvproceedings reference mvreference manual"},
    **{"chapter": "incollection inbook bookinbook suppbook suppcollection", "entry-encyclopedia": "inreference"},
    **{"thesis": "thesis phdthesis mastersthesis", "report": "techreport report", "manuscript": "unpublished"},
    **{"pamphlet": "booklet", "patent": "patent", "dataset": "dataset", "software": "software", "review": "review"},
    **{"legislation": "legislation", "legal_case": "jurisdiction", "personal_communication": "letter"},
    **{"motion_picture": "movie video", "graphic": "artwork image", "document": "misc", "webpage": "online"},
}
_CSL_TYPES = {theirs: kind for kind, kinds in _TYPES.items() for theirs in kinds.split()}
_SUBTYPES = {"article-magazine": "magazine", "article-newspaper": "newspaper"}
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master’s thesis"}
_TEXTS = {
    **{"volume": "volume", "edition": "edition", "publisher-place": "address location", "collection-title": "series"},
    **{"ISBN": "isbn", "ISSN": "issn", "title-short": "shorttitle", "container-title-short": "shortjournal"},
    **{"chapter-number": "chapter", "number-of-volumes": "volumes", "number-of-pages": "pagetotal", "genre": "type"},
    **{"version": "version", "event-place": "venue", "status": "pubstate", "PMID": "pmid", "PMCID": "pmcid"},
    **{"note": "note", "annote": "annote annotation"},
}
_LANGUAGES = {
    **{"english": "en", "american": "en-US", "british": "en-GB", "german": "de", "ngerman": "de-DE", "french": "fr"},
    **{"spanish": "es", "italian": "it", "portuguese": "pt", "dutch": "nl", "swedish": "sv", "danish": "da"},
    **{"norsk": "nb", "finnish": "fi", "polish": "pl", "czech": "cs", "russian": "ru", "greek": "el", "latin": "la"},
}
_PEOPLE = {"editor": "editor", "translator": "translator", "container-author": "bookauthor"}


def converted(original: Original, parent: Original | None, plain: Original, same_type: bool) -> Original:
    """A record's `plain` entry, with what its original in the other format adds."""
    return (
        _to_csl(original, parent, plain, same_type) if plain.format == "csl" else _to_bibtex(original, plain, same_type)
    )


def _number(kind: str) -> str:
    """BibTeX has one name for three numbers."""
    if kind.startswith(("article", "periodical", "review")):
        return "issue"
    return "collection-number" if kind in ("book", "chapter", "paper-conference") else "number"


def _to_csl(original: Original, parent: Original | None, plain: Original, same_type: bool) -> Original:
    values, item = bibtex.values_of(original, parent, lambda _: None), csl.item_of(plain)
    if same_type:
        subtypes = (kind for kind, name in _SUBTYPES.items() if values.get("entrysubtype") == name)
        item["type"] = next(subtypes, _CSL_TYPES.get(original.type, item["type"]))
    # A style puts only English titles in title case.
    if language := _LANGUAGES.get(values.get("langid") or values.get("hyphenation", "")):
        item["language"] = language
    if values.get("eprint") and (values.get("eprinttype") or values.get("archiveprefix", "")).lower() == "arxiv":
        item.setdefault("URL", f"https://arxiv.org/abs/{latex.decode(values['eprint'])}")
    if original.type in _GENRES:
        item["genre"] = _GENRES[original.type]
    for name, theirs in (_TEXTS | {_number(item["type"]): "number issue"}).items():
        if text := next(filter(None, (latex.decode(values.get(each, "")) for each in theirs.split())), None):
            item[name] = text
    for role, theirs in _PEOPLE.items():
        if people := bibnames.read(values.get(theirs, "")):
            item[role] = [csl.name_parts(name) for name in people]
    if not values.get("author") and item.get("author") == item.get("editor"):  # they only stood in
        item.pop("author", None)
    return csl.original_of(item)


def _to_bibtex(original: Original, plain: Original, same_type: bool) -> Original:
    item, values = csl.item_of(original), dict(plain.fields)
    kind = csl.CROSSREF_TYPES.get(original.type, original.type)
    written = _TYPES.get(kind, plain.type).split()[0] if same_type else plain.type
    if same_type and kind in _SUBTYPES:
        values["entrysubtype"] = f"{{{_SUBTYPES[kind]}}}"
    if written in ("inproceedings", "inreference") and "journal" in values:
        values["booktitle"] = values.pop("journal")
    for name, theirs in (_TEXTS | {_number(kind): "number"}).items():
        if text := untagged(csl.text_of(item, name, lambda _: None)):
            values[theirs.split()[0]] = f"{{{latex.encode(text)}}}"
    for role, theirs in _PEOPLE.items():
        if people := csl.people_of(item, role, lambda _: None):
            values[theirs] = f"{{{bibnames.write(people)}}}"
    if not item.get("author") and values.get("author") == values.get("editor"):  # they only stood in
        values.pop("author", None)
    return Original("bibtex", written, tuple(values.items()))
