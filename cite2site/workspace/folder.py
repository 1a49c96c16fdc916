"""The `.c2s/` folder: finding it, making it, and reading its settings."""

import os
import re
import tomllib
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from cite2site_adapters import AdapterError
from cite2site_adapters.decoding import decode

from ..errors import C2SError
from ..ledger.events import FORMAT
from ..ledger.receipt import Compare
from ..ledger.store import Store
from ..replay.policy import Policy
from .git import NO_ANSWER_HINT, Git

NAME = ".c2s"
_Settings = TypeVar("_Settings")
# GitHub and GitLab fold generated files in a pull request. `c2s diff` tells what they hold.
_ATTRIBUTES = b"* -text\nevents/** linguist-generated=true gitlab-generated=true\n"
_CONFIG = f"""\
# The format of this repository. Do not edit it.
format = {FORMAT}

# How far to look for a file that has moved. Past either limit its citations are `missing`.
[search]
max_files = 20000
max_megabytes = 200

# Your own writing, where pointers are checked. Patterns are as in .gitignore, and ignored files never count.
[notes]
include = ["*.md", "*.mdx", "*.markdown"]
exclude = []

# How code is compared, unless --compare says otherwise. With "syntax", layout and comments do not count.
[code]
compare = "text"
"""


class SearchLimits(Struct, frozen=True, forbid_unknown_fields=True):
    max_files: Annotated[int, Meta(ge=0)] = 20_000
    max_megabytes: Annotated[float, Meta(ge=0)] = 200


class NoteFiles(Struct, frozen=True, forbid_unknown_fields=True):
    include: tuple[str, ...] = ("*.md", "*.mdx", "*.markdown")
    exclude: tuple[str, ...] = ()


class CodeSettings(Struct, frozen=True, forbid_unknown_fields=True):
    compare: Compare = "text"


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1)]
    search: SearchLimits = SearchLimits()
    notes: NoteFiles = NoteFiles()
    code: CodeSettings = CodeSettings()


