"""Write the citations as JSON and as a MkDocs site.

A dry run says what would become public, and by which rule.

Example:
  c2s export --out public --privacy hash_only
"""

import os
import shlex

from ...answers import ExportAnswer
from ...publish.requests import Export
from ..options import plain
from ..output import say
from ..render import count, path_of, table


def _exported(answer: ExportAnswer) -> None:
    out = answer.out.removeprefix(os.getcwd() + os.sep)
    if answer.dry_run:
        rows = [
            [
                each.citation_id or "-",
                path_of(each.artifact),
                each.mode,
                ", ".join(each.public) or "nothing",
                "; ".join(each.rules) or "default",
            ]
            for each in answer.exposures
        ]
        table(["CITATION", "ARTIFACT", "MODE", "PUBLIC", "BY"], rows)
        say(f"Would export {count(answer.citations, 'citation')} to {out}. Nothing was written.")
        return
    say(f"Exported {count(answer.citations, 'citation')} as {answer.privacy} to {out}")
    say(
        (
            f"Preview it with `c2s serve`, or build it: mkdocs build -f {shlex.quote(os.path.join(out, 'mkdocs.yml'))}",
            "dim",
        )
    )


run = plain(Export, _exported)
