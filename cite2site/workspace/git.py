"""Read-only questions for Git. Everything else works without it."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, NamedTuple, Self

from ..errors import C2SError
from .programs import find_program

# Another person's repository must not get to run a program, or to make a partial clone fetch.
_OPTIONS = ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-c", "log.showSignature=false"]
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1"}
_ENVIRONMENT["GIT_ALLOW_PROTOCOL"] = "none"  # a repository's own `protocol.NAME.allow` outranks the option
_CONVERSIONS = ("filter", "ident", "working-tree-encoding")
NO_ANSWER_HINT = "Run `git status` here to see why: Git may be missing, or may distrust the folder's owner."


class Entry(NamedTuple):
    mode: str
    kind: str
    blob: str


class Git:
    """Paths are relative to `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._readers: dict[str, Popen[bytes]] = {}
        self._users = 0

    @cached_property
    def top(self) -> Path | None:
        ceilings = {Path(each) for each in os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)}
        above = takewhile(lambda path: path not in ceilings, self._folder.parents)
        return next((path for path in [self._folder, *above] if os.path.exists(path / ".git")), None)

    @property
    def exclude_file(self) -> Path | None:
        """The checkout's own ignore rules, which a worktree or a submodule keeps elsewhere."""
        if self.top and (self.top / ".git").is_dir():
            return self.top / ".git" / "info" / "exclude"
        found = self.top and self._run("rev-parse", "--git-path", "info/exclude")
        return self._folder / os.fsdecode(found.rstrip(b"\r\n")) if found else None

    @property
    def present(self) -> bool:
        return self.top is not None

    @cached_property
    def _disguised(self) -> bool:
        """Committed files can pass for a bare repository, whose settings and index Git would then take for ours."""
        below = takewhile(lambda path: path != self.top, [self._folder, *self._folder.parents])
        return any(
            os.path.lexists(path / "HEAD") and (os.path.lexists(path / "refs") or os.path.lexists(path / "commondir"))
            for path in below
        )

    def _start(self, *args: str) -> Popen[bytes]:
        if self._disguised:
            raise PermissionError(self._folder)
        if not (program := find_program("git")):
            raise FileNotFoundError("git")
        # A hook's GIT_DIR and GIT_INDEX_FILE are relative to the top, and would mislead Git from a folder below.
        inherited = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
        command, environment = [program, *_OPTIONS, *args], inherited | _ENVIRONMENT
        return Popen(command, cwd=self._folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)

    def _run(self, *args: str, stdin: bytes = b"", even_cut: bool = False) -> bytes | None:
        """With `even_cut`, what Git printed before it failed."""
        if self.top is None:
            return None
        try:
            with self._start(*args) as process:
                output, _ = process.communicate(stdin)
        except (OSError, ValueError):
            return None
        return None if process.returncode and not even_cut else output

    def _ask(self, *args: str) -> str:
        return (self._run(*args) or b"").decode(errors="replace").strip()

    def user_name(self) -> str | None:
        return self._ask("config", "user.name") or None

    @cached_property
    def partial(self) -> bool:
        """Whether this clone fetches objects only as they are needed."""
        return bool(self._run("config", "--get-regexp", r"^(extensions\.partialclone|remote\..*\.promisor)$"))

    def lists_history(self, path: str) -> bool:
        """A clone without its older trees cannot."""
        return self._run("log", "--all", "--full-history", "--format=", "--raw", "--no-renames", "--", path) is not None

    def tracked(self, path: str, any_case: bool = False) -> set[str] | None:
        """The names of the tracked files in a folder, or None if Git cannot tell."""
        magic, spec = (["--no-literal-pathspecs"], f":(icase,literal){path}") if any_case else ([], path)
        listing = self._run(*magic, "ls-files", "-z", "--", spec)
        return None if listing is None else {_name(entry) for entry in listing.split(b"\0") if entry}

    def ignores(self, path: str) -> bool:
        # This one command refuses literal pathspecs.
        return self._run("--no-literal-pathspecs", "check-ignore", "-q", "--no-index", "--", path) is not None

    def _commit(self, ref: str, without_git: str) -> str:
        if commit := self._run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"):
            return commit.decode().strip()
        if not self.present:
            raise C2SError("git_ref_unknown", "This folder is not under Git.", without_git)
        if self._run("rev-parse", "--git-dir") is None:
            raise C2SError("git_ref_unknown", f"Git cannot be asked for the commit {ref!r}.", NO_ANSWER_HINT)
        raise _unknown(ref)

    def _listing(self, ref: str, *args: str) -> dict[bytes, Entry]:
        if (listing := self._run("ls-tree", "-z", self._commit(ref, "Use --expect-head."), *args)) is None:
            raise _unknown(ref)
        rows = [row.split(b"\t", 1) for row in listing.split(b"\0") if row]
        return {name: Entry(*meta.decode().split()) for meta, name in rows}

    def tree(self, ref: str, path: str) -> dict[str, str]:
        """The blob of each file in a folder at `ref`, by name."""
        entries = self._listing(ref, "--", f"{path}/")
        return {_name(name): entry.blob for name, entry in entries.items() if entry.kind == "blob"}

    def files(self, ref: str) -> dict[str, Entry]:
        """All that a commit holds, by path from the top."""
        return {os.fsdecode(name): entry for name, entry in self._listing(ref, "-r", "--full-tree").items()}

    def merge_bases(self, ref: str) -> list[str]:
        commits = [self._commit(each, "Leave out --changed-since.") for each in (ref, "HEAD")]
        if not (bases := self._run("merge-base", "--all", *commits)):
            hint = "In a shallow clone, run `git fetch --unshallow` first."
            raise C2SError("git_ref_unknown", f"Git finds no commit that HEAD and {ref!r} have in common.", hint)
        return sorted(bases.decode().split())

    def save(self, blobs: Mapping[Path, str]) -> list[Path]:
        """Write each blob to a new file, a piece at a time. Returns those that are whole."""
        saved = []
        with suppress(OSError), self._start("cat-file", "--batch") as process:
            assert process.stdin and process.stdout
            for path, blob in blobs.items():
                process.stdin.write(f"{blob}\n".encode())
                process.stdin.flush()
                if len(header := process.stdout.readline().split()) != 3:
                    continue
                pieces = _pieces(process.stdout, size := int(header[2]))
                with suppress(OSError):
                    with open(path, "xb") as file:
                        written = sum(map(file.write, pieces))
                    saved += [path] * (written == size)
                deque(pieces, maxlen=0)  # what a failed write left unread
                process.stdout.readline()
        return saved

    def converted(self, top: Path, paths: Sequence[Path]) -> list[Path]:
        """Those files of a copy at `top` that a checkout would alter by more than their line ends, as LFS does."""
        folder = os.fsdecode(self._run("rev-parse", "--absolute-git-dir") or b"").removesuffix("\n")
        there = ["-C", str(top), f"--git-dir={folder}", f"--work-tree={top}"]
        names = b"".join(os.fsencode(path.relative_to(top).as_posix()) + b"\0" for path in paths)
        listing = self._run(*there, "check-attr", "-z", "--stdin", *_CONVERSIONS, stdin=names)
        if listing is None:
            return list(paths)
        fields = listing.split(b"\0")
        rows = zip(fields[::3], fields[2::3], strict=False)
        return list({top / os.fsdecode(name) for name, value in rows if value not in (b"unspecified", b"unset")})

    def versions(self, path: str, commits: int | None = None) -> list[tuple[str, str]]:
        """The name and blob of each version of the files at `path`: staged, then on any branch, newest first."""
        staged = [row.split(b"\t", 1) for row in (self._run("ls-files", "-sz", "--", path) or b"").split(b"\0") if row]
        found = [(_name(name), meta.split()[1].decode()) for meta, name in staged]
        limit = [f"--max-count={commits}"] if commits else ["--reflog", "--full-history"]
        # A stash keeps untracked files in a commit that has no parent.
        shape = ["--format=", "--raw", "--root", "-z", "--no-abbrev", "--no-renames"]
        log = self._run("log", "--all", *limit, *shape, "--", path, even_cut=True)
        fields = (log or b"").split(b"\0")
        for meta, name in zip(fields[::2], fields[1::2], strict=False):
            found += [(_name(name), blob.decode()) for blob in meta.split()[3:1:-1] if blob.strip(b"0")]
        return list(dict.fromkeys(found))

    @contextmanager
    def kept_running(self) -> Iterator[Self]:
        """Within this, one process serves every call of `read` and `blobs`."""
        self._users += 1
        try:
            yield self
        finally:
            self._users -= 1
            if not self._users:
                self._stop_readers()

    def blobs(self, ids: Iterable[str]) -> Iterator[bytes | None]:
        """The content of each blob in turn, or None where Git lacks it or cannot be run."""
        with self.kept_running():
            for blob in ids:
                try:
                    yield self.read(blob) if self.present else None
                except OSError:
                    self._stop_readers()
                    yield None

    def read(self, name: str, most: int | None = None) -> bytes | None:
        """A blob, by its ID or as `COMMIT:PATH`. None if Git lacks it, or it has more than `most` bytes."""
        if most is not None and not ((header := self._cat("--batch-check", name)[0]) and int(header[2]) <= most):
            return None
        header, stream = self._cat("--batch", name)
        if header and len(data := stream.read(size := int(header[2]) + 1)) < size:
            self._stop_readers()  # it is damaged
            return None
        return data[:-1] if header[1:2] == [b"blob"] else None

    def _cat(self, option: str, name: str) -> tuple[list[bytes], IO[bytes]]:
        """An object's ID, type and size, or nothing if Git lacks it; and the stream in which its content follows."""
        reader = self._readers[option] = self._readers.get(option) or self._start("cat-file", option)
        assert reader.stdin and reader.stdout
        reader.stdin.write(os.fsencode(name.replace("\n", "?")) + b"\n")
        reader.stdin.flush()
        if not (header := reader.stdout.readline().split()):
            self._stop_readers()  # Git gives up at an object that is damaged or not fetched, and the next may be fine
        return header if len(header) == 3 and header[2].isdigit() else [], reader.stdout

    def _stop_readers(self) -> None:
        while self._readers:
            with suppress(OSError):
                self._readers.popitem()[1].communicate()


def _pieces(stream: IO[bytes], size: int) -> Iterator[bytes]:
    while size and (piece := stream.read(min(size, 1 << 20))):
        size -= len(piece)
        yield piece


def _unknown(ref: str) -> C2SError:
    hint = "Fetch it first; a shallow clone lacks older commits."
    return C2SError("git_ref_unknown", f"Git does not know the commit {ref!r}.", hint)


def _name(path: bytes) -> str:
    return os.fsdecode(path.rpartition(b"/")[2])
