"""Find a work's own bibliography, whose titles resemble claims and support none."""

import re

from cite2site_adapters import Span

_HEADING = re.compile(
    r"""^[ \t#=*_]*+(?:\\(?:chapter|section)\*?\{)?(?:(?:\d{1,2}|[IVX]{1,4})\.?[ ]+)?
        (?:(?:selected[ ]|notes[ ]and[ ])?(?:references(?:[ ]cited|[ ]and[ ]notes)?|bibliography)|reference[ ]list
          |(?:works|literature)[ ]cited|further[ ]reading|literatur(?:verzeichnis)?|quellenverzeichnis
          |bibliogra(?:phie|f[ií]a|fie)|références(?:[ ]bibliographiques)?|refer[eê]ncias|(?:список[ ])?литератур[аы]
          |[参參]考文[献獻]|引用文献|참고[ ]?문헌)
        [ \t#=*_:}]*+(?:\[[ ]?edit[ ]?\])?$
      | \\begin\{thebibliography\}""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_ENTRY_SIGN = re.compile(r"\b(?:1[5-9]|20)\d\d(?!\d)|https?://|\bdoi\b|\\bibitem|\bpp\. ?\d|\bISBN\b")
_NEXT_PART = re.compile(
    r"^(?:#{1,6} +\w|(?:Appendi(?:x|ces)|APPENDI(?:X|CES)|Supplementary|Chapter|CHAPTER|附录|付録)\b.{0,60}$)"
    r"|\\end\{thebibliography\}",
    re.MULTILINE,
)
_FIRST_ENTRY = 350
"""A heading with no year or link within this many characters is a line of a menu or a table of contents."""
_LONGEST_ENTRY = 700


def reference_lists(text: str) -> list[Span]:
    """Each runs from its heading for as long as years and links keep coming, or to the next part of the work."""
    found: list[Span] = []
    for heading in _HEADING.finditer(text):
        if found and heading.start() < found[-1][1]:
            continue
        end, reach = heading.end(), _FIRST_ENTRY
        while (sign := _ENTRY_SIGN.search(text, end, end + reach)) and not _NEXT_PART.search(text, end, sign.end()):
            end, reach = sign.end(), _LONGEST_ENTRY
        if end > heading.end():
            found.append((heading.start(), _end_of_entry(text, end)))
    return found


def _end_of_entry(text: str, at: int) -> int:
    """The last entry's title may follow its year."""
    limit = min(len(text), at + _FIRST_ENTRY)
    part, blank = _NEXT_PART.search(text, at, limit), text.find("\n\n", at, limit)
    return min(part.start() if part else limit, blank if blank >= 0 else limit)
