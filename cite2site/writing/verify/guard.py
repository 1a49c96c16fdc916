"""The wrong quotations of a note, for `check` and for an editor."""

from collections.abc import Callable, Iterator

from ...findings import Finding
from ...workspace.reach import File, Reach
from ...workspace.snapshot import Snapshot
from ..answers import Item
from .asking import Asker
from .manuscripts import part_of
from .reading import Verifier
from .references import Referring
from .verdicts import FAILING, Judge, findings_of


def misquotations(
    snapshot: Snapshot,
    name: str,
    chosen: Callable[[Referring], bool] = lambda _: True,
    unsaved: str | None = None,
    cached: bool = False,
) -> Iterator[tuple[Finding, Item]]:
    """Of this one file, and not of those that it includes. Nothing is fetched, and no other work is searched."""
    roots = snapshot.files.roots
    part = part_of(File(name, roots.path_of(name), True), None if unsaved is None else unsaved.encode())
    part.manuscript.includes = []
    found = Verifier(snapshot, Reach(roots, ())).read([part])
    quotations = [each for each in found if each.statement.kind == "quotation" and chosen(each)]
    for judged in Judge(Asker(snapshot, cached)).judge(quotations):
        if judged.item.verdict in (*FAILING, "doubtful"):
            yield from ((finding, judged.item) for finding in findings_of([judged]))
