"""Problems that `check` returns as data, and the table of their kinds. `docs/codes.md` is tested against it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

Severity = Literal["error", "warning", "info"]
Level = Literal["off", "info", "warning", "error"]


class Kind(NamedTuple):
    severity: Level
    """The default."""
    about: Literal["status", "citation", "claim", "note", "source", "branches", "ledger", "manuscript"]
    """`check --changed-since` tells by this whether two findings are the same."""
    remedy: Literal["accept", "relocate", "reread", "choose", "edit", "repair", "set up"]
    """What settles it. An editor offers to `accept`."""
    description: str
    hint: str = ""
    """`{id}` stands for the citation's ID, and `{subject}` for the finding's subject."""
    settable: bool = False
    """Whether the policy's `severity` table may name it."""
    reviewed: bool = True
    """Whether `review` lists a citation that has it."""


# fmt: off
KINDS = {
    "citation_changed": Kind("error", "status", "accept",
        "The accepted words are no longer in their place, in force, or all of their unit.",
        "See what became of it with `c2s show {id}`; then `c2s accept-current {id}` or `c2s retract {id}`."),
    "citation_ambiguous": Kind("error", "status", "accept",
        "The accepted words are in the file, but the cited place cannot be told.",
        "See the places with `c2s show {id}`; then choose one with `c2s accept-current {id}`."),
    "citation_moved": Kind("error", "status", "relocate", "The cited file is gone, and another has the words.",
        "Confirm the new place with `c2s relocate {id}`, or all moves with `c2s relocate --moved`."),
    "citation_missing": Kind("error", "status", "relocate", "The cited file is gone.",
        "Bring the file back, or run `c2s relocate {id} --artifact PATH` or `c2s retract {id}`."),
    "citation_unavailable": Kind("error", "status", "set up", "This machine cannot open the cited file.",
        "Map the root with `c2s root add NAME PATH`, or fix the file's permissions."),
    "citation_unsupported": Kind("error", "status", "edit", "The adapter cannot read the cited file.",
        "Replace the file with one that can be read, or run `c2s retract {id}`."),
    "not_checked": Kind("info", "citation", "set up",
        "The cited file is unavailable, under one of the policy's `unchecked_roots`.", reviewed=False),
    "new_surroundings": Kind("off", "citation", "accept", "The words are intact, and text beside them has changed.",
        "If it still means the same, run `c2s accept-current {id}`."),
    "rest_changed": Kind("warning", "citation", "accept",
        "Part of a sentence or statement was cited, and the rest has changed.",
        "Read the sentence. If the words still mean the same, run `c2s accept-current {id}`."),
    "read_differently": Kind("warning", "citation", "accept",
        "A format-1 receipt holds a field or value that was misread.",
        "Read the words as they are now, and accept them: `c2s accept-current {id}`."),
    "receipt_stale": Kind("error", "citation", "reread", "A web page was last seen longer ago than the policy allows.",
        "Run `c2s recheck`."),
    "reader_changed": Kind("warning", "citation", "accept",
        "The citation was accepted with another version of its adapter.",
        "If the words are right, `c2s accept-current {id}` records the new version.", reviewed=False),
    "citation_duplicate": Kind("warning", "citation", "choose", "Two citations resolve to one passage.",
        "Keep one: `c2s retract {id}`.", reviewed=False),
    "handle_conflict": Kind("error", "branches", "choose", "Two branches gave one handle to different citations.",
        "Take it from one: `c2s set-handle --citation-id {id} --handle {subject} --action retire`."),
    "acceptance_conflict": Kind("error", "citation", "accept",
        "Two branches accepted different words or places for one citation.",
        "Settle it with `c2s accept-current {id}`."),
    "retraction_conflict": Kind("error", "citation", "choose",
        "One branch retracted a citation, and another restored it.",
        "Settle it with `c2s retract {id}` or `c2s restore {id}`."),
    "claim_conflict": Kind("error", "branches", "choose", "Two branches judged a claim differently."),
    "fact_conflict": Kind("error", "branches", "choose", "Two branches gave a fact different values."),
    "source_conflict": Kind("error", "branches", "choose", "Two branches gave a source's field different values."),
    "parent_missing": Kind("error", "ledger", "repair", "An event names one that is not in the ledger.",
        "Run `c2s repair` to restore from Git what it has, and record the rest as lost."),
    "events_removed": Kind("error", "ledger", "repair", "Events at the commit of `--since` are gone.",
        "Run `c2s repair --since {subject}` to restore from Git what it has, and record the rest as lost."),
    "head_missing": Kind("error", "ledger", "repair", "The event of `--expect-head` is not in the ledger.",
        "Pull the missing commits, or restore .c2s/events/."),
    "head_gone": Kind("warning", "ledger", "repair",
        "The last event written here is gone, and no commit or stash holds it.",
        "Restore .c2s/events/, or record the loss with `c2s repair`."),
    "segments_deleted": Kind("warning", "ledger", "repair", "Segments that Git tracks are not on disk.",
        "Run `c2s repair` to restore from Git what it has, and record the rest as lost."),
    "segments_untracked": Kind("warning", "ledger", "set up", "Git does not track some segments yet.",
        "Run `git add .c2s`, and commit."),
    "E05": Kind("error", "note", "edit", "A pointer has no record behind it.",
        "Correct or remove the line.", settable=True),
    "E06": Kind("error", "source", "edit", "No pointer, footnote or citation uses a source.",
        "Point at it with [src:{subject}], or run `c2s source withdraw {subject}`.", settable=True),
    "E08": Kind("error", "note", "edit", "A bibliography line is missing, left over or different.",
        "`c2s bib --write NOTE` corrects it.", settable=True),
    "E09": Kind("error", "source", "edit", "A source's record is not valid.",
        "Correct it with `c2s source amend {subject}`, or withdraw it.", settable=True),
    "W09": Kind("warning", "note", "reread", "A note uses a superseded source.",
        "Read [src:{newer}], and point at it if it still holds.", settable=True),
    "claim_unsupported": Kind("error", "claim", "edit",
        "A claim stands on a failing or retracted citation, or a withdrawn source.",
        "Mend its evidence, or run `c2s unlink {subject}`.", settable=True),
    "claim_out_of_date": Kind("warning", "claim", "reread",
        "A claim or its citation has other words than when they were linked.",
        "Judge it again with `{command}`, or run `c2s unlink {subject}`.", settable=True),
    "claim_contradicted": Kind("warning", "claim", "edit", "A claim was judged to be contradicted.", settable=True),
    "claim_misquotes": Kind("error", "note", "edit", "A claim quotes words that are not in its evidence.",
        "Correct the quotation, cite all the words that it quotes, or take away its quotation marks.", settable=True),
    "claim_other_source": Kind("warning", "claim", "edit",
        "A footnote's evidence is from a work that it does not name.",
        "Name that work in the footnote; or if the file is a copy of the footnote's work, say so with "
        "`c2s source amend KEY --artifact FILE`; or run `c2s unlink {subject}`.", settable=True),
    "front_matter_missing": Kind("warning", "note", "edit",
        "A note has `[src:]` pointers, and lacks `evidence_tier` or `valid_for`.",
        "Say how good its evidence is, and for how long.", settable=True),
    "footnote_undefined": Kind("warning", "note", "edit", "A footnote is called, and not defined.",
        "Write its definition, or remove the call.", settable=True),
    "source_unused": Kind("warning", "source", "edit", "No note names a registered source any longer.",
        "`c2s source prune` withdraws all such records.", settable=True),
    "source_withdrawn": Kind("warning", "note", "edit",
        "A footnote names a withdrawn source, other than by its first URL.",
        "Change the footnote, or run `c2s source restore {subject}`.", settable=True),
    "fact_unknown": Kind("error", "note", "edit", "A note cites a fact that is not recorded.",
        "Record it with `c2s fact set`.", settable=True),
    "fact_unsupported": Kind("error", "claim", "reread", "A fact's citation fails, or was accepted with other words.",
        "Look at its evidence, and record it again with `c2s fact set`.", settable=True),
    "note_unreadable": Kind("error", "note", "edit", "A note is not text, is too long, or cannot be opened.",
        "Save it as UTF-8, or exclude it.", settable=True),
    "pointers_unread": Kind("warning", "note", "edit", "A file of docs has pointers, and is not one of the notes.",
        "Add it to `include`, or to `exclude`, under [notes] in .c2s/config.toml.", settable=True),
    "quotation_altered": Kind("error", "manuscript", "edit", "A work has nearly a quotation's words.",
        "Copy the words from the source, or mark what you changed with … or [ ].", settable=True),
    "quotation_not_found": Kind("error", "manuscript", "edit", "A work has nothing like a quotation.",
        "Check the reference and the edition. If these are your own words, take away the marks.", settable=True),
    "quotation_wrong_source": Kind("error", "manuscript", "edit", "A quotation is not from the work that is cited.",
        "Cite the work that has it.", settable=True),
    "quotation_wrong_page": Kind("error", "manuscript", "edit", "A quotation is in its work, on another page.",
        "Correct the page, or check that the copy is of the edition cited.", settable=True),
    "quotation_doubtful": Kind("warning", "manuscript", "reread",
        "An ellipsis or a bracket hides or adds a negation, or the like.",
        "Read the hidden words, and make sure that the sense is the source's.", settable=True),
    "quotation_unchecked": Kind("info", "manuscript", "set up", "No copy of a quotation's work is at hand.",
        "Name a copy in the work's `file` field, or give --sources FOLDER; for a web page, --fetch.", settable=True),
    "figure_unsupported": Kind("warning", "manuscript", "reread", "A sentence has a figure that its work lacks.",
        "Check it against the source, unless you worked it out yourself.", settable=True),
    "year_differs": Kind("warning", "manuscript", "edit", "A sentence gives a work another year than its record does.",
        "Correct the sentence or the record.", settable=True),
    "reference_unknown": Kind("error", "manuscript", "edit", "A manuscript cites a key that nothing has.",
        "Correct the key, or name its library with --bibliography FILE.", settable=True),
    "manuscript_unclear": Kind("warning", "manuscript", "edit",
        "Part of a manuscript could not be read, as where a quotation mark has no partner.",
        "A quotation there may have gone unchecked.", settable=True),
    "include_unreadable": Kind("error", "manuscript", "set up", "A file that a manuscript includes cannot be read.",
        settable=True),
    "library_unreadable": Kind("error", "manuscript", "set up", "A library that a manuscript names cannot be read.",
        settable=True),
    "library_entry_unreadable": Kind("warning", "manuscript", "edit", "An entry of a library cannot be read.",
        "Correct it. The other entries were read.", settable=True),
    "source_unreadable": Kind("warning", "manuscript", "set up", "A work's copy cannot be read.", settable=True),
}
# fmt: on

