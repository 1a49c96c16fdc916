"""Words as they are compared in a ranking: without case, accents, endings or thousands separators."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from Stemmer import Stemmer

from ..anchoring.stream import SPACELESS

_ACCENTS = re.compile("[\u0300-\u036f\xad]")
# `\w` leaves out the vowel signs of Indic scripts.
_WORD = re.compile(
    rf"\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)?|(?:[^\W\d_{SPACELESS}]|[\u0900-\u0963\u0981-\u0dff])+"
    rf"|(?:(?=[\w\u0e31-\u0ecd\u102b-\u103e\u17b6-\u17d3])[{SPACELESS}])+"
)
_IS_SPACELESS = re.compile(f"[{SPACELESS}]").match
_WRAPPED = re.compile(rf"\n(?<=[{SPACELESS}]\n)\s*(?=[{SPACELESS}])")
_BROKEN = re.compile(r"-(?<=[^\W\d_]-)\n\s*(?=[a-zß-ÿ])")
_COMMON = """
a about after also an and any are as at be been being but by can could did do does for from had has have he her here
him his how i if in into is it its may more of on or other our over s she should so some such t than that the their
them then there these they this those to under up us was we were what when where which while who whom whose will with
would you your
"""
NUMBER_WORDS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
nineteen twenty
"""
ORDINALS = """
zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
sixteenth seventeenth eighteenth nineteenth twentieth
"""
_MONTHS = "january february march april june july august september october november december"
_SAME = {word: str(value) for words in (NUMBER_WORDS, ORDINALS) for value, word in enumerate(words.split())}
_SAME |= {month[:3]: month for month in _MONTHS.split()} | {"sept": "september"}


def plain(text: str, hyphenated: bool = False) -> str:
    """A passage on one line. With `hyphenated`, words that the typesetter broke are whole again."""
    if "\n" in text:
        text = _WRAPPED.sub("", _BROKEN.sub("", text) if hyphenated else text)
    return " ".join(text.split())


def terms(text: str) -> list[str]:
    """In order. A script without spaces gives each pair of neighbouring characters."""
    return list(chain.from_iterable(map(_terms_between_spaces, text.split())))


@lru_cache(1 << 16)
def _terms_between_spaces(text: str) -> tuple[str, ...]:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return tuple(term for word in _WORD.findall(text.casefold()) for term in _terms_of(word))


def _terms_of(word: str) -> tuple[str, ...]:
    if word[0].isdigit():
        return (re.sub(r"^0+(?=\d)|,", "", word),)
    if _IS_SPACELESS(word):
        return tuple(word[at : at + 2] for at in range(max(1, len(word) - 1)))
    # One stemmer cannot serve two threads, and a new one without a cache costs next to nothing.
    return (Stemmer("english", 0).stemWord(_SAME.get(word, word)),)


def is_spaceless(term: str) -> bool:
    return bool(_IS_SPACELESS(term))


COMMON = frozenset(terms(_COMMON))
"""English words that show no likeness by themselves. In other languages, only their frequency discounts them."""
