"""When each batch was cited, and by whom."""

from typing import NamedTuple

from .groups import Groups
from .layout import group_link


class Batch(NamedTuple):
    time: str
    author: str | None
    about: str
    link: str
    """From a citation's page."""


def batches_of(groups: Groups) -> dict[str, Batch]:
    """The newest first."""
    found = {}
    for key, members in groups.items():
        time = members[0].citation.created_at
        author = next((step.author for each in members for step in each.history if step.action == "cite"), None)
        about = f"Cited on {time[:10]}{f' by {author}' * bool(author)}"
        found[key] = Batch(time, author, about, group_link("batches", key, "../", f"{key}, c{about[1:]}"))
    return dict(sorted(found.items(), key=lambda item: item[1].time, reverse=True))
