"""`verify` of a manuscript that quotes many PDFs, against only extracting their text."""

import random
import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics

from .measure import C2S, c2s, require, side_by_side, timed
from .report import Goal, Report, compared

WORKS, PAGES, QUOTATIONS_A_WORK = 50, 20, 6
_LINES = 55
_BARE = (
    "import glob, pypdfium2 as p\n"
    "for name in glob.glob('*.pdf'): [page.get_textpage().get_text_range() for page in p.PdfDocument(name)]"
)


def _pages(chance: random.Random, sentences: list[str]) -> Iterator[list[str]]:
    for _ in range(PAGES):
        yield textwrap.wrap(" ".join(chance.sample(sentences, 60)), 95, break_on_hyphens=False)[:_LINES]


def make(folder: Path, works: int) -> None:
    """The prose is that of Python's own manual. Every tenth quotation has a word too many."""
    from reportlab.pdfgen.canvas import Canvas

    chance, entries, paragraphs = random.Random(1), [], list[str]()
    prose = " ".join(" ".join(topics.values()).split()).split(". ")
    sentences = [f"{each}." for each in prose if len(each) > 60 and each.replace(" ", "").replace(",", "").isalpha()]
    folder.mkdir()
    for work in range(works):
        canvas, pages = Canvas(str(folder / f"{work}.pdf")), list(_pages(chance, sentences))
        for lines in pages:
            for number, line in enumerate(lines):
                canvas.drawString(30, 800 - 14 * number, line)
            canvas.showPage()
        canvas.save()
        entries.append(f"@article{{work{work}, title={{Work {work}}}, file={{{work}.pdf}}}}\n")
        for page in chance.sample(range(PAGES), QUOTATIONS_A_WORK):
            words = " ".join(pages[page][10:12]).split()
            words[8:8] = ["purple"] * (len(paragraphs) % 10 == 0)
            paragraphs.append(f"It says that “{' '.join(words)}” [@work{work}, p. {page + 1}].")
    (folder / "library.bib").write_text("".join(entries), "utf-8")
    (folder / "paper.md").write_text("\n\n".join(["---\nbibliography: library.bib\n---", *paragraphs]), "utf-8")
    timed(folder, C2S, "init")
    (folder / ".c2s" / "policy.toml").write_text('[check.severity]\nquotation_altered = "warning"\n')


def _verify(folder: Path, cached: bool) -> float:
    if not cached:
        shutil.rmtree(folder / ".c2s" / "local" / "cache", ignore_errors=True)
    seconds, printed = timed(folder, C2S, "verify", "paper.md")
    require(b"%d altered" % (WORKS * QUOTATIONS_A_WORK // 10) in printed, f"Wrong verdicts: {printed[-200:]!r}")
    return seconds


def run(folder: Path) -> Report:
    make(usual := folder / "usual", WORKS)
    make(large := folder / "large", 10 * WORKS)
    first = side_by_side(lambda _: _verify(usual, False), lambda _: timed(usual, sys.executable, "-c", _BARE)[0], 3)
    again = min(_verify(usual, True) for _ in range(3)), first[0]
    shutil.rmtree(usual / ".c2s" / "local" / "cache")
    small, big = (c2s(each, "verify", "paper.md").cost for each in (usual, large))
    report = compared(
        f"{WORKS * QUOTATIONS_A_WORK} quotations of {WORKS} PDFs of {PAGES} pages",
        [("verify / bare pypdfium2", first, 1.5), ("verify again / the first run", again, 1 / 5)],
    )
    growth = [
        Goal("ten times the size: CPU", big.cpu / small.cpu, 12),
        Goal("ten times the size: memory", big.mebibytes / small.mebibytes, 12),
    ]
    return report._replace(goals=[*report.goals, *growth])
