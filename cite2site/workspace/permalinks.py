"""Where a project's files can be seen on its Git host."""

import re
from functools import cache, cached_property
from hashlib import sha1, sha256
from pathlib import Path
from urllib.parse import quote

from ..errors import C2SError
from .git import Git
from .roots import Roots

_HOSTS = {"github": "blob", "gitlab": "-/blob", "codeberg": "src/commit"}
# The user and password of a remote are left behind.
_REMOTE = re.compile(r"(?:\w+://)?(?:[^/]*@)?([\w.-]+)(?::\d+)?[:/]([\w./-]+?)(?:\.git)?/?")


class Permalinks(Git):
    def __init__(self, project: Path, roots: Roots, base: str) -> None:
        super().__init__(project)
        self._roots, self._given = roots, base
        self.of = cache(self._of)

    def _ask(self, *args: str) -> str:
        return (self._run(*args) or b"").decode(errors="replace").strip()

    @cached_property
    def _base(self) -> str:
        if self._given:
            return f"{self._given.rstrip('/')}/"
        remote = _REMOTE.fullmatch(self._ask("config", "remote.origin.url"))
        route = next((route for host, route in _HOSTS.items() if remote and host in remote[1].split(".")), None)
        prefix = quote(self._ask("rev-parse", "--show-prefix"))
        return f"https://{remote[1]}/{remote[2]}/{route}/{{commit}}/{prefix}" if remote and route else ""

    @cached_property
    def _committed(self) -> tuple[str, dict[str, str]]:
        rows = (row.partition("\t") for row in self._ask("ls-tree", "-rz", "HEAD").split("\0") if row)
        return self._ask("rev-parse", "HEAD"), {name: meta.split()[2] for meta, _, name in rows}

    def _of(self, artifact: str) -> tuple[str, bool] | None:
        if "{commit}" not in self._base:
            return self._base + quote(artifact), True
        commit, blobs = self._committed
        if artifact not in blobs:
            return None
        try:
            data = self._roots.path_of(artifact).read_bytes()
        except (OSError, C2SError):
            return None
        digest = sha1 if len(commit) == 40 else sha256
        versions = {
            digest(b"blob %d\0%s" % (len(each), each)).hexdigest() for each in (data, data.replace(b"\r\n", b"\n"))
        }
        return self._base.replace("{commit}", commit) + quote(artifact), blobs[artifact] in versions
