"""What a program offers, as subjects, their names and each name's traits; how that is stored, and what breaks it."""

import re
from collections import defaultdict

REQUIRED = "required"
"""The one trait that is a demand on the caller: it may be dropped, and never gained."""


def breaks(released, today):
    """One sentence for each way in which a program written against `released` could fail."""
    found = []
    for subject, names in released.items():
        if subject not in today:
            found.append(f"{subject} is gone")
            continue
        for name, traits in names.items():
            if name not in today[subject]:
                found.append(f"{subject}: {name} is gone")
                continue
            now = today[subject][name]
            lost = traits - now - {REQUIRED}
            if "takes string" in now:
                lost = {trait for trait in lost if not trait.startswith('="')}
            found += [f"{subject}: {name} has lost {trait}" for trait in sorted(lost)]
        found += [
            f"{subject}: {name} is now required"
            for name, traits in today[subject].items()
            if REQUIRED in traits and REQUIRED not in names.get(name, ())
        ]
    return found


def written(surface):
    """Paragraphs of subjects, each followed by the indented names that all of them have.

    A subject that is just like an earlier one is left to the last paragraph, as `SUBJECT == EARLIER`.
    """
    alike = defaultdict(list)
    for subject, names in surface.items():
        alike[tuple(sorted(" | ".join([name, *sorted(traits)]) for name, traits in names.items()))].append(subject)
    holders = defaultdict(list)
    for lines, (first, *_) in alike.items():
        for line in lines:
            holders[line].append(first)
    shared = defaultdict(list)
    for line, subjects in holders.items():
        shared[tuple(subjects)].append(f"    {line}")
    shared |= {(first,): [] for first in alike.get((), [])[:1]}
    paragraphs = [[*subjects, *lines] for subjects, lines in sorted(shared.items())]
    copies = [f"{other} == {first}" for first, *others in alike.values() for other in others]
    return "\n\n".join(map("\n".join, [*paragraphs, copies])) + "\n"


def parsed(text):
    surface = {}
    *paragraphs, copies = text.split("\n\n")
    for paragraph in paragraphs:
        lines = paragraph.splitlines()
        rows = [line.strip().split(" | ") for line in lines if line.startswith(" ")]
        for subject in lines[: len(lines) - len(rows)]:
            surface.setdefault(subject, {}).update({name: set(traits) for name, *traits in rows})
    return surface | {other: surface[first] for other, first in re.findall("(.+) == (.+)", copies)}


def within(expected, actual):
    """`actual` cut down to the fields that `expected` has, since a later release may add more."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: within(value, actual[key]) for key, value in expected.items() if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [within(*pair) for pair in zip(expected, actual, strict=True)]
    return actual
