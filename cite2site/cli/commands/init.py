"""Start a citation repository in this folder.

Example:
  c2s init
"""

from typing import Annotated

from typer import Option

from ...answers import InitAnswer
from ...repository import Repository
from ..call import call
from ..output import emit, say, warn


def run(
    policy: Annotated[
        str | None, Option(metavar="NAME", help="metadata_only (the default), hash_only, snippet or private_link.")
    ] = None,
) -> None:

    def render(answer: InitAnswer) -> None:
        say(f"Created {answer.path}" if answer.created else f"{answer.path} exists already, and was left as it is.")
        say(('Next: c2s cite-selection --artifact FILE --quote "the words"', "dim"))

    answer = Repository.create(call.repo or ".", policy=policy or "metadata_only")
    if policy and not answer.created:
        warn("--policy applies only to a new repository. Edit .c2s/policy.toml to change this one's.")
    emit(answer, render)