class Folder:
    def __init__(self, path: Path, exists: bool = True) -> None:
        """One that does not exist reads as an empty ledger with the default settings, and cannot be written to."""
        self.path, self.exists = path, exists
        self.project = path.parent
        self.local = path / "local"
        self.store = Store(path / "events", self.local)

    @classmethod
    def find(cls, start: Path, walk: bool, required: bool = True) -> "Folder":
        """`start` is the `.c2s` folder or the one that holds it; with `walk`, any folder below that."""
        start = Path(os.path.realpath(start))
        above = [start, *start.parents] if walk else [start]
        for path in [start, *(folder / NAME for folder in above)]:
            if path.name == NAME and path.is_dir():
                return cls(path).checked()
        if not required:
            return cls(start / NAME, exists=False)
        where = f"{start} or above it" if walk else str(start)
        raise C2SError("repository_not_found", f"There is no {NAME} in {where}.", "Run `c2s init`, or give --repo.")

    def _refuse_links(self) -> None:
        for part in (
            "",
            "events",
            "quotes",
            "quotes/private",
            "local",
            "local/lock",
            "site",
            "config.toml",
            "policy.toml",
        ):
            if (self.path / part).is_symlink():
                raise C2SError(
                    "repository_invalid", f"{NAME}/{part} is a link, which could lead anywhere.", "Remove the link."
                )

    def checked(self) -> "Folder":
        self._refuse_links()
        if self.exists and not (self.path / "config.toml").is_file():
            self._refuse_old()
            raise C2SError("repository_invalid", f"{NAME}/config.toml is missing.", "Restore it, or run `c2s init`.")
        self.config()
        return self

    def _refuse_old(self) -> None:
        if (self.path / "project.json").exists():
            hint = f"To upgrade in place, rename it to {NAME}-old, run `c2s init`, then `c2s import {NAME}-old`."
            raise C2SError("format_old", f"{self.path} was made by Cite2Site 1.0.", hint)

    def create(self, policy: str) -> bool:
        """Returns whether it is new. The config comes last, so a killed `init` can simply be run again."""
        if (self.path / "config.toml").exists():
            self.checked()
            return False
        self._refuse_links()
        self._refuse_old()
        files = {".gitattributes": _ATTRIBUTES, "policy.toml": shipped_policy(policy), "config.toml": _CONFIG.encode()}
        self.store.events.mkdir(parents=True, exist_ok=True)
        temporary = self.private("local") / f"init-{os.urandom(8).hex()}"
        for name, data in files.items():
            if not (self.path / name).exists():
                temporary.write_bytes(data)
                os.replace(temporary, self.path / name)
        return True

    def private(self, name: str) -> Path:
        """A folder that Git ignores. A clone lacks it, so every writer comes through here."""
        if not self.exists:
            raise C2SError("repository_not_found", "There is no repository to record in.", "Run `c2s init` first.")
        ignore = self.path / name / ".gitignore"
        if ignore.is_symlink():
            ignore.unlink()
        if not ignore.is_file() or ignore.read_bytes().strip() != b"*":
            ignore.parent.mkdir(exist_ok=True)
            ignore.write_bytes(b"*\n")
        return ignore.parent

    def locked(self) -> AbstractContextManager[None]:
        self.private("local")
        return self.store.locked()

    def own_setting(self, name: str) -> bytes | None:
        """A file of `local/`. One that came with the repository could open this machine to its author."""
        path = self.local / name
        if not path.is_file():
            return None
        git = Git(self.path)
        if (tracked := git.tracked("local", any_case=True)) is None and git.present:
            message = f"Git cannot say whether {NAME}/local/{name} came with the repository, so it is not trusted."
            raise C2SError("repository_invalid", message, NO_ANSWER_HINT)
        # `local` itself is tracked where it is a submodule.
        if path.is_symlink() or {name, "local"} & {each.casefold() for each in tracked or ()}:
            message = f"{NAME}/local/{name} came with the repository, so it is not trusted."
            raise C2SError("repository_invalid", message, "Remove it with `git rm`, and make your own.")
        return path.read_bytes()

    def allowed_hosts(self) -> list[str]:
        """The private hosts and networks that may be fetched from this machine."""
        try:
            saved = decode(self.own_setting("allowed-hosts") or b"").text
        except AdapterError as error:
            raise C2SError("config_invalid", f"Cannot read {NAME}/local/allowed-hosts. {error}", error.hint) from None
        text = re.sub("#.*", "", saved) + "\n" + os.environ.get("C2S_ALLOWED_HOSTS", "")
        return text.lower().replace(",", " ").split()

    def config(self) -> Config:
        table: dict[str, object] = self._table("config") if self.exists else {"format": FORMAT}
        if isinstance(version := table.get("format"), int) and version > FORMAT:
            message = f"This repository has format {version}, and this release reads {FORMAT}."
            raise C2SError("format_newer", message, "Upgrade Cite2Site.")
        return _convert(table, Config, "config")

    def policy(self) -> Policy:
        if not (self.path / "policy.toml").exists():
            return Policy()
        return _convert(self._table("policy"), Policy, "policy")

    def _table(self, name: str) -> dict[str, object]:
        if not (self.path / f"{name}.toml").is_file():
            raise _invalid(name, "it is not a file")
        try:
            return tomllib.loads(decode((self.path / f"{name}.toml").read_bytes()).text)
        except (ValueError, AdapterError, RecursionError) as error:
            raise _invalid(name, str(error)) from None


def _convert(table: dict[str, object], kind: type[_Settings], name: str) -> _Settings:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        why = str(error).replace("Object contains unknown field", "unknown key").replace("`$.", "`")
        raise _invalid(name, why) from None


def _invalid(name: str, why: str) -> C2SError:
    message = f"{NAME}/{name}.toml is not valid: {why.rstrip('.')}."
    return C2SError(f"{name}_invalid", message, "Correct the file. docs/policy.md lists every key.")


def shipped_policy(name: str) -> bytes:
    package = Path(__file__).parent.parent
    # Inside the package in a wheel, and beside it in a checkout.
    folder = package / "policy" if (package / "policy").is_dir() else package.parent / "policy"
    known = sorted(path.stem for path in folder.glob("*.toml"))
    if name not in known:
        raise C2SError("policy_invalid", f"There is no shipped policy {name!r}.", f"Use one of: {', '.join(known)}.")
    return (folder / f"{name}.toml").read_bytes()
