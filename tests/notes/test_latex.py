import random

import pytest

from cite2site.notes import latex
from cite2site.notes.prose import MARK, OPAQUE, Reference


def read(text):
    return latex.read("paper.tex", text, text.encode())


def printed(text):
    return [each.text.replace(MARK, "@").replace(OPAQUE, "?") for each in read(text).paragraphs]


def references(paragraphs):
    return [each for paragraph in paragraphs for marked in paragraph.marks.values() for each in marked]


def cited(text):
    return [(each.name, each.locator) for each in references(read(text).paragraphs)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("``It's `safe'\\,'' -- or---not", "“It’s ‘safe’ ” – or—not"),
        ("``a `b'''", "“a ‘b’”"),
        ('"`Gr"o"se"\' \\glqq ja\\grqq{} \\og oui \\fg{}', "“Größe” “ja” “oui”"),
        (r"\S~4 \pounds5 20\textdegree", "§ 4 £5 20°"),
        ('a "sound" wall', 'a "sound" wall'),
        (r"caf\'e \c{c}a na\"{\i}ve \v Sk \ss{} Bj\o rn \'\i a", "café ça naïve Šk ß Bjørn ía"),
        (r"a~b \ldots{} c\dots d 5\% \& \$3", "a b … c… d 5% & $3"),
        ("one%\n  word, two % gone\n  words\nmore", "oneword, two words more"),
        (r"\emph{not} {\bf so} \textcolor{red}{safe}\label{x}\index{y} \odd[1]{at all}", "not so safe at all"),
        (r"is \never safe, see \ref{a}", "is ? safe, see ?"),
        (r"$21$ mm, $5\%$, $\alpha$, $x^2$, \(\frac{1}{2}\), $\text{a $b$}$ end", "21 mm, 5%, α, ?, ?, ? end"),
        (r"\enquote{a \enquote{b}} \say{c} \foreignquote{german}{d} \enquote*{e}", "“a ‘b’” “c” “d” ‘e’"),
        (r"\textins{T}he \textelp{} wall \textelp{it} is", "[T]he […] wall […] [it] is"),
        (r"\newcommand{\w}{the \x\xspace}\def\x{wall}So \w is", "So the wall is"),
        (r"\newcommand{\q}[2]{``#1''\cite{#2}}\newcommand\note[1]{}\q{safe}{k}\note{\cite{no}}.", "“safe”@."),
        (r"\newif\ifd\ifd a\else b\fi\dtrue\ifd c\else d\fi", "b c"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}a \be x \ee b", "a ? b"),
    ],
)
def test_words_are_those_that_would_be_printed(source, expected):
    assert printed(source) == [expected]
    assert read(source).problems == []


@pytest.mark.parametrize(
    "hidden",
    [
        "% \\cite{no} [cite:no]\n",
        r"\verb|\cite{no} { %|",
        r"\lstinline{\cite{no}}",
        r"\mintinline{tex}|\cite{no}|",
        r"\texttt{[cite:no]}",
        "\\begin{verbatim}\n\\cite{no} { $\n\n\\end{verbatim}",
        "\\begin{lstlisting}[language=C]\n\\cite{no}\n\\end{lstlisting}",
        r"$\cite{no}$ $$\cite{no}$$ \[\cite{no}\] \begin{align*}\cite{no}\end{align*}",
        "\\iffalse \\ifx\\a\\b \\else \\fi { \n\n\\cite{no} \\fi",
        r"\newcommand{\unused}{\cite{no}}",
    ],
)
def test_code_comments_and_formulas_hold_no_references(hidden):
    text = rf"\cite{{a}} {hidden} \cite{{b}}"
    assert cited(text) == [("a", ""), ("b", "")]
    assert read(text).problems == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\citep*[see][pp.~4--6]{a, b_c}", [("a", ""), ("b_c", "pp. 4–6")]),
        (r"\Autocite[see][]{a--b}", [("a--b", "")]),
        ("\\footcite [\\pno~4] {a,%\n b}", [("a", ""), ("b", "p. 4")]),
        (r"\cites(see)()[4]{a}[cf.][5]{b}{c} {d}", [("a", "4"), ("b", "5"), ("c", "")]),
        (r"\volcite{2}[4]{a}", [("a", "4")]),
        (r"\textcquote[4]{a}[.]{words}", [("a", "4")]),
        (r"\textquote[{\cite[4]{a}}]{words}", [("a", "4")]),
        (r"[cite:my\_wall] [src:ABC, p.~4] [cite: 12]", [("my_wall", ""), ("ABC", "p. 4")]),
        (
            r"\url{https://a.org/x%20y#z} \href{https://b.org/a\_b}{it}",
            [("https://a.org/x%20y#z", ""), ("https://b.org/a_b", "")],
        ),
        (r"\setcitestyle{round}\href{mailto:a@b.org}{write}", []),
    ],
)
def test_references_have_their_keys_and_locators(source, expected):
    assert cited(source) == expected


def test_only_some_commands_name_the_authors():
    found = references(read(r"\citet{a} \Textcite{a} \citeauthor{a} \citep{a} \citealp{a}").paragraphs)
    assert [each.in_text for each in found] == [True, True, True, False, False]


