"""Whether an ellipsis or a bracket may have changed the sense. These are word lists, and no reading of the text."""

import re
from collections import Counter

from .letters import letters
from .pieces import OPAQUE, Gap
from .stream import SPACELESS
from .wording import NOTE_MARK

_NEGATIONS = frozenset(
    [
        "not",
        "no",
        "never",
        "neither",
        "nor",
        "none",
        "nothing",
        "nobody",
        "nowhere",
        "cannot",
        "without",
        "hardly",
        "scarcely",
        "barely",
        "rarely",
        "seldom",
        "unable",
        "unlikely",
        "non",
        "only",
        "unless",
        "except",
        "excluding",
        "nicht",
        "nie",
        "niemals",
        "nichts",
        "niemand",
        "weder",
        "ohne",
        "kaum",
        "nur",
        "außer",
        "ausser",
        "kein",
        "keine",
        "keinen",
        "keinem",
        "keiner",
        "keines",
        "ne",
        "pas",
        "jamais",
        "aucun",
        "aucune",
        "rien",
        "sans",
        "ni",
        "guère",
        "sauf",
        "seulement",
        "nunca",
        "jamás",
        "nada",
        "nadie",
        "ningún",
        "ninguno",
        "ninguna",
        "tampoco",
        "sin",
        "sólo",
        "solo",
        "solamente",
        "salvo",
        "excepto",
        "não",
        "nem",
        "nenhum",
        "nenhuma",
        "ninguém",
        "sem",
        "apenas",
        "somente",
        "exceto",
        "mai",
        "nessun",
        "nessuno",
        "nessuna",
        "niente",
        "senza",
        "né",
        "soltanto",
        "tranne",
        "niet",
        "geen",
        "nooit",
        "niets",
        "niemand",
        "zonder",
        "alleen",
        "behalve",
        "tenzij",
        "inte",
        "ej",
        "ikke",
        "aldrig",
        "ingen",
        "utan",
        "uden",
        "bez",
        "nigdy",
        "tylko",
        "не",
        "нет",
        "ни",
        "никогда",
        "ничего",
        "нельзя",
        "без",
        "только",
        "кроме",
        "δεν",
        "μην",
        "όχι",
        "değil",
        "yok",
        "لا",
        "لم",
        "لن",
        "ليس",
        "غير",
        "إلا",
        "לא",
        "אין",
        "नहीं",
    ]
)
_NEGATING = re.compile(
    r"n't\b|\bn'|[不没沒未無无非勿莫仅僅只]|除了|除外|ない|なかっ|なく|ません|ず[、。に]|だけ|のみ|以外|않|없|못|아니|ไม่"
)
_FIGURE = re.compile(
    r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)"
    r"teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion)\b|[二三四五六七八九十百千万萬亿億]+"
)
# A year in parentheses and the number of a section are no quantities.
_POINTER = re.compile(
    r"\([^()]*\b(?:1[5-9]|20)\d\d[a-z]?\)|\b(?:section|chapter|table|figure|fig\.|equation|page|pp?\.) ?\(?\d[\d.]*"
)
# What a bracket commonly replaces: pronouns, articles, and the forms of "be", "have" and "do".
_REPLACEABLE = frozenset(
    [
        "i",
        "me",
        "my",
        "we",
        "us",
        "our",
        "you",
        "your",
        "he",
        "him",
        "his",
        "she",
        "her",
        "it",
        "its",
        "they",
        "them",
        "their",
        "this",
        "that",
        "these",
        "those",
        "there",
        "here",
        "who",
        "which",
        "whom",
        "mine",
        "ours",
        "yours",
        "theirs",
        "itself",
        "themselves",
        "himself",
        "herself",
        "ourselves",
        "myself",
        "the",
        "a",
        "an",
        "such",
        "former",
        "latter",
        "s",
        "am",
        "is",
        "are",
        "was",
        "were",
        "be",
        "been",
        "being",
        "has",
        "have",
        "had",
        "do",
        "does",
        "did",
        "ich",
        "wir",
        "er",
        "sie",
        "es",
        "ihn",
        "ihm",
        "ihr",
        "ihre",
        "ihnen",
        "sein",
        "seine",
        "uns",
        "unser",
        "unsere",
        "dies",
        "diese",
        "dieser",
        "dieses",
        "der",
        "die",
        "das",
        "den",
        "dem",
        "je",
        "nous",
        "il",
        "ils",
        "elle",
        "elles",
        "lui",
        "leur",
        "leurs",
        "son",
        "sa",
        "ses",
        "ce",
        "cet",
        "cette",
        "ces",
        "cela",
        "le",
        "la",
        "les",
        "l",
        "notre",
        "nos",
        "yo",
        "él",
        "ella",
        "ellos",
        "ellas",
        "su",
        "sus",
        "esto",
        "este",
        "esta",
        "eso",
        "el",
        "los",
        "las",
        "ele",
        "ela",
        "eles",
        "elas",
        "isso",
        "egli",
        "lei",
        "loro",
        "questo",
        "questa",
        "hij",
        "zij",
        "ze",
        "het",
        "wij",
        "dit",
        "dat",
        "я",
        "мы",
        "он",
        "она",
        "оно",
        "они",
        "его",
        "её",
        "их",
        "это",
        "我",
        "你",
        "他",
        "她",
        "它",
        "们",
        "們",
        "其",
        "这",
        "這",
        "那",
        "此",
        "些",
        "的",
        "彼",
        "女",
        "ら",
        "私",
        "こ",
        "そ",
        "あ",
        "れ",
        "の",
    ]
)
_DEMONSTRATIVES = frozenset(["this", "these", "those", "such"])
_ENDING = re.compile(r"(?:i?e[sd]|ing|ly|'s|e[nmr]|[sdeyn])$")
_REMARK = re.compile(r"\W*(?:sic|ママ|原文如此|.*\b(?:emphasis|italics|omitted|hervorhebung)\b.*)?\W*", re.IGNORECASE)
_WORD = re.compile(rf"[{SPACELESS}](?<=\w)|[^\W_{SPACELESS}]+")
_BRACKET, _NUMBERED = re.compile(r"\[[^\[\]]*\]"), re.compile(r"\[\d[\d.,:– -]*\]")
_CLAUSE_END = re.compile(r"[.,;:!?](?! ?\d)|[。，、；：！？—]")


