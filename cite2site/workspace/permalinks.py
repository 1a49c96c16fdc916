"""Where a project's files can be seen on its Git host."""

import re
import subprocess
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import quote

from .head import Head
from .programs import find_program
from .roots import Roots

_HOSTS = {"github": "blob", "gitlab": "-/blob", "codeberg": "src/commit"}
# The user and password of a remote are left behind.
_REMOTE = re.compile(
    r"(?:(?P<scheme>[\w+]+)://)?(?:[^/]*@)?(?P<host>\w[\w.-]*)(?(scheme)(?P<port>:\d+)?/|:/?)(?P<path>[\w./-]+?)(?:\.git)?/?"
)
# These take SSH on the port of HTTPS, and serve no pages.
_SSH_ONLY = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}


def _site(remote: re.Match[str]) -> str | None:
    """Where a remote's pages are served."""
    if remote["scheme"] in ("http", "https"):
        return f"{remote['scheme']}://{remote['host']}{remote['port'] or ''}"
    host = remote["host"].lower()
    if not _is_known(host):
        host = _behind_alias(remote["host"]) or host
    return f"https://{_SSH_ONLY.get(host, host)}" if _is_known(host) else None


def _is_known(host: str) -> bool:
    """An alias such as `github.com-work` or `github` is no host's name."""
    labels = host.split(".")
    return len(labels) > 1 and labels[-1].isalpha() and not _HOSTS.keys().isdisjoint(labels[:-1])


def _behind_alias(alias: str) -> str | None:
    """`ssh -G` only prints the user's settings for a name, and connects to nothing."""
    with suppress(OSError, subprocess.SubprocessError):
        if ssh := find_program("ssh"):
            done = subprocess.run([ssh, "-G", alias], stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
            if found := re.search(rb"(?m)^hostname ([\w.-]+)", done.stdout):
                return found[1].decode().lower()
    return None


class Permalinks(Head):
    def __init__(self, project: Path, roots: Roots, base: str) -> None:
        super().__init__(project, roots)
        self._given = base
        self.of = cache(self._of)

    @cached_property
    def _base(self) -> str:
        if self._given:
            return f"{self._given.rstrip('/')}/"
        remote = _REMOTE.fullmatch(self._ask("config", "remote.origin.url"))
        site = (remote and _site(remote)) or ""
        route = next((route for host, route in _HOSTS.items() if host in re.split("[./:]", site)), None)
        prefix = quote(self._ask("rev-parse", "--show-prefix"))
        return f"{site}/{remote['path']}/{route}/{{commit}}/{prefix}" if remote and route else ""

    def _of(self, artifact: str) -> tuple[str, bool] | None:
        if "{commit}" not in self._base:
            return self._base + quote(artifact), True
        if (same := self.is_as_committed(artifact)) is None:
            return None
        return self._base.replace("{commit}", self.commit) + quote(artifact), same
