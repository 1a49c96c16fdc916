"""Targets for the user's own writing: whole runs of `verify`, and the references that `adopt` reads."""

from functools import cache
from pathlib import Path

import msgspec
import seeds

from cite2site import Repository
from cite2site.adopt.references import Page

WORK = "The wall is not safe in winter. It rose by 1.2 million tonnes, as the surveyor had feared.\n"
LIBRARY = "@book{lund, title={The Wall}, author={Lund, A.}, year=2001, file={wall.txt}}\n"
MARKDOWN = """---
bibliography: library.bib
---
It says “The wall is … safe in [w]inter” [@lund, p. 4; -@other]. "It rose," said @lund, "by 1.2 million tonnes".
A 5" pipe isn't «as the surveyor had feared» (Lund 2001, 4).[^a] See [3], [it](wall.txt) and ^[„a“ *The Wall*].

> The wall is not safe. <!-- [@x] --> `[@y]`
>
> — Lund [@lund]

[^a]: Lund, *The Wall* (2001), 4. https://example.org/wall

## References

[3] A. Lund, "The Wall", 2001.
"""
LATEX = r"""\documentclass{article}\addbibresource{library.bib}\newcommand{\q}[2][x]{``#2''}
\begin{document}\input{other} % \cite{no}
It says \q{The wall is \dots{} safe} \citep[see][p.~4]{lund,other}. \textcquote[4]{lund}{It rose by $1.2$ million}.
\begin{quote}The wall is not safe.\footnote{\textcite{lund}} \verb|\cite{a}|\end{quote}\iffalse \cite{b}\fi
\begin{thebibliography}{9}\bibitem{other} K\"onig, \emph{Tides}.\end{thebibliography}\end{document}
"""
DOCS = """See `a.py:2-3`, [it](https://example.org/o/r/blob/0123abc/a.py#L2-L3) and [that][r].

[r]: src/a.py#L1

.. code-block:: python

   def retry(times): return times + 1 and more

```py
def retry(times): return times + 1 and more
```
"""


@cache
def _folder():
    (folder := Path("writing").resolve()).mkdir()
    (folder / "wall.txt").write_text(WORK)
    (folder / "library.bib").write_text(LIBRARY)
    return folder


def verify(name, data, wrap=bytes):
    (_folder() / name).write_bytes(wrap(data))
    answer = Repository(_folder(), cwd=_folder(), required=False).verify([name], bibliography=["library.bib"])
    msgspec.json.encode(answer)
    for item in answer.items:
        assert item.passages or item.verdict not in ("verbatim", "faithful"), "a pass without its words"


def word_seeds():
    from test_docx import field, instruction, p, package

    cited = field(
        instruction('ADDIN ZOTERO_ITEM CSL_CITATION {"citationItems":[{"itemData":{"title":"The Wall"}}]}'), "(1)"
    )
    body = p("It says “The wall is not safe” ", cited, '<w:r><w:footnoteReference w:id="1"/></w:r>')
    return [seeds.unpacked(package(body, footnotes=f'<w:footnote w:id="1">{p("Lund 2001, 4.")}</w:footnote>'))]


def references(data):
    text = data.decode(errors="replace").replace("\r", "\n")
    for name in ("a.md", "a.rst"):
        for each in Page(name, text).references():
            assert 0 <= each.span[0] <= each.span[1] <= len(text)
