"""What may be published, and what fails `check`. `policy/` has the commented files."""

from collections.abc import Collection, Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from ..errors import C2SError
from ..findings import KINDS, OF_FAILING_EVIDENCE, Finding, Level
from .patterns import has_tag, path_matcher

Privacy = Literal["metadata_only", "hash_only", "snippet", "private_link"]
Length = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]


class _Matching(Struct, frozen=True, forbid_unknown_fields=True):
    path: str | None = None
    root: str | None = None
    tag: str | None = None

    def __post_init__(self) -> None:
        if not any((each or "").strip() for each in (self.path, self.root, self.tag)):
            raise ValueError("a rule needs a path, a root or a tag")
        if self.path is not None and (not self.path.strip() or self.path.lstrip()[0] in "!#"):
            raise ValueError(f"the path {self.path!r} would match nothing")


class Rule(_Matching, frozen=True):
    """It matches where all of its `path`, `root` and `tag` do."""

    mode: Privacy | None = None
    hide: bool = False
    max_snippet: Length | None = None
    max_share: Share | None = None
    allow_notes: bool | None = None
    allow_labels: bool | None = None


class CheckRule(_Matching, frozen=True, kw_only=True):
    """The severity of a changed or ambiguous citation, where all of its `path`, `root` and `tag` match."""

    changed: Literal["warning", "error"]


class PublishPolicy(Struct, frozen=True, forbid_unknown_fields=True):
    mode: Privacy = "metadata_only"
    allow_snippet: bool = False
    allow_private_link: bool = False
    allow_notes: bool = False
    allow_labels: bool = False
    link_base: str = ""
    push_quotes: bool = False
    push_private_fields: bool = False
    max_snippet: Length | None = None
    max_share: Share | None = None
    title: str = "Citations"
    rules: tuple[Rule, ...] = ()

    def __post_init__(self) -> None:
        for mode in (self.mode, *(rule.mode for rule in self.rules)):
            if mode and not self.allows(mode):
                raise ValueError(f"mode = {mode!r} also needs allow_{mode} = true")
        if self.link_base and not self.link_base.startswith(("https://", "http://", "file://")):
            raise ValueError("link_base must begin with https://, http:// or file://")

    def allows(self, mode: str) -> bool:
        allowed = {"metadata_only": True, "hash_only": True}
        return (allowed | {"snippet": self.allow_snippet, "private_link": self.allow_private_link}).get(mode, False)

    def choose(self, asked: Privacy | None) -> Privacy:
        if asked and not self.allows(asked):
            raise C2SError(
                "privacy_not_allowed",
                f"The repository's policy does not allow the privacy mode {asked!r}.",
                f"Use metadata_only or hash_only, or set allow_{asked} = true in .c2s/policy.toml.",
            )
        return asked or self.mode


class CheckPolicy(Struct, frozen=True, forbid_unknown_fields=True):
    moved: Literal["warning", "error"] = "error"
    new_surroundings: Level = KINDS["new_surroundings"].severity
    rest_changed: Level = KINDS["rest_changed"].severity
    unchecked_roots: tuple[str, ...] = ()
    max_age_days: Annotated[int, Meta(ge=0, le=100_000)] = 0
    severity: dict[str, Level] = {}
    brief: bool = False
    rules: tuple[CheckRule, ...] = ()

    def __post_init__(self) -> None:
        settable = [code for code, kind in KINDS.items() if kind.settable]
        if unknown := self.severity.keys() - settable:
            raise ValueError(f"the severity of {min(unknown)!r} cannot be set; that of {', '.join(settable)} can")

    def only_warns(self, artifact: str, tags: Collection[str]) -> bool:
        """The strictest of the rules that match wins."""
        matching = (r for r in self.rules if has_tag(tags, r.tag) and path_matcher(r.path, r.root)(artifact))
        return {rule.changed for rule in matching} == {"warning"}

    def applied(self, findings: Iterable[Finding]) -> list[Finding]:
        """With the severities that are set here. Markers of one line that have the same fault are told once."""
        distinct: dict[object, Finding] = {}
        for each in findings:
            level = self.severity.get(each.code, each.severity)
            if level == "error" and each.severity != KINDS[each.code].severity and each.code in OF_FAILING_EVIDENCE:
                level = each.severity  # a rule lowered it with its citation
            if level != "off":
                distinct.setdefault(astuple(replace(each, marker=None)), replace(each, severity=level))
        return list(distinct.values())


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    publish: PublishPolicy = PublishPolicy()
    check: CheckPolicy = CheckPolicy()
