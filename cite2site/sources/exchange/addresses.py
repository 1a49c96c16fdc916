"""URLs and DOIs as a record spells them."""

import re
from urllib.parse import quote, unquote

from ...ledger.receipt import is_url
from ...ledger.urls import public_url, work_url

# Older DOIs have a part in angle brackets.
_ADDRESS = r"(?:[^\s\"<>]|<\d[^\s<>]{0,80}>)+"
DOI = re.compile(rf"(?i)\b(?:doi:? ?)?(10\.\d{{4,9}}/{_ADDRESS})")
URL = re.compile(rf"https?://{_ADDRESS}")
_DOI_LINK = re.compile(r"(?i)(?:https?://)?(?:dx\.|www\.)?doi\.org/(.+)")
_DOI_LABEL = re.compile(r"(?i)^doi:? ?")


def clean_url(url: str) -> str:
    if not is_url(url) or not work_url(url):
        return url
    _, mark, fragment = url.partition("#")
    return re.sub(r"[<> ]", lambda match: quote(match[0]), public_url(url) + mark + fragment)


def clean_doi(doi: str) -> str:
    link = _DOI_LINK.fullmatch(doi)
    return unquote(link[1]) if link else _DOI_LABEL.sub("", doi)


def dois_in(text: str) -> list[str]:
    """In lower case."""
    return [trimmed(unquote(found)).lower() for found in DOI.findall(text)]


def trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    address = address.rstrip(".,;:'”’]}")
    return address[:-1].rstrip(".,;:") if address.endswith(")") and address.count(")") > address.count("(") else address
