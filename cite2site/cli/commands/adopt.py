"""Start from the docs that exist.

It finds permalinks, path:line references and copied code blocks, cites the code as it was when each was written, and
links the sentence. What has drifted since then fails `check`.

Example:
  c2s adopt README.md docs --dry-run
  c2s adopt README.md docs --write
"""

from ...adopt.requests import Adopt
from ...answers import AdoptAnswer, Adopted, NotAdopted
from ..options import plain
from ..output import say
from ..render import count, path_of, status_piece, where


def _named(each: Adopted | NotAdopted) -> str:
    return f"{path_of(each.note)}:{each.line}: {each.reference or 'code block'}: "


def _adopted(answer: AdoptAnswer) -> None:
    for each in answer.adopted:
        place = f" at {where(each.current)}" if each.current else f", was at {where(each.cited)}"
        stale = f"; {'corrected to' if each.corrected else 'should read'} {each.correction}" if each.correction else ""
        facts = [each.citation_id, each.commit and f"as of {each.commit[:12]}", each.existing and "adopted before"]
        remarks = ", ".join(fact for fact in facts if fact)
        say(_named(each), status_piece(each.status), place, (stale, "yellow"), (f"  {remarks}".rstrip(), "dim"))
    for left in answer.skipped:
        say(_named(left), ("skipped", "yellow"), f": {left.reason}")
    known = sum(each.existing for each in answer.adopted)
    drifted = sum(each.status not in ("resolved", "retracted") for each in answer.adopted)
    outdated = sum(bool(each.correction) and not each.corrected for each in answer.adopted)
    say(
        f"{'Would adopt' if answer.dry_run else 'Adopted'} {count(len(answer.adopted) - known, 'reference')}",
        f"; {known} adopted before" * bool(known),
        f"; {len(answer.skipped)} skipped" * bool(answer.skipped),
        f"; {count(answer.other_blocks, 'code block')} matched no file" * bool(answer.other_blocks),
        ".",
    )
    if drifted:
        say((f"Drifted: {drifted}.", "red"), " They fail `c2s check` until you settle them with `c2s review`.")
    if answer.written:
        say(f"Corrected line numbers in {count(len(answer.written), 'document')}.")
    if outdated:
        say(f"Stale line numbers: {outdated}. `--write` corrects them.")


run = plain(Adopt, _adopted, actor=True)
