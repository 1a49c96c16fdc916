"""Search an artifact's text, in any case.

Example:
  c2s find paper.pdf "error rate"
"""

from typing import Annotated

from msgspec.structs import replace
from typer import Argument

from ...answers import FindAnswer
from ...citations.requests import Find
from ..call import call
from ..options import OMITTED, once
from ..output import emit, say
from ..render import count, path_of


def run(
    request: Annotated[Find, {"artifact": None, "text": OMITTED}],
    words: Annotated[list[str] | None, Argument(metavar="PATH TEXT", help="The file or URL, and the words.")] = None,
) -> None:
    rest = list(words or ())
    artifact = request.artifact or once("the artifact", rest.pop(0) if rest else None)
    text = once("the words", " ".join(rest) or None, request.quote)
    emit(call.ask(replace(request, artifact=artifact, text=text, quote=None)), _found)


def _found(answer: FindAnswer) -> None:
    path = path_of(answer.artifact)
    for hit in answer.matches:
        before, text, after = (" ".join(f"|{part}|".split())[1:-1] for part in (hit.before, hit.text, hit.after))
        place = f"{path}:{hit.line}" if hit.line else hit.address
        say((place, "cyan"), "  ", (before[-40:], "dim"), (text, "bold"), (after[:40], "dim"))
    shown = f", of which {len(answer.matches)} are shown" if len(answer.matches) < answer.total else ""
    say(f"Found {count(answer.total, 'place')}{shown}.", error=True)
