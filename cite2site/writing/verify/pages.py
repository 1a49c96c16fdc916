"""What `verify` finds at each marker of a page, for its card. Nothing is fetched, and nothing is written."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress

from ...errors import C2SError
from ...notes.note import Marker
from ...notes.prose import Reference
from ...notes.resolving import Resolver
from ...notes.syntax import read_manuscript
from ...operation import StrPath
from ...publish.cards import CitedWork, Quotation, Reading
from ...publish.page_cards import PageCarder, PageReadings
from ...sources.library import Work
from ...workspace.notes import note_text
from ...workspace.reach import File, Reach
from ...workspace.snapshot import Snapshot, Workspace
from .asking import Asker
from .manuscripts import Manuscripts, Part, part_of
from .reading import Verifier
from .verdicts import FAILING, Judge

_FRONT_MATTER = re.compile(r"---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


def page_carder(workspace: Workspace, bibliography: StrPath | None) -> PageCarder:
    snapshot = Snapshot(workspace)
    return PageCarder(snapshot, _Pages(snapshot, bibliography).read)


class _Pages:
    """One serves all the pages of a build, so that each library and each copy of a work is read once."""

    def __init__(self, snapshot: Snapshot, bibliography: StrPath | None) -> None:
        named = [snapshot.folder.project / bibliography] if bibliography else []
        self._snapshot, self._reach = snapshot, Reach(snapshot.files.roots, [path.parent for path in named])
        self._given = [self._reach.file(path, path.parent) for path in named]
        self._judge = Judge(Asker(snapshot, cached=False))
        self._verifier = Verifier(snapshot, self._reach, self._given)

    def read(self, path: str, text: str, markers: Sequence[Marker]) -> PageReadings:
        part, manuscripts = self._part(path, text), Manuscripts(self._reach)
        whole = next(manuscripts.wholes([part]))
        references, resolver = self._verifier.references(whole), Resolver(part.manuscript)
        library = references.library
        works: dict[Marker, list[Work]] = {}
        for marker in markers:
            named = [references.works(part, each) for each in resolver.resolve([Reference(marker.kind, marker.name)])]
            works[marker] = [found[0] for found in named if len(found) == 1]
        # Without a library that could have it, `[@name]` is more likely a person than a wrong key. A page whose file
        # is not known may name a library of its own.
        is_keyed = any(marker.kind == "key" for marker in markers) and not whole.lacks_library
        has_keys = is_keyed and bool(path or self._given) and any(each.citekey for each in library.known)
        readings = {
            marker: Reading(_cited(own[0]) if own else None)
            for marker, own in works.items()
            if own or has_keys or marker.kind != "key"
        }
        ordered = list(readings)
        starts = [marker.start for marker in ordered]
        quotations = [each for each in references.read() if each.statement.kind == "quotation"]
        for item, _, work in self._judge.judge(quotations):
            near = ordered[bisect_left(starts, item.sentence[0]) : bisect_left(starts, item.sentence[1])]
            own = [each for each in near if work and any(other.name == work.name for other in works[each])]
            if own and work and item.verdict:
                marker = next((each for each in own if each.start >= item.start), own[-1])
                quotation = Quotation(item.text, item.verdict, item.verdict in FAILING, _cited(work), item.page)
                readings[marker].quotations.append(quotation)
        problems = [each.message for each in manuscripts.findings]
        return PageReadings(readings, problems + [f"{name}: {why}" for name, _, why in library.problems])

    def _part(self, path: str, text: str) -> Part:
        roots = self._snapshot.files.roots
        place = roots.path_of(path) if path else self._snapshot.folder.project / "page.md"
        part = part_of(File(path, place.with_suffix(".md"), True), text.encode(errors="replace"))
        part.manuscript.includes = []
        # A builder takes the front matter off, and that names the page's libraries.
        with suppress(C2SError):
            if path and (front := _FRONT_MATTER.match(note_text(path, place))):
                part.manuscript.bibliographies = read_manuscript("page.md", front[0], b"").bibliographies
        return part


def _cited(work: Work) -> CitedWork:
    return CitedWork(work.name, work.fields, work.key, [copy.artifact for copy in work.copies])
