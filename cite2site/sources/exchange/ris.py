"""RIS, as EndNote, Zotero and publishers write it. Each entry becomes a CSL item."""

import re
from collections import defaultdict

from . import Broken, Parsed, Raw, csl, dates
from .plain import one_line
from .refusal import entry_name

START = re.compile(r"^[ \t]*TY\s{1,2}[-–]", re.MULTILINE)
_TAGGED = re.compile(r"\s*([A-Z][A-Z0-9])\s{1,2}[-–](?:\s(.*)|$)")
_TYPES = {
    **{"JOUR": "article-journal", "EJOUR": "article-journal", "JFULL": "periodical", "INPR": "article-journal"},
    **{"MGZN": "article-magazine", "NEWS": "article-newspaper", "CONF": "paper-conference"},
    **{"CPAPER": "paper-conference", "BOOK": "book", "EBOOK": "book", "EDBOOK": "book", "CHAP": "chapter"},
    **{"ECHAP": "chapter", "ENCYC": "entry-encyclopedia", "DICT": "entry-dictionary", "RPRT": "report"},
    **{"THES": "thesis", "UNPB": "manuscript", "MANSCPT": "manuscript", "PAT": "patent", "STAND": "standard"},
    **{"CASE": "legal_case", "STAT": "legislation", "BILL": "bill", "HEAR": "hearing", "ELEC": "webpage"},
    **{"WEB": "webpage", "BLOG": "post-weblog", "SOUND": "song", "VIDEO": "motion_picture", "MAP": "map"},
    **{"MPCT": "motion_picture", "DATA": "dataset", "COMP": "software", "PCOMM": "personal_communication"},
}
_TEXTS = {
    **{"title": "TI T1 CT", "container-title": "T2 JF JO BT JA J2", "collection-title": "T3", "title-short": "ST"},
    **{"volume": "VL", "issue": "IS", "edition": "ET", "publisher": "PB", "publisher-place": "CY", "DOI": "DO"},
    **{"URL": "UR", "abstract": "AB N2", "language": "LA", "genre": "M3", "number-of-volumes": "NV", "note": "N1"},
}
_PEOPLE = {"author": "AU A1", "editor": "A2 ED", "collection-editor": "A3", "translator": "A4"}
_Tags = defaultdict[str, list[str]]


def parse(text: str) -> Parsed:
    parsed = Parsed([], [])
    tags: _Tags = defaultdict(list)
    last, first = "", 0

    def close(ended: bool) -> None:
        where = entry_name(len(parsed.entries) + len(parsed.broken) + 1, "".join(tags["ID"][:1]))
        if not ended or not tags["TY"]:
            cause = f"it has no {'TY' if ended else 'ER'} line"
            parsed.broken.append(Broken(f"{where}, line {first}", first, cause, "Export it again, or add the line."))
        else:
            citekey = one_line(_take(tags, "ID")) or None
            parsed.entries.append(Raw(where, first, citekey, csl.original_of(_item(tags))))
        tags.clear()

    for number, line in enumerate(text.split("\n"), 1):
        if not (tagged := _TAGGED.match(line)):
            if tags and line.strip():  # a value goes on, and EndNote lists keywords and files one a line
                tags[last][-1:] = (
                    [tags[last][-1], line.strip()]
                    if last in ("KW", "L1", "UR")
                    else [f"{tags[last][-1]} {line.strip()}"]
                )
        elif tagged[1] == "ER":
            if tags:
                close(True)
        else:
            if tagged[1] == "TY" and "TY" in tags:
                close(False)
            first, last = first if tags else number, tagged[1]
            tags[last].append((tagged[2] or "").strip())
    if tags:
        close(False)
    return parsed


def _take(tags: _Tags, names: str) -> str:
    return next((tags[name].pop(0) for name in names.split() if tags[name] and tags[name][0]), "")


def _take_all(tags: _Tags, names: str) -> list[str]:
    return [value for name in names.split() for value in tags.pop(name, []) if value]


def _item(tags: _Tags) -> csl.Item:
    kind = _TYPES.get(tags["TY"][0].upper(), "document")
    item: csl.Item = {"type": kind, **{name: _take(tags, names) for name, names in _TEXTS.items()}}
    if kind == "book":  # its second title is its series, unless it has no other
        item["collection-title" if item["title"] else "title"] = item.pop("container-title") or item["collection-title"]
    for role, names in _PEOPLE.items():
        item[role] = [_person(name) for name in _take_all(tags, names)]
    item["page"] = "-".join(filter(None, (_take(tags, "SP"), _take(tags, "EP"))))
    item["ISSN" if kind.startswith("article") else "ISBN"] = _take(tags, "SN")
    item["keyword"], item["file"] = ", ".join(_take_all(tags, "KW")), _take_all(tags, "L1")
    year, day = _take(tags, "PY Y1"), "".join(tags["DA"][:1])
    item["issued"] = _date(_take(tags, "DA") if re.match(r"\d{4}", day) and day.startswith(year[:4]) else year)
    item["accessed"] = _date(_take(tags, "Y2"))
    item["custom"] = {"ris": {name: values for name, values in tags.items() if any(values)}}
    return {name: value for name, value in item.items() if value}


def _person(name: str) -> csl.Item:
    family, given, suffix = (part.strip() for part in [*name.split(",", 2), "", ""][:3])
    return (
        {"family": family, "given": given, **({"suffix": suffix} if suffix else {})} if given else {"literal": family}
    )


def _date(text: str) -> csl.Item | None:
    parts = dates.recorded(text.strip("/ ")).parts
    return {"date-parts": [parts]} if parts else {"literal": text} if text.strip("/ ") else None
