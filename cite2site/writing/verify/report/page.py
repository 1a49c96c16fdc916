"""Fill in the report's template, which escapes all that it is given."""

import re
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from ....errors import C2SError
from ....ledger.receipt import is_url
from ....workspace.replacing import replace_file
from ....workspace.snapshot import Snapshot
from ...answers import VerifyAnswer
from ..manuscripts import Part
from ..verdicts import Judged
from . import wording
from .pictures import Pictures
from .reading import Entry, Reading
from .target import OPENING, real_target

# Controls, and the marks that would turn the words after them around.
_UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write_report(
    snapshot: Snapshot, path: Path, answer: VerifyAnswer, parts: Sequence[Part], judged: Sequence[Judged]
) -> None:
    copies = _copies(judged)
    target = real_target(path, {*(part.file.path for part in parts), *copies.values(), *_cited(snapshot, path)})
    order = {part.file.name: index for index, part in enumerate(parts)}
    judged = sorted(judged, key=lambda each: (order[each.item.note], each.item.start))
    entries = [Entry(number, item, wording.term_of(item), work) for number, (item, _, work) in enumerate(judged, 1)]
    by_note = defaultdict(list)
    for entry in entries:
        by_note[entry.item.note].append(entry)
    libraries = {each.item.note: each.referring.library for each in judged}
    readings = [Reading(part, by_note[part.file.name], libraries.get(part.file.name)) for part in parts]
    style = _resource("page.css")
    page = _template().generate(
        opening=Markup(OPENING),
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
        today=date.today().isoformat(),
        headline=wording.headline(answer.items, answer.ok),
        counts=Counter(entry.term for entry in entries),
        entries=entries,
        # Those of quotations and figures are told by the entries.
        findings=[each for each in answer.findings if not each.code.startswith(("quotation_", "figure_"))],
        works=answer.works,
        readings=[each for each in readings if each.body or each.footnotes or each.listed] or readings[:1],
        pictures=Pictures((each for entry in entries for each in entry.item.passages[:1]), copies, snapshot.progress),
    )
    replace_file(target, (piece.encode(errors="replace") for piece in page))


def _copies(judged: Sequence[Judged]) -> dict[str, Path]:
    """The files of the cited works, and of those that turned out to have a quotation, by artifact."""
    works = [cited.work for each in judged for cited in each.referring.cited if cited.work]
    if others := {each.item.found_in for each in judged if each.item.found_in} - {work.name for work in works}:
        libraries = {id(each.referring.library): each.referring.library for each in judged if each.item.found_in}
        works += [work for library in libraries.values() for work in library.all() if work.name in others]
    return {copy.artifact: copy.file.path for work in works for copy in work.copies if copy.file}


def _cited(snapshot: Snapshot, path: Path) -> Iterator[Path]:
    """The ledger's files of this name, which may be gone for now, or may be reports themselves."""
    for artifact in snapshot.state.by_artifact():
        if artifact.endswith(path.name) and not is_url(artifact):
            with suppress(C2SError):
                yield snapshot.files.roots.path_of(artifact)


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_visible
    )
    environment.globals["wording"] = wording
    environment.filters["unfoldered"] = wording.without_folders
    return environment.from_string(_resource("page.html"))


def _visible(value: object) -> object:
    return _UNSEEN.sub(" ", value) if type(value) is str else value
