"""Export, PDF, notes and the warm servers, each against what it should stay close to."""

import asyncio
import shutil
import sys
import time
from pathlib import Path

from . import corpus
from .measure import C2S, require, side_by_side, timed
from .report import Report, compared

SIZE = 10_000
_BARE_PDF = "import pypdfium2 as p; [page.get_textpage().get_text_range() for page in p.PdfDocument('long.pdf')]"
_BARE_MARKDOWN = (
    "import glob, markdown_it, mdit_py_plugins.footnote as f\n"
    "parser = markdown_it.MarkdownIt().use(f.footnote_plugin)\n"
    "for name in glob.glob('*.md'): parser.parse(open(name).read())"
)


def _export(project: Path, fresh: bool) -> tuple[float, float]:
    def export(_: int) -> float:
        if fresh:
            shutil.rmtree(project / ".c2s" / "site", ignore_errors=True)
        return timed(project, C2S, "export")[0]

    return side_by_side(export, lambda _: timed(project, C2S, "status")[0])


def _pdf(folder: Path) -> tuple[float, float]:
    from reportlab.pdfgen.canvas import Canvas

    rows = corpus.make(folder, 2000)
    canvas = Canvas(str(folder / "long.pdf"))
    for page in range(1000):
        for line in range(50):
            canvas.drawString(30, 800 - 15 * line, rows[(page * 7 + line) % len(rows)]["quote"][:90])
        canvas.showPage()
    canvas.save()
    timed(folder, C2S, "init")
    timed(folder, C2S, "cite-selection", "--artifact", "long.pdf", "--page", "500")
    return side_by_side(
        lambda _: timed(folder, C2S, "status")[0], lambda _: timed(folder, sys.executable, "-c", _BARE_PDF)[0]
    )


def _notes(folder: Path, count: int) -> float:
    folder.mkdir()
    for note in range(count):
        body = [f"Sentence {n} of page {note} stands on a source.[^{n}]\n\n" for n in range(100)]
        body += [f"[^{n}]: [Title {n}](https://example.org/{(7 * note + n) % 1000})\n" for n in range(100)]
        (folder / f"{note}.md").write_text("".join(body))
    timed(folder, C2S, "init")
    timed(folder, C2S, "register", "--all")
    return timed(folder, C2S, "check")[0]


async def _warm(project: Path, tool: str, arguments: dict[str, str]) -> float:
    from mcp import Client, StdioServerParameters

    seconds = []
    async with Client(StdioServerParameters(command=C2S, args=["mcp"], cwd=project)) as client:
        for _ in range(8):
            began = time.perf_counter()
            require(not (await client.call_tool(tool, arguments)).is_error, f"{tool} was refused.")
            seconds.append(time.perf_counter() - began)
    return min(seconds)


def _served(project: Path, tool: str, **arguments: str) -> tuple[float, float]:
    flags = [part for name, value in arguments.items() for part in (f"--{name}", value)]
    cold = min(timed(project, C2S, "--json", tool.replace("_", "-"), *flags)[0] for _ in range(5))
    return asyncio.run(_warm(project, tool, arguments)), cold


def run(folder: Path) -> Report:
    corpus.cited(project := folder / "project", SIZE)
    place = {"artifact": "000500.md", "lines": "3"}
    notes = _notes(folder / "many", 2000)
    pairs = [
        ("first export / status", _export(project, True), 3),
        ("repeated export / status", _export(project, False), 3),
        ("warm MCP lookup_actions / CLI", _served(project, "lookup_actions", **place), 1 / 5),
        ("warm MCP cite_selection / CLI", _served(project, "cite_selection", **place), 1 / 5),
        ("warm MCP status / CLI", _served(project, "status"), 1 / 5),
        ("warm MCP check / CLI", _served(project, "check"), 1 / 5),
        ("status of a PDF of 1,000 pages / bare pypdfium2", _pdf(folder / "pdf"), 1.5),
        ("check of 2,000 notes of 100 footnotes / of 200", (notes, _notes(folder / "few", 200)), 12),
        ("the same / their bare parse", (notes, timed(folder / "many", sys.executable, "-c", _BARE_MARKDOWN)[0]), 1.5),
    ]
    return compared(f"Features, with {SIZE:,} citations", pairs)
