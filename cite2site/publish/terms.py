"""Which of the policy's rules apply to something, and what the strictest of them leaves."""

from collections.abc import Callable, Collection, Iterable
from functools import cache, reduce
from typing import NamedTuple

from ..replay.patterns import has_tag, path_matcher
from ..replay.policy import Privacy, PublishPolicy, Rule

_ORDER: tuple[Privacy, ...] = ("metadata_only", "hash_only", "private_link", "snippet")


class Terms(NamedTuple):
    mode: Privacy
    hidden: bool = False
    notes: bool = False
    labels: bool = False
    max_snippet: int | None = None
    max_share: float | None = None
    rules: tuple[str, ...] = ()
    """Those that matched, as a person would name them."""

    @property
    def quotes_uncounted(self) -> bool:
        """Whether words may be shown outside a citation's snippet. Only snippets are counted against a file's share."""
        return self.mode == "snippet" and self.max_share is None and self.max_snippet != 0


def _stricter_mode(one: Privacy, other: Privacy) -> Privacy:
    # A link gives no words and a snippet no link, so together they give neither.
    return "hash_only" if {one, other} == {"private_link", "snippet"} else min(one, other, key=_ORDER.index)


def stricter(one: Terms, other: Terms) -> Terms:
    return Terms(
        _stricter_mode(one.mode, other.mode),
        one.hidden or other.hidden,
        one.notes and other.notes,
        one.labels and other.labels,
        min((cap for cap in (one.max_snippet, other.max_snippet) if cap is not None), default=None),
        min((cap for cap in (one.max_share, other.max_share) if cap is not None), default=None),
        tuple(dict.fromkeys(one.rules + other.rules)),
    )


class Rules:
    def __init__(self, policy: PublishPolicy, asked: Privacy | None) -> None:
        """A mode that is asked for is a ceiling for the rules too."""
        self.mode, self._policy, self._asked = policy.choose(asked), policy, asked
        self._paths = [path_matcher(rule.path, rule.root) for rule in policy.rules]
        self.of: Callable[[str, tuple[str, ...]], Terms] = cache(self._of)

    def strictest(self, artifacts: Iterable[str], tags: tuple[str, ...]) -> Terms:
        return reduce(stricter, (self.of(artifact, tags) for artifact in artifacts))

    def hides(self, artifact: str, tags: tuple[str, ...] = ()) -> bool:
        return self.of(artifact, tags).hidden

    def _of(self, artifact: str, tags: Collection[str]) -> Terms:
        policy = self._policy
        found = {
            number: rule
            for number, (rule, matches) in enumerate(zip(policy.rules, self._paths, strict=True), 1)
            if matches(artifact) and has_tag(tags, rule.tag)
        }
        rules = found.values()
        modes = [rule.mode for rule in rules if rule.mode]
        mode = reduce(_stricter_mode, [*modes, self._asked] if self._asked else modes or [self.mode])
        notes = [rule.allow_notes for rule in rules if rule.allow_notes is not None] or [policy.allow_notes]
        labels = [rule.allow_labels for rule in rules if rule.allow_labels is not None] or [policy.allow_labels]
        lengths = [rule.max_snippet for rule in rules if rule.max_snippet is not None]
        shares = [rule.max_share for rule in rules if rule.max_share is not None]
        hidden = any(rule.hide for rule in rules)
        return Terms(
            "metadata_only" if hidden else mode,
            hidden,
            all(notes),
            all(labels),
            min(lengths, default=policy.max_snippet),
            min(shares, default=policy.max_share),
            tuple(_named(number, rule) for number, rule in found.items()),
        )


def _named(number: int, rule: Rule) -> str:
    selectors = {"path": rule.path, "root": rule.root, "tag": rule.tag}
    return f"rule {number} ({', '.join(f'{name} {value}' for name, value in selectors.items() if value)})"
