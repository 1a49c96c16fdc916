"""What a site builder tells of the page that it is rendering, and which repository serves it."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from markdown import Markdown

from ...errors import C2SError
from ...publish.page_cards import PageCarder
from ...repository import Repository

# MkDocs prints what is logged under its name, and `--strict` counts it. Elsewhere it goes to standard error.
_log = logging.getLogger("mkdocs.extensions.cite2site")
# A page that comes again, or a pause this long between two pages, means that a new build has begun.
_PAUSE = 2.0


class Origin(NamedTuple):
    file: Path | None = None
    """The page's."""
    home: Path | None = None
    """The folder of the site's configuration."""
    build: object = None
    """Something that is made anew for each build."""


def origin_of(md: Markdown) -> Origin:
    """Neither builder promises these, so whatever is absent is done without."""
    with suppress(KeyError, AttributeError, TypeError):
        links: Any = md.treeprocessors["relpath"]  # MkDocs
        file, config = links.file.abs_src_path, links.config.config_file_path
        return Origin(Path(file) if file else None, Path(config).parent if config else None, links.files)
    with suppress(KeyError, AttributeError, TypeError):
        context: Any = md.preprocessors["rendering_context"]  # Zensical
        home = Path(context.config["root_dir"]).absolute()
        return Origin(home / context.config["docs_dir"] / context.page.path, home)
    return Origin()


def _repository(setting: str, origin: Origin) -> Repository:
    """The site's own folders come before the current one, from which `mkdocs build -f` may be run."""
    if setting:
        places = [origin.home / setting] if origin.home else []
    else:
        starts = [Path(os.path.realpath(each)) for each in (origin.home, origin.file and origin.file.parent) if each]
        places = [folder for start in starts for folder in (start, *start.parents)]
    return Repository(
        next((each for each in places if each.name == ".c2s" or (each / ".c2s").is_dir()), setting or None)
    )


class Build:
    """One replay serves all the pages of a build. Only MkDocs shows when that begins, so this also looks for signs."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._carder: PageCarder | None = None
        self._seen: set[int] = set()
        self._told: set[str] = set()
        self._stamp: object = None
        self._build: object = None
        self._last = 0.0

    @contextmanager
    def carder(self, settings: dict[str, Any], origin: Origin, text: str) -> Iterator[PageCarder]:
        with self._lock:
            page = hash((origin.file, text))
            has_signs = page in self._seen or time.monotonic() - self._last > _PAUSE
            if origin.build is not self._build or (origin.build is None and has_signs):
                self._carder, self._build, self._seen, self._told = None, origin.build, set(), set()
            self._seen.add(page)
            try:
                repository = _repository(settings["repo"], origin)
                library = settings["bibliography"] and (origin.home or Path.cwd()) / settings["bibliography"]
                parts = (repository.project / ".c2s" / name for name in ("events", "policy.toml"))
                stamp = library, [(part, os.stat(part).st_mtime_ns) for part in parts if part.exists()]
                if self._carder is None or stamp != self._stamp:
                    self._carder, self._stamp = repository.cards(library or None), stamp
                yield self._carder
            finally:
                self._last = time.monotonic()

    def warn(self, message: str) -> None:
        """Once in a build, and not for every page."""
        with self._lock:
            if message not in self._told:
                self._told.add(message)
                _log.warning("cite2site: %s", message)

    def give_up(self, error: C2SError, settings: dict[str, Any], origin: Origin) -> None:
        """A builder would print an exception as a traceback. A program that named a repository expects one."""
        absent = error.code == "repository_not_found"
        hint = "Run `c2s init`, or name the folder in the extension's `repo` setting." if absent else error.hint
        if origin == Origin() and (settings["repo"] or not absent):
            error.add_note("The cite2site extension could not read its project. Its `repo` setting names the folder.")
            raise error
        self.warn(f"No cards were added. {error.message} {hint}".strip())