def copies_bracket(gap: Gap, hidden: str) -> bool | None:
    """Where a bracket is the source's own, as `[16]` may be: whether it was copied rightly and hides nothing."""
    theirs = _BRACKET.findall(hidden)
    numbered = any(map(_NUMBERED.fullmatch, theirs)) and any(map(_NUMBERED.fullmatch, gap.marks))
    if gap.elides or not (numbered or set(theirs) & set(gap.marks)):
        return None
    if _WORD.findall(hidden) == _WORD.findall("".join(gap.marks)):
        return True
    # Beside another bracket, it may well have words left out.
    return None if len(gap.marks) > len(theirs) else False


def is_doubtful(gap: Gap, hidden: str, stem: str = "") -> bool:
    """`hidden` is what the source has in the gap. `stem` is the start of a word that ends in a bracket."""
    added = " ".join(mark[1:-1] for mark in gap.brackets if not _REMARK.fullmatch(mark)).lower()
    hidden = NOTE_MARK.sub("", stem + hidden).lower()
    added = stem.lower() + added
    if _negations(hidden) != _negations(added):
        return True
    was, put = set(_FIGURE.findall(_POINTER.sub("", hidden))), set(_FIGURE.findall(added))
    if was - put or (was and put - was):
        return True
    if OPAQUE in gap.marks:
        # Where the source has nothing, the formula or command is the writer's addition.
        return not gap.elides and (not hidden.strip() or len(re.findall(r"[^\W\d_]{4,}", hidden)) > 1)
    # An empty bracket, or one with a remark, leaves words out as an ellipsis does.
    return bool(added) and not gap.elides and not _may_replace(_WORD.findall(added), _WORD.findall(hidden))


def beside(gap: Gap, text: str, before: bool) -> str:
    """What a gap at one end of a quotation is taken to hide, of the text on that side: the rest of the clause."""
    clauses = _CLAUSE_END.split(text)
    clause = clauses[-1] if before else clauses[0]
    own = re.search(rf"(?:{_BRACKET.pattern} ?)+$" if before else rf"^(?:[ .,]*{_BRACKET.pattern})+", text)
    if own and copies_bracket(gap, own[0]) is not None:
        return own[0]
    if gap.elides or _negations(clause.lower()):
        return clause
    # A bracket stands for about as many words as it has. A remark stands for none.
    count = sum(len(_WORD.findall(mark)) for mark in gap.brackets if not _REMARK.fullmatch(mark))
    words = list(_WORD.finditer(clause))
    if not (words and count):
        return ""
    words = words[-count:] if before else words[:count]
    nearest = words[-1 if before else 0]
    if nearest[0].lower() in _REPLACEABLE:
        words = [nearest]
    return clause[words[0].start() :] if before else clause[: words[-1].end()]


def negation_cut_off(source: str, writer: str) -> str:
    """The "not" that ends the source's words before a quotation, unless the writer's words before it deny too."""
    last = re.search(r"\b(?:not|never|no|cannot|\w+n['’]t)(?=\s+$)", source[-30:], re.IGNORECASE)
    return last[0] if last and not _negations(writer.lower().replace("’", "'")) else ""


def instead_of_first_part(source: str, first_part: str) -> str:
    """The source's words before the second part of an interrupted quotation, unless they end as the first part does."""
    ending = letters(" ".join(re.split(r"\]|…|\.\.\.", first_part)[-1].split()[-2:])).lower()
    return "" if letters(source).lower().endswith(ending) else " ".join(["…", *source.split()[-8:]])


def _negations(text: str) -> Counter[str]:
    words = Counter(word for word in re.findall(r"[\w\u0900-\u097f]+", text) if word in _NEGATIONS)
    return words + Counter(_NEGATING.findall(text))


def _may_replace(added: list[str], hidden: list[str]) -> bool:
    """Whether the bracket only says who is meant, or keeps the words in another form."""
    if hidden and hidden[0] in _DEMONSTRATIVES and len(hidden) <= 2:
        return True
    stems = {form for word in added for form in _stems(word)}
    return all(word in _REPLACEABLE or stems & _stems(word) for word in hidden)


def _stems(word: str) -> set[str]:
    stem = _ENDING.sub("", word)
    return {word, *((stem, re.sub(r"(.)\1$|e$", r"\1", stem)) if len(stem) > 2 else ())}