def test_nocite_gives_no_sentence_a_reference():
    body, listed = read(r"The wall \nocite{a,*}moves.").paragraphs
    assert (body.text, listed.kind, references([listed])) == ("The wall moves.", "heading", [Reference("key", "a")])


@pytest.mark.parametrize(
    ("source", "reference"),
    [
        ("\\begin{quote}\n[T]he wall\\cite[4]{a}\n\\end{quote}", Reference("key", "a", "4")),
        (r"\begin{displaycquote}[4]{a} {[T]}he wall \end{displaycquote}", Reference("key", "a", "4")),
        (r"\begin{displayquote}[Lund 2001]{[T]}he wall\end{displayquote}", Reference("description", "Lund 2001")),
        (r"\blockcquote[4]{a}{[T]he wall}", Reference("key", "a", "4")),
        (r"\epigraph{[T]he wall}{--- Lund, \emph{Walls}}", Reference("description", "Lund, Walls")),
    ],
)
def test_a_block_quote_has_its_attribution(source, reference):
    found = read(f"Before: {source} after").paragraphs
    assert [(each.kind, each.text) for each in found] == [
        ("text", "Before:"),
        ("block_quote", f"[T]he wall{MARK}"),
        ("text", "after"),
    ]
    assert references(found) == [reference]


def test_a_whole_document():
    found = read(r"""\documentclass{book}\addbibresource[x]{my refs.bib}\title{Hidden \cite{no}}
\begin{document}
\section*[short]{Walls}
It moves.\footnote{See \cite[4]{a}.

Or not.} Still.\footnotemark
\footnotetext{Later.}
\begin{itemize}[nosep]\item One \item[b)] Two\end{itemize}
\input{one}\input two.tex \include{three}\subfile{four}\import{parts/}{five}
\bibliography{a,b.bib}
\begin{thebibliography}{9}
\bibitem[Lund(2001)]{a} A. Lund.

\newblock The Wall.
\bibitem{b} Berg.
\end{thebibliography}
\end{document} \cite{no}""")
    assert [(each.kind, each.text) for each in found.paragraphs] == [
        ("heading", "Walls"),
        ("text", f"It moves.{MARK} Still.{MARK}"),
        ("text", "One"),
        ("text", "b) Two"),
    ]
    notes = [[each.text for each in found.footnotes[call.name]] for call in references(found.paragraphs)]
    assert notes == [[f"See {MARK}.", "Or not."], ["Later."]]
    assert [each.text for each in found.includes] == ["one", "two.tex", "three", "four", "parts/five"]
    assert [each.text for each in found.bibliographies] == ["my refs.bib", "a.bib", "b.bib"]
    assert {key: each.text for key, each in found.entries.items()} == {"a": "A. Lund. The Wall.", "b": "Berg."}
    assert found.problems == []


def test_words_know_their_place():
    text = "% x\nSo ``caf\\'e is\n  \\emph{not} safe''~\\cite[4]{a}."
    (paragraph,) = read(text).paragraphs
    assert text[slice(*paragraph.span(4, paragraph.text.index("”")))] == "caf\\'e is\n  \\emph{not} safe"
    (at,) = paragraph.marks
    assert text[slice(*paragraph.span(at, at + 1))] == "\\cite[4]{a}"


@pytest.mark.parametrize(
    "fault",
    [
        r"\emph{a",
        r"\footnote{a",
        r"\cite{a b",
        r"\enquote{a",
        r"\section{a",
        "a}",
        "$5",
        r"\iffalse",
        r"\[x",
        r"\begin{quote}",
    ],
)
def test_what_is_unbalanced_spoils_only_its_paragraph(fault):
    found = read(f"First.\n\nBad {fault} here.\n\n``Safe'' \\cite{{k}}.")
    assert [8 <= each.offset < 13 + len(fault) for each in found.problems] == [True]
    assert (found.paragraphs[-1].kind, found.paragraphs[-1].text) == ("text", f"“Safe” {MARK}.")
    assert [each.name for each in references(found.paragraphs) if each.kind == "key"] == ["k"]


@pytest.mark.parametrize("source", [r"\def\a{\a\a}\a", r"\def\a#1{\a{x#1}}\a{}", "\\enquote{" * 999 + "}" * 999])
def test_endless_macros_and_nesting_are_problems(source):
    found = read(source + "\n\nLast.")
    assert found.problems
    assert found.paragraphs[-1].text == "Last."


def test_any_mixture_is_read_with_places_inside_the_file():
    signs = r"{ } [ ] $ #1 \' \\ \ % word \( \) \verb| \def \a \let \newcommand \iffalse \else \fi \item \input"
    commands = r"\cite \cites \footnote \enquote \bibitem \href \url{x} \epigraph \textelp"
    pieces = [*signs.split(), *commands.split(), r"\begin{quote}", r"\end{quote}", r"\begin{document}"]
    chance = random.Random(1)
    for _ in range(3000):
        text = "".join(chance.choices([*pieces, " ", "\n\n"], k=20))
        for each in read(text).paragraphs:
            assert len(each.text) == len(each.starts) == len(each.ends)
            assert all(0 <= start <= end <= len(text) for start, end in zip(each.starts, each.ends, strict=True)), text
            assert all(each.text[at] == MARK for at in each.marks)
