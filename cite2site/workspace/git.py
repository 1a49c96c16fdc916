"""Read-only questions for Git. Everything else works without it."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..errors import C2SError

# Another person's repository must not get to run a program, or to make a partial clone fetch.
_OPTIONS = ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-c", "log.showSignature=false"]
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1"}
NO_ANSWER_HINT = "Run `git status` here to see why: Git may be missing, or may distrust the folder's owner."


class Git:
    """Paths are relative to `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _top(self) -> Path | None:
        return next((path for path in [self._folder, *self._folder.parents] if os.path.exists(path / ".git")), None)

    @property
    def present(self) -> bool:
        return self._top is not None

    def _run(self, *args: str, stdin: bytes = b"") -> bytes | None:
        if self._top is None:
            return None
        import subprocess

        # A hook's GIT_DIR and GIT_INDEX_FILE are relative to the top, and would mislead Git from a folder below.
        inherited = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
        try:
            done = subprocess.run(
                ["git", *_OPTIONS, *args],
                cwd=self._folder,
                env=inherited | _ENVIRONMENT,
                input=stdin,
                capture_output=True,
            )
        except (OSError, ValueError):
            return None
        return None if done.returncode else done.stdout

    def user_name(self) -> str | None:
        return (self._run("config", "user.name") or b"").decode(errors="replace").strip() or None

    def tracked(self, path: str) -> set[str] | None:
        """The names of the tracked files in a folder, or None if Git cannot tell."""
        listing = self._run("ls-files", "-z", "--", path)
        return None if listing is None else {_name(entry) for entry in listing.split(b"\0") if entry}

    def ignores(self, path: str) -> bool:
        # This one command refuses literal pathspecs.
        return self._run("--no-literal-pathspecs", "check-ignore", "-q", "--no-index", path) is not None

    def tree(self, ref: str, path: str) -> dict[str, str]:
        """The blob of each file in a folder at `ref`, by name."""
        commit = self._run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        listing = commit and self._run("ls-tree", "-z", commit.decode().strip(), "--", f"{path}/")
        if commit is None or listing is None:
            if self.present and self._run("rev-parse", "--git-dir") is None:
                raise C2SError("git_ref_unknown", f"Git cannot be asked for the commit {ref!r}.", NO_ANSWER_HINT)
            raise C2SError(
                "git_ref_unknown",
                f"Git does not know the commit {ref!r}." if self.present else "This folder is not under Git.",
                "Fetch it first; a shallow clone lacks older commits." if self.present else "Use --expect-head.",
            )
        rows = [row.split(b"\t", 1) for row in listing.split(b"\0") if row]
        return {_name(name): meta.split()[2].decode() for meta, name in rows if meta.split()[1] == b"blob"}

    def versions(self, path: str, commits: int | None = None) -> list[tuple[str, str]]:
        """The name and blob of each version of the files at `path`: staged, then on any branch, newest first."""
        staged = [row.split(b"\t", 1) for row in (self._run("ls-files", "-sz", "--", path) or b"").split(b"\0") if row]
        found = [(_name(name), meta.split()[1].decode()) for meta, name in staged]
        limit = [f"--max-count={commits}"] if commits else ["--reflog", "--full-history"]
        log = self._run("log", "--all", *limit, "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--", path)
        fields = (log or b"").split(b"\0")
        for meta, name in zip(fields[::2], fields[1::2], strict=False):
            found += [(_name(name), blob.decode()) for blob in meta.split()[3:1:-1] if blob.strip(b"0")]
        return list(dict.fromkeys(found))

    def blobs(self, ids: Sequence[str]) -> Iterator[bytes | None]:
        """The content of each blob in turn, or None where Git lacks it."""
        at, size = 0, 4
        while at < len(ids):
            # Callers mostly stop early, so ask for few at first.
            some, at, size = ids[at : at + size], at + size, min(size * 4, 4096)
            output, read = self._run("cat-file", "--batch", stdin="\n".join(some).encode()) or b"", 0
            for _ in some:
                body = output.find(b"\n", read) + 1
                header = output[read:body].split()
                if len(header) == 3:
                    read = body + int(header[2]) + 1
                    yield output[body : read - 1]
                else:
                    read = body or read
                    yield None


def _name(path: bytes) -> str:
    return os.fsdecode(path.rpartition(b"/")[2])
