"""Which lines of which file a reference meant, at the commit that it speaks of."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from posixpath import basename, dirname, join, normpath, splitext
from typing import NamedTuple
from urllib.parse import unquote

from ..replay.projection import Progress, counted
from ..workspace.revisions import Revisions
from .checkout import Checkout
from .origins import UNKNOWN, WORKING, origins
from .references import Page, Reference

_PERMALINK = re.compile(r"https?://([^/]+/.+?)/(?:-/)?(?:blob|blame|tree|src(?:/commit|/branch|/tag)?)/(.+/.+)")
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_CUT_SHORT = "this clone lacks the commit that wrote it; run `git fetch --unshallow`"
Found = tuple[Page, Reference]


class Target(NamedTuple):
    found: Found
    lines: tuple[int, int]


class Source(NamedTuple):
    """One version of a file, and the references to it."""

    commit: str
    path: str
    data: bytes
    targets: list[Target]


class Permalink(NamedTuple):
    commit: str | None
    """None for a branch, which moves."""
    paths: list[str]
    """From the top. There are several where a branch's name may have a slash in it."""


class Targets:
    def __init__(self, git: Revisions, project: Path, progress: Progress | None) -> None:
        self._git, self._project, self._progress = git, project, progress
        self._remotes = {_repository(url) for url in git.remotes()}
        self.skipped: list[tuple[Found, str]] = []
        self.other_blocks = 0

    def permalink(self, reference: Reference) -> Permalink | str:
        """Or why it cannot be adopted. A commit that this clone has proves a link ours, whatever its host."""
        if not (match := _PERMALINK.fullmatch(reference.target)):
            return "it is not a link to a file of a Git host"
        ours, parts = _repository(match[1]) in self._remotes, unquote(match[2]).split("/")
        if _COMMIT.fullmatch(parts[0]) and (commit := self._git.commit_named(parts[0])):
            return Permalink(commit, ["/".join(parts[1:])])
        if not ours:
            return "it links to a repository that is not among this clone's remotes"
        if _COMMIT.fullmatch(parts[0]):
            return f"this clone lacks the commit {parts[0][:12]}; fetch it"
        for at in range(1, len(parts)):
            if commit := self._git.commit_named(f"refs/tags/{'/'.join(parts[:at])}"):
                return Permalink(commit, ["/".join(parts[at:])])
        if re.fullmatch(r"v?\d+(\.\d+)+", parts[0]):
            return f"this clone lacks the tag {parts[0]}; fetch it"
        return Permalink(None, ["/".join(parts[at:]) for at in range(1, len(parts))])

    def spellings(self, page: Page, reference: Reference) -> list[str]:
        """The paths in the project that a reference may name, likeliest first."""
        prefix = self._git.prefix
        if reference.kind == "permalink":
            link = self.permalink(reference)
            paths = [] if isinstance(link, str) else link.paths
        elif (name := unquote(reference.target)).startswith("/"):
            paths = [name.lstrip("/")]
        else:
            beside, within = join(prefix, dirname(page.path), name), join(prefix, name)
            paths = [beside, within, name] if reference.is_link or name.startswith("./") else [within, beside, name]
        return [path.removeprefix(prefix) for path in map(normpath, paths) if path.startswith(prefix)]

    def sources(self, pages: Sequence[tuple[Page, list[Reference]]]) -> Iterator[Source]:
        """Oldest first. What leads nowhere is in `skipped` afterwards."""
        asked: dict[str, list[Found]] = defaultdict(list)
        for page, references in counted(pages, "Dating references", self._progress):
            for reference, commits in self._commits(page, references):
                for commit in commits:
                    asked[commit].append((page, reference))
        blocks = {found for group in asked.values() for found in group if found[1].kind == "block"}
        checkout = Checkout(self._git, self._project, {reference.text for _, reference in blocks})
        # A block may have been written ahead of its code.
        if blocks:
            asked[WORKING] = list(dict.fromkeys([*asked[WORKING], *sorted(blocks, key=_position)]))
        in_order = [*self._git.oldest_first(asked.keys() - {WORKING}), *asked.keys() & {WORKING}]
        for commit in counted(in_order, "Reading commits", self._progress):
            wanted = [found for found in asked[commit] if found[1].kind != "block" or found in blocks]
            if not wanted:
                continue
            checkout.move_to(commit)
            files: dict[str, list[Target]] = defaultdict(list)
            for found in wanted:
                place = self._copy(checkout, *found) if found[1].kind == "block" else self._named(checkout, *found)
                if isinstance(place, str):
                    self.skipped.append((found, place))
                elif place:
                    files[place[0]].append(Target(found, place[1]))
                if place:
                    blocks.discard(found)
            for path, targets in files.items():
                if (data := checkout.read(path)) is None:
                    self.skipped += [(each.found, f"{path} cannot be read {_at(commit)}") for each in targets]
                else:
                    yield Source(commit, path, data, targets)
        self.other_blocks += len(blocks)

    def _commits(self, page: Page, references: list[Reference]) -> Iterator[tuple[Reference, set[str]]]:
        traced = []
        for reference in references:
            link = self.permalink(reference) if reference.kind == "permalink" else None
            if isinstance(link, str):
                self.skipped.append(((page, reference), link))
            elif link and link.commit:
                yield reference, {link.commit}
            else:
                traced.append(reference)
        for reference, commits in zip(traced, origins(self._git, page, traced) if traced else [], strict=True):
            if UNKNOWN not in commits:
                yield reference, commits
            elif reference.kind == "block":
                yield reference, commits - {UNKNOWN} or {WORKING}  # a copy of today's code is still a copy
            else:
                self.skipped.append(((page, reference), _CUT_SHORT))

    def _named(self, checkout: Checkout, page: Page, reference: Reference) -> tuple[str, tuple[int, int]] | str | None:
        """None for what only looks like a reference, such as `localhost:8000`."""
        paths = [path for path in self.spellings(page, reference) if path in checkout.blobs][:1]
        suffix = splitext(reference.target)[1]
        if not paths and reference.kind == "lines" and (suffix or "/" in reference.target):
            paths = checkout.ending_in(reference.target)
        if len(paths) == 1:
            return paths[0], reference.lines
        if paths:
            return f"{len(paths)} files had that name {_at(checkout.commit)}, such as {paths[0]} and {paths[1]}"
        if reference.kind == "permalink" or reference.is_link or (suffix and suffix in checkout.suffixes):
            return f"the project had no such file {_at(checkout.commit)}"
        return None

    def _copy(self, checkout: Checkout, page: Page, reference: Reference) -> tuple[str, tuple[int, int]] | str | None:
        copies = checkout.copies(reference.text)
        if len(copies) > 1:
            words = set(re.findall(r"[\w./-]*\w", page.text[slice(*reference.claim)]))
            named = [copy for copy in copies if copy[0] in words]
            named = named or [copy for copy in copies if basename(copy[0]) in words]
            if len(named) != 1:
                places = " and ".join(f"{path}:{lines[0]}" for path, lines in copies[:2])
                return f"its code stood in {len(copies)} places {_at(checkout.commit)}, such as {places}"
            copies = named
        return copies[0] if copies else None


def _position(found: Found) -> tuple[str, int]:
    return found[0].path, found[1].span[0]


def _at(commit: str) -> str:
    return f"at {commit[:12]}" if commit else "in the working tree"


def _repository(url: str) -> str:
    """`host/owner/name`, of a remote or a web address."""
    bare = re.sub(r"^(?:\w+://)?(?:[^/]*@)?(?:www\.)?([^:/]*)(?::\d+(?=/))?[:/]", r"\1/", url)
    return bare.lower().removesuffix("/").removesuffix(".git")
