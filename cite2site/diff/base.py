"""The ledger and the files where a branch began."""

from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from ..errors import C2SError
from ..ledger.events import AnyEvent
from ..ledger.segments import is_segment, named_event, parse
from ..workspace.folder import NAME
from ..workspace.revisions import Revisions
from ..workspace.snapshot import Snapshot
from ..workspace.tree import artifact_name

_EVENTS = f"{NAME}/events/"


class Base:
    def __init__(self, snapshot: Snapshot, git: Revisions, ref: str) -> None:
        if not git.present:
            raise C2SError("git_ref_unknown", "This folder is not under Git.", "`c2s log` lists the events.")
        self.git, self._snapshot = git, snapshot
        self.commits = git.merge_bases(ref)
        """Branches that have merged each other have several. Files are read from the first."""
        trees = [git.files_at(commit) for commit in self.commits]
        self.blobs = {artifact_name(None, path): blob for path, blob in trees[0].items()}
        self.events = self._events({path: blob for tree in trees for path, blob in tree.items()})

    def _events(self, blobs: dict[str, str]) -> dict[str, AnyEvent]:
        """By ID, since `pack` moves events to other files."""
        here = {segment.name: segment for segment in self._snapshot.ledger.parts if named_event(segment.name)}
        found: dict[str, AnyEvent] = {}
        for path, blob in blobs.items():
            if path.startswith(_EVENTS) and is_segment(name := path.removeprefix(_EVENTS)) and "/" not in name:
                if not (segment := here.get(name)):
                    if (data := self.git.read(blob)) is None:
                        hint = "Fetch what a partial clone lacks."
                        raise C2SError("git_ref_unknown", f"Git cannot give the merge base's {path}.", hint)
                    segment = parse(name, data)
                found.update((event.id, event) for event in segment.events)
        return found

    def read(self, name: str) -> bytes | None:
        return self.git.read(self.blobs[name]) if name in self.blobs else None

    @cached_property
    def later_blobs(self) -> dict[str, list[str]]:
        """The versions of each file that the branch committed."""
        found: dict[str, list[str]] = defaultdict(list)
        for path, blob in dict.fromkeys(self.git.written_since(self.commits)):
            found[artifact_name(None, path)] += filter(None, [blob])
        return dict(found)

    @cached_property
    def new_names(self) -> dict[str, str]:
        renames = self.git.renames(self.commits[0])
        return {artifact_name(None, old): artifact_name(None, new) for new, old in renames.items()}

    def changed_settings(self) -> list[str]:
        changed = []
        for name in ("config.toml", "policy.toml") if f"{NAME}/config.toml" in self.blobs else ():
            now = b""
            with suppress(FileNotFoundError):
                now = (self._snapshot.folder.path / name).read_bytes()
            changed += [name] * (now.splitlines() != (self.read(f"{NAME}/{name}") or b"").splitlines())
        return changed
