"""What can be asked about a branch."""

from typing import Annotated

from ..operation import Request, about


class Diff(Request):
    """What was cited, accepted, retracted and linked since the merge base with a commit, be it committed or not."""

    ref: Annotated[str, about("A branch, tag or commit, such as origin/main.", "GIT_REF", argument=True)]


class DiffMarkdown(Diff):
    """The same as a page of Markdown, for a pull request or a job's summary."""
