"""The part of a reference that names a place in the work, such as "p. 4" or "ch. 2"."""

import re

_LABEL = (
    r"(?:(?:[Pp]p?|pg|S|ch(?:aps?)?|sec(?:t|s)?|paras?|ll?|figs?|vols?|arts?|fols?|cols?|bk|pt|nn?|vv?)\."
    r"|pp?(?= ?\d)|§§?|¶¶?"
    r"|(?i:page|chapter|section|paragraph|line|figure|table|slide|volume|verse|part|book|note)s?\b)"
)
_NUMBER = r"(?:[A-Z]?\d{1,6}(?:\.\d{1,3}){0,4}[a-z]?|[ivxlc]{1,8}|[IVXLC]{1,8})(?: ?ff?\b\.?)?(?!\w)"
_NUMBERS = rf"{_NUMBER}(?:(?:\s?(?:--?|[–—])\s?|,\s?|\sand\s){_NUMBER}){{0,8}}"
LABELLED = rf"{_LABEL}\s?{_NUMBERS}(?:,\s{_LABEL}\s?{_NUMBERS}){{0,2}}"
LOCATOR = rf"(?:{LABELLED}|(?=[\divxlc]){_NUMBERS})"

PAGES = rf"(?:[Pp]p?\.|pp?(?= ?\d)|pg\.|[Pp]ages?\b)\s?{_NUMBERS}"

_LEADING = re.compile(rf"[\s,:]*(?:\{{([^{{}}]*)\}}|(?:at\s)?({LOCATOR}))")
# A bare number counts only after a comma or colon, and not where it could be the year.
_TRAILING = re.compile(
    rf"(?:[\s,(]+({LABELLED})\)?|(?:[,:]|(?<=,)[\"”’']|\sat)\s?(?!(?:1[5-9]|20)\d\d\b)(?=\d)({_NUMBERS}))[\s.]*$"
)


def leading_locator(words: str) -> str:
    """The one that opens what follows a key, as in ", p. 4, emphasis added"."""
    match = _LEADING.match(words)
    return " ".join((match[1] or match[2] or "").split()) if match else ""


def pages_among(words: str) -> str:
    """Those that stand anywhere in a key's remark, as in "emphasis added, p. 4"."""
    match = re.search(rf"\b{PAGES}", words)
    return match[0] if match else ""


def without_locator(words: str) -> tuple[str, str]:
    """A note's words, and the locator that ended them."""
    match = _TRAILING.search(words, max(0, len(words) - 80))
    # After a colon, a range is all the pages of an article.
    if not match or (match[2] and re.search(r"^:.*[-–]|, (?:1[5-9]|20)\d\d$", match[0].rstrip(". "))):
        return words, ""
    return words[: match.start()] + match[0][:1] * (match[0][0] in "\"”’'"), match[1] or match[2]
