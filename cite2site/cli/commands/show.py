"""Show one citation: words, place, receipts and names.

Example:
  c2s show gate
"""

from ...answers import ShowAnswer
from ...citations.requests import Show
from ..options import plain
from ..output import say
from ..render import quotation, show_candidate, status_piece, where, who


def _show(answer: ShowAnswer) -> None:
    record = answer.citation
    title = record.citation_id + (f" ({record.preferred_handle})" if record.preferred_handle else "")
    say((title, "bold"), "  ", status_piece(record.status), f"  {where(record.current or record.locator)}")
    if record.reason:
        say(f"{record.reason[0].upper()}{record.reason[1:].rstrip('.')}.")
    if answer.text:
        quotation(answer.text)
    else:
        say(("The accepted words are not stored on this machine.", "dim"))
    for candidate in answer.candidates if record.current is None else ():
        say(("Candidate", "bold"), f" at {where(candidate.place)}", (f"  --token {candidate.token}", "dim"))
        show_candidate(answer.text, candidate)
    facts = {
        "Also in": [where(place) for place in record.elsewhere],
        "Flags": record.flags,
        "Label": [record.label] if record.label else [],
        "Names": [f"{name.handle} ({name.role})" for name in answer.names],
        "Tags": record.tags,
    }
    for name, values in facts.items():
        if values:
            say((f"{name:8} ", "dim"), ", ".join(values))
    for note in record.notes or ():
        say((f"{'Note':8} ", "dim"), f"{note.time}  {who(note.actor)}: {note.text}")
    for each in answer.receipts:
        what = f"{each.action} {where(each.receipt.place)} by {who(each.actor)}"
        say((f"{'Receipt':8} ", "dim"), f"{each.time}  {what}", f": {each.result}" if each.result else "")


run = plain(Show, _show)
