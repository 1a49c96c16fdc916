"""From a save to the new page of `serve`, against a full export and build."""

import json
import subprocess
import sys
import time
from pathlib import Path

import httpx

from . import corpus
from .measure import C2S, require, side_by_side, timed
from .report import Report, compared

SIZE = 300


def run(folder: Path) -> Report:
    rows = corpus.cited(project := folder / "project", SIZE)

    def full(number: int) -> float:
        out = folder / f"full-{number}"
        exporting, _ = timed(project, C2S, "export", "--out", str(out))
        return exporting + timed(out, sys.executable, "-m", "mkdocs", "build", "--quiet")[0]

    with subprocess.Popen([C2S, "serve", "--port", "0", "--json"], cwd=project, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            url = json.loads(server.stdout.readline())["url"]
            with (
                httpx.Client(base_url=url, trust_env=False) as client,
                client.stream("GET", "_preview/events") as events,
            ):
                builds = (json.loads(line[5:])["build"] for line in events.iter_lines() if line.startswith("data:"))
                seen = {next(builds)}

                def edit(number: int) -> float:
                    """As an open page would: it hears of the new build, and loads itself again."""
                    path, quote = project / rows[number]["artifact"], rows[number]["quote"]
                    began = time.perf_counter()
                    path.write_text(path.read_text().replace(quote, quote.replace(" ", " not ", 1)))
                    seen.add(next(build for build in builds if build not in seen))
                    page = client.get("").text
                    seconds = time.perf_counter() - began
                    require(f"<strong>{number + 1} citation" in page, "The page does not show the edit.")
                    return seconds

                pair = side_by_side(edit, full)
        finally:
            server.terminate()
    return compared(f"Preview, with {SIZE} citations", [("an edit shown by serve / export and build", pair, 1 / 3)])
