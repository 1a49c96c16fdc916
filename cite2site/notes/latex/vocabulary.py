"""What LaTeX and its usual packages print."""

import re
from functools import cache

from ..prose import OPAQUE


def _each(names: str, value: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), value)


SIGNS = {
    **{"``": "“", "''": "”", "'''": "’”", "`": "‘", "'": "’", "--": "–", "---": "—", "~": " ", "&": " "},
    # German shorthands.
    **{'"`': "“", "\"'": "”", '"<': "“", '">': "”", '"=': "-", '"~': "-", '"|': "", '""': "", '"-': ""},
    **{f'"{letter}': printed for letter, printed in zip("aouAOUsz", "äöüÄÖÜßß", strict=True)},
}
SYMBOLS = {
    **{char: char for char in "#$%&_{}"},
    **dict.fromkeys(("", " ", "\t", ",", ";", ":"), " "),
    **_each("space quad qquad enspace thinspace nobreakspace newline newblock hfill and", " "),
    **_each("ldots dots textellipsis cdots dotsc dotso", "…"),
    **_each("glqq flqq og textquotedblleft guillemotleft guillemetleft", "“"),
    **_each("grqq frqq fg textquotedblright guillemotright guillemetright", "”"),
    **_each("glq flq lq textquoteleft", "‘"),
    **_each("grq frq rq textquoteright", "’"),
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    **{"textquotesingle": "'", "textquotedbl": '"', "slash": "/", "hyp": "-", "textbackslash": "\\"},
    **{"S": "§", "P": "¶", "pounds": "£", "euro": "€", "dag": "†", "ddag": "‡", "copyright": "©"},
    **{"pno": "p.", "ppno": "pp.", "psq": " f.", "psqq": " ff.", "bibrangedash": "–"},
    **_each(
        "- / @ ! relax protect xspace noindent indent centering raggedright raggedleft em it bf sc rm sf tt sl itshape"
        " bfseries scshape upshape slshape mdseries rmfamily sffamily ttfamily normalfont selectfont tiny scriptsize"
        " footnotesize small normalsize large Large LARGE huge Huge smallskip medskip bigskip vfill hline toprule"
        " midrule bottomrule maketitle tableofcontents listoffigures listoftables appendix frontmatter mainmatter"
        " backmatter newpage clearpage cleardoublepage pagebreak nopagebreak linebreak nolinebreak allowbreak nobreak"
        " unskip ignorespaces leavevmode sloppy makeatletter makeatother begingroup endgroup tightlist singlespacing"
        " onehalfspacing doublespacing phantomsection nopp expandafter global long",
        "",
    ),
}
ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
UNPRINTED = {
    **_each(
        "label index glossary vspace hspace phantom hphantom vphantom usepackage RequirePackage documentclass color"
        " bibliographystyle citestyle setcitestyle pagestyle thispagestyle pagenumbering hypersetup graphicspath"
        " includeonly selectlanguage todo marginpar lstset tikzset captionsetup cline cmidrule rowcolor cellcolor"
        " textcolor colorbox foreignlanguage hyperlink hypertarget raisebox scalebox rotatebox parbox bibinfo bibfield"
        " lstinputlisting verbatiminput author date affiliation email markright newcounter stepcounter hyphenation",
        "{",
    ),
    **_each(
        "setlength addtolength setcounter addtocounter fontsize multicolumn multirow resizebox rule markboth"
        " inputminted defcitealias newtheorem DeclareMathOperator",
        "{{",
    ),
    **_each(
        "addcontentsline definecolor newenvironment renewenvironment NewDocumentCommand RenewDocumentCommand", "{{{"
    ),
    **_each("printbibliography hyperref makebox framebox", ""),
}
"""The arguments that are no prose. Any that follow them are."""
COMPUTED = {
    *("ref", "eqref", "pageref", "autoref", "cref", "Cref", "vref", "nameref", "includegraphics", "ensuremath"),
    *("gls", "Gls", "glspl", "Glspl", "ac", "acp", "acs", "acl", "acf", "acrshort", "acrlong", "acrfull", "si", "unit"),
}
"""What they print is not in their argument."""
HEADINGS = {"title", "part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"}
QUOTING = re.compile(r"enquote|say|(?P<language>foreign|hyphen|hybrid)?(?P<form>text|block|display|)(?P<keyed>c?)quote")
"""The commands and environments of csquotes and dirtytalk."""
QUOTE_ENVIRONMENTS = {"quote", "quotation", "quoting", "verse"}
CITING = re.compile(r"cite(?!text|reset|index|tracker|color|font|name?font|dash|punct|mid|left|right)\w*|\w+cite[spt]?")
NAMES_AUTHORS = re.compile(r"cite(?:t|alt|a|author\w*|fullauthor|asnoun|n)|(?:text|new|name|tvol)cites?")
MATHS = re.compile(r"equation|(?:fl|x|xx)?align(?:at)?|gather|multline|(?:IEEE)?eqnarray|(?:display|d)?math|mathpar")
TABLES = {"tabular": 1, "longtable": 1, "tabular*": 2, "tabularx": 2, "tabulary": 2, "tabu": 1}
ENVIRONMENT_ARGUMENTS = {
    **TABLES,
    **dict.fromkeys(("thebibliography", "minipage", "multicols", "subfigure", "otherlanguage", "spacing"), 1),
    **dict.fromkeys(("wrapfigure", "wraptable", "adjustwidth", "list"), 2),
}


def symbol(name: str) -> str:
    """The character that a command without arguments prints."""
    return _characters().get(name, OPAQUE)


@cache
def _characters() -> dict[str, str]:
    from pylatexenc import latex2text, latexencode

    written = {
        found[1] or found[2]: chr(code)
        for code, command in reversed(latexencode.get_builtin_uni2latex_dict().items())
        if (found := re.fullmatch(r"\\([A-Za-z]+)|\\ensuremath\{\\([A-Za-z]+)\}", command))
    }
    read = {each.macroname: each.simplify_repl for each in latex2text.get_default_latex_context_db().iter_macro_specs()}
    return written | {name: text for name, text in read.items() if isinstance(text, str) and len(text) == 1}
