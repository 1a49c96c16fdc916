"""What the fields of reference managers and hyperlinks refer to."""

import base64
import json
import re
from typing import Any, Literal, NamedTuple

from ..prose import Reference

_CITATION = re.compile(r"\s*(?:ADDIN\s+)?(?:ZOTERO_ITEM|(?:Mendeley Citation\S*\s+)?CSL_CITATION)", re.IGNORECASE)
_ENCODED = "MENDELEY_CITATION_v3_"
_BIBLIOGRAPHY = re.compile(
    r"\s*(?:ADDIN\s+)?(?:ZOTERO_BIBL|Mendeley Bibliography|(?:CSL_)?BIBLIOGRAPHY\b|EN\.REFLIST)", re.IGNORECASE
)
_LISTING = re.compile(r"\s*(?:TOC|INDEX|TOA)\b", re.IGNORECASE)
_LINK = re.compile(r'\s*HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]\S*))(?:\s+\\l\s+"([^"]*)")?', re.IGNORECASE)
_NO_WORK = re.compile(r"#|mailto:|tel:", re.IGNORECASE)


class Meaning(NamedTuple):
    kind: Literal["citation", "link", "bibliography", "listing", "damaged", "other"]
    references: list[Reference] = []


def meaning(code: str) -> Meaning:
    if _CITATION.match(code) or code.startswith(_ENCODED):
        try:
            encoded = code.removeprefix(_ENCODED)
            record = (
                base64.b64decode(encoded).decode()
                if encoded != code
                else code[code.index("{", code.find("CSL_CITATION") + 1) :]
            )
            return _citation(json.JSONDecoder(strict=False).raw_decode(record)[0]["citationItems"])
        # The record is another program's, and may have any shape.
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return Meaning("damaged")
    if (link := _LINK.match(code)) and not _NO_WORK.match(target := link[1] or link[2]):
        return Meaning("link", [Reference("url", f"{target}#{link[3]}" if link[3] else target)])
    return Meaning("bibliography" if _BIBLIOGRAPHY.match(code) else "listing" if _LISTING.match(code) else "other")


def _citation(items: list[dict[str, Any]]) -> Meaning:
    """Without the works' records, the words that the field shows are all there is to go by."""
    if not items or not all(isinstance(item.get("itemData"), dict) for item in items):
        return Meaning("other")
    found = [
        Reference("csl", json.dumps(item["itemData"]), _locator(item), bool(item.get("author-only"))) for item in items
    ]
    return Meaning("citation", found)


def _locator(item: dict[str, Any]) -> str:
    if not (locator := str(item.get("locator") or "").strip()):
        # Writers often type the page as a suffix.
        suffix = str(item.get("suffix") or "").strip(" ,:")
        return suffix if re.fullmatch(r"(?:pp?\.\s*)?\d+(?:[-–]\d+)?", suffix) else ""
    label = item.get("label") or "page"
    return f"{'p.' if label == 'page' else label} {locator}" if not locator.startswith(("p.", "pp.")) else locator
