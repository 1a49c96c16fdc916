"""When each batch was cited, and by whom."""

from typing import NamedTuple

from .groups import Groups
from .layout import group_link
from .markup import text


class Batch(NamedTuple):
    time: str
    about: str
    link: str
    """From a citation's page."""


def batches_of(groups: Groups) -> dict[str, Batch]:
    """The newest first."""
    found = {}
    for key, members in groups.items():
        time = members[0].citation.created_at
        author = next((step.author for each in members for step in each.history if step.action == "cite"), None)
        when = f"on {time[:10]}{f' by {author}' * bool(author)}"
        found[key] = Batch(time, f"Cited {when}", f"{group_link('batches', key, '../')}, cited {text(when)}")
    return dict(sorted(found.items(), key=lambda item: item[1].time, reverse=True))
