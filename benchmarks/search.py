"""Search of many PDFs, against `status` of ten citations and against a tenth as many files."""

import random
import shutil
import time
from pathlib import Path

from . import corpus
from .measure import C2S, Cost, c2s, least, require, side_by_side, timed
from .report import Report, compared

FILES, PAGES, LINES = 50, 10, 50


def _library(folder: Path, files: int, rows: list[corpus.Row]) -> None:
    from reportlab.pdfgen.canvas import Canvas

    folder.mkdir()
    chance, words = random.Random(2), " ".join(row["quote"].rstrip(".") for row in rows).split()
    for number in range(files):
        canvas = Canvas(str(folder / f"{number}.pdf"))
        for _ in range(PAGES):
            for line in range(LINES):
                text = " ".join(chance.choices(words, k=12))
                canvas.drawString(30, 800 - 15 * line, f"{text}." if line % 2 else text.capitalize())
            canvas.showPage()
        canvas.save()
    timed(folder, C2S, "init")
    time.sleep(2)  # a file that has only just changed is hashed by every search


def _costs(folder: Path, text: str) -> tuple[Cost, Cost]:
    """Of a first search, and of a later one."""
    shutil.rmtree(folder / ".c2s" / "local" / "cache", ignore_errors=True)
    cold = c2s(folder, "search", text)
    require(len(cold.answer["hits"]) == 10, "The search found too little.")
    return cold.cost, least([c2s(folder, "search", text).cost for _ in range(3)])


def run(folder: Path) -> Report:
    rows = corpus.make(folder / "words", 500)
    corpus.cited(small := folder / "small", 10)
    _library(few := folder / "few", FILES, rows)
    _library(many := folder / "many", 10 * FILES, rows)
    text = " ".join(rows[0]["quote"].split()[:4])
    (cold, warm), (cold_many, warm_many) = _costs(few, text), _costs(many, text)
    against_status = side_by_side(
        lambda _: timed(few, C2S, "search", text)[0], lambda _: timed(small, C2S, "status")[0]
    )
    pairs = [
        (f"warm search of {FILES} PDFs / status of ten citations", against_status, 2),
        ("first search of ten times the files", (cold_many.wall, cold.wall), 12),
        ("warm search of ten times the files", (warm_many.wall, warm.wall), 12),
        ("its memory, in MiB", (warm_many.mebibytes, warm.mebibytes), 12),
        ("the first search's memory, in MiB", (cold_many.mebibytes, cold.mebibytes), 12),
    ]
    return compared(f"Search, with PDFs of {PAGES} pages", pairs)
