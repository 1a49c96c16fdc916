"""Jobs that invite a cost of their size squared, at one size and at ten times that."""

from collections.abc import Callable
from pathlib import Path

from . import corpus
from .measure import Cost, c2s, require
from .report import Report, compared


def _deleted_rows(folder: Path, scale: int) -> Cost:
    rows = [f"SKU-{n},item {n},{n * 37 % 9973}\n" for n in range(3000 * scale)]
    (table := folder / "prices.csv").write_text("".join(["sku,name,price\n", *rows]))
    cells = [{"artifact": table.name, "cell": f"C{n + 2}"} for n in range(0, len(rows), 30)]
    c2s(folder, "cite-batch", "--request", corpus.request(folder.parent, cells))
    table.write_text("".join(["sku,name,price\n", *(row for n, row in enumerate(rows) if n % 300)]))
    run = c2s(folder, "status")
    require(run.answer["summary"]["changed"] == len(rows) // 300, "The deleted rows were not missed.")
    return run.cost


def _linked_notes(folder: Path, scale: int) -> Cost:
    (folder / "evidence.txt").write_text("The gate closes at six.\n")
    c2s(folder, "cite", "evidence.txt", "--lines", "1", "--handle", "gate")
    links = []
    for note in range(100 * scale):
        claims = (f"Claim {n} of note {note} holds.[^{n}]\n\n[^{n}]: https://example.org/{n}\n\n" for n in range(10))
        (folder / f"{note}.md").write_text("".join(claims))
        links += [{"page": f"{note}.md", "footnote": str(n), "citation": "gate"} for n in range(10)]
    return c2s(folder, "link", "--request", corpus.request(folder.parent, links)).cost


def _renamed_lookalikes(folder: Path, scale: int) -> Cost:
    (folder / "old").mkdir()
    rows = []
    for n in range(150 * scale):
        text = f"Contract {n} is made with customer {7 * n}.\nThese terms apply to all.\n"
        (folder / "old" / f"{n}.md").write_text(text + "Payment is due within thirty days.\nDisputes go to court.\n")
        rows += [{"artifact": f"old/{n}.md", "lines": line} for line in "13"]
    c2s(folder, "cite-batch", "--request", corpus.request(folder.parent, rows))
    (folder / "old").rename(folder / "new")
    run = c2s(folder, "check", failing=True)
    require(run.answer["summary"]["moved"] == len(rows), "Not all were followed.")
    return run.cost


def _seconds(folder: Path, job: Callable[[Path, int], Cost], scale: int) -> float:
    (project := folder / f"{job.__name__}{scale}").mkdir()
    c2s(project, "init")
    return job(project, scale).cpu


def run(folder: Path) -> Report:
    jobs = {
        "status, 100 cited rows of 30,000 deleted": _deleted_rows,
        "link, 10,000 claims in 1,000 notes": _linked_notes,
        "check, a folder of 1,500 lookalikes renamed": _renamed_lookalikes,
    }
    pairs = [(name, (_seconds(folder, job, 10), _seconds(folder, job, 1)), 12) for name, job in jobs.items()]
    return compared("Awkward jobs against a tenth of them, in CPU", pairs)
