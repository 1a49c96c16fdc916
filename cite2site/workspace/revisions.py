"""What Git's history holds: files as they were, and the commits that wrote their lines. No filter or hook runs."""

import codecs
import os
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from ..errors import C2SError
from .git import NO_ANSWER_HINT, Git

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--relative", "--no-ext-diff", "--no-textconv")


class Version(NamedTuple):
    commit: str
    path: str
    """From the top of the checkout."""


class Blamed(NamedTuple):
    """The version that last changed a line."""

    version: Version
    line: int
    previous: Version | None


class Revisions(Git):
    """Use it within `kept_running`. Links and submodules are no files."""

    def _fields(self, *args: str, stdin: bytes = b"", separator: str = "\0") -> list[str]:
        if (output := self._run(*args, stdin=stdin)) is None:
            hint = "Fetch what a partial clone lacks." if self.partial else NO_ANSWER_HINT
            raise C2SError("git_ref_unknown", f"`git {args[0]}` could not read the history.", hint)
        return os.fsdecode(output).split(separator)[:-1]

    def commit_named(self, name: str) -> str | None:
        header, _ = self._cat("--batch-check", f"{name}^{{commit}}")
        return header[0].decode() if header else None

    @cached_property
    def prefix(self) -> str:
        """The project's folder from the top, with its last slash."""
        return "".join(self._fields("rev-parse", "--show-prefix", separator="\n"))

    @cached_property
    def cut_off(self) -> set[str]:
        """The commits at which a shallow clone's history stops."""
        if self._fields("rev-parse", "--is-shallow-repository", separator="\n") != ["true"]:
            return set()
        roots = self._fields("rev-list", "--max-parents=0", "HEAD", separator="\n")
        return {root for root in roots if b"\nparent " in (self._run("cat-file", "commit", root) or b"")}

    def remotes(self) -> list[str]:
        return os.fsdecode(self._run("config", "--get-regexp", r"^remote\..*\.url$") or b"").split()[1::2]

    def oldest_first(self, commits: Collection[str]) -> list[str]:
        if not commits:
            return []
        return self._fields("rev-list", "--no-walk", "--stdin", stdin="\n".join(commits).encode(), separator="\n")[::-1]

    def files_at(self, commit: str) -> dict[str, str]:
        """The blob of each of the project's files, by its path."""
        rows = (row.split("\t", 1) for row in self._fields("ls-tree", "-rz", commit))
        return {path: meta.split()[2] for meta, path in rows if meta.startswith("100")}

    def changes(self, old: str, new: str) -> Iterator[tuple[str, str | None]]:
        """Each path that differs, with its blob in `new`."""
        return _changes(self._fields("diff-tree", *_RAW, "--no-renames", old, new))

    def written_since(self, bases: Collection[str]) -> Iterator[tuple[str, str | None]]:
        """Each path and blob that a commit wrote between the bases and HEAD."""
        commits = self._run("rev-list", "HEAD", "--not", *bases) or b""
        return _changes(
            self._fields("diff-tree", *_RAW, "--no-renames", "--no-commit-id", "-m", "--stdin", stdin=commits)
        )

    def renames(self, old: str) -> dict[str, str]:
        """For each file that HEAD has under a new name, its name in `old`."""
        output = self._run("diff-tree", *_RAW, "-M", "--diff-filter=R", old, "HEAD") or b""
        fields = os.fsdecode(output).split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=False))

    def tracked_in_clear(self) -> set[str]:
        """The files whose words anyone with a clone can read. A filter other than LFS may be encrypting a file."""
        rows = (row.split("\t", 1) for row in self._fields("ls-files", "-sz"))
        paths = "".join(f"{path}\0" for meta, path in rows if meta.startswith("100"))
        fields = self._fields("check-attr", "-z", "--stdin", "filter", stdin=os.fsencode(paths))
        filters = zip(fields[::3], fields[2::3], strict=True)
        return {path for path, name in filters if name in ("unspecified", "unset", "lfs")}

    def blame(self, version: Version, lines: Collection[int]) -> dict[int, Blamed]:
        """By line, from 1. It sees through indenting, and through moves within a commit."""
        options = ["--line-porcelain", "-w", "-C", "--root", "--no-textconv", "--no-ignore-revs-file"]
        span = f"-L{min(lines)},{max(lines)}"
        output = self._run("-C", str(self.top), "blame", *options, span, version.commit, "--", version.path) or b""
        found, entry = {}, list[bytes]()
        for row in output.split(b"\n"):
            if not row.startswith(b"\t"):
                entry.append(row)
                continue
            commit, then, now = entry[0].decode().split()[:3]
            if int(now) in lines:
                facts = {key: value for key, _, value in (each.partition(b" ") for each in entry)}
                parent, _, former = facts.get(b"previous", b"").partition(b" ")
                previous = Version(parent.decode(), _unquoted(former)) if parent else None
                found[int(now)] = Blamed(Version(commit, _unquoted(facts[b"filename"])), int(then), previous)
            entry = []
        return found


def _changes(fields: list[str]) -> Iterator[tuple[str, str | None]]:
    for meta, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, blob, _ = meta.split()
        yield path, blob if mode.startswith("100") else None


def _unquoted(path: bytes) -> str:
    """Git writes an unusual name as a C string."""
    return os.fsdecode(codecs.decode(path[1:-1], "unicode_escape").encode("latin-1") if path[:1] == b'"' else path)