OF_FAILING_EVIDENCE = ("claim_unsupported", "fact_unsupported")
"""What a claim or a fact gets when its citation fails."""


class Finding(Struct, omit_defaults=True):
    """A located problem with a stable code. It never holds source text."""

    code: str
    severity: Severity
    message: str
    hint: str = ""
    citation_id: str | None = None
    path: str | None = None
    line: int | None = None
    subject: str | None = None
    """The claim ID, source key, fact, handle, event or commit that it is about."""
    marker: str | None = None
    """The marker of a note that it concerns, as `kind:name`."""
    commit: str | None = None
    """The commit after which a citation no longer held."""
    follows: bool = False
    """Whether a claim or fact fails only because its citation does."""
    claims: tuple[str, ...] = ()
    """Where the claims that fail with a citation are, as `path:line`."""


def new_finding(
    code: str,
    message: str,
    place: tuple[str | None, int | None] = (None, None),
    subject: str | None = None,
    citation_id: str | None = None,
    *,
    marker: str | None = None,
    follows: bool = False,
    severity: Level | None = None,
    hint: str | None = None,
    **names: str,
) -> Finding:
    """The severity and hint are its kind's, unless they are given. `names` fill the hint's other blanks."""
    kind = KINDS[code]
    severity, hint = severity or kind.severity, hint or kind.hint.format(id=citation_id, subject=subject, **names)
    assert severity != "off"
    return Finding(code, severity, message, hint, citation_id, *place, subject, marker, follows=follows)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """The worst first, and then by place."""
    return sorted(findings, key=lambda each: (get_args(Severity).index(each.severity), each.path or "", each.line or 0))
