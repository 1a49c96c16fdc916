"""The command line that is running: its settings, its repository and its progress bar."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from ..ledger.events import Actor, ActorKind
from ..operation import Request, about
from ..repository import Repository, run

_PATIENCE = 0.7


class Common(Request):
    """Taken before or after the command's name."""

    repo: Annotated[str | None, about("The .c2s folder, or the one that holds it.", "DIR")] = None
    json: Annotated[bool, about("Print one JSON document, and never prompt.")] = False


class Writer(Request):
    actor_kind: Annotated[ActorKind | None, about("Who acts. Default: user.")] = None
    actor_id: Annotated[str | None, about("Their name. Default: a user's Git name.", "NAME")] = None

    @property
    def actor(self) -> Actor:
        return Actor(self.actor_kind or "user", self.actor_id)


class Call:
    """The settings of the command line that is running."""

    def reset(self, common: Common) -> None:
        """`common` is a guess, for a refusal of a line that cannot be parsed."""
        self.repo = os.environ.get("C2S_REPO") or None
        self._json_asked = os.environ.get("C2S_FORMAT", "").strip().lower() == "json"
        self.json = common.json or self._json_asked
        self.project: str | None = None
        self._began = time.monotonic()
        self._bar: Any = None
        self._step: tuple[str, int, int | None] = "Working", 0, None
        self._drawing = threading.Lock()

    def update(self, common: Common, values: Iterable[object]) -> None:
        self.repo, self._json_asked = common.repo or self.repo, common.json or self._json_asked
        # In `--quote --json`, what was guessed to be the option is a value.
        misled = any(each == "--json" or (isinstance(each, list | tuple) and "--json" in each) for each in values)
        self.json = self._json_asked or (self.json and not misled)

    @property
    def interactive(self) -> bool:
        return not self.json and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()

    @property
    def _shows_progress(self) -> bool:
        return sys.stderr.isatty() and not self.json

    def open(self, writer: Writer | None = None, required: bool = True) -> Repository:
        progress = self._progress if self._shows_progress else None
        repository = Repository(
            self.repo,
            actor=writer.actor if writer else None,
            cwd=".",
            progress=progress,
            required=required or bool(self.repo),
        )
        self.project = str(repository.project)
        return repository

    def ask(self, request: Request, writer: Writer | None = None) -> Any:
        with self.waiting():
            return run(self.open(writer), request)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Show the bar even while one long step reports nothing, as reading a large PDF does."""
        if not self._shows_progress:
            yield
            return
        self._step = "Working", 0, None
        timer = threading.Timer(_PATIENCE, self._draw)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            self.quiet()

    def _progress(self, label: str, done: int, total: int) -> None:
        self._step = label, done, total
        if self._bar or time.monotonic() - self._began > _PATIENCE:
            self._draw()

    def _draw(self) -> None:
        with self._drawing:
            label, done, total = self._step
            if self._bar is None:
                from rich.console import Console
                from rich.progress import Progress

                self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                self._bar.add_task(label, total=total, completed=done)
                self._bar.start()
            self._bar.update(self._bar.task_ids[0], description=label, completed=done, total=total)

    def quiet(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._began = None, time.monotonic()


call = Call()
