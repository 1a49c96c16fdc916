"""The findings about sources, claims and notes."""

from collections.abc import Iterator, Mapping
from functools import partial

from ..findings import Finding, new_finding
from ..replay.problems import is_lowered
from .bibliography import corrections
from .claims import OTHER_SOURCE, Claim, Survey, fails_with
from .note import DEFINED, Marker, Note, front_matter_keys

_RATINGS = ("evidence_tier", "valid_for")


def writing_findings(
    survey: Survey, unreadable: Mapping[str, str], homes: Mapping[str, tuple[str, int]]
) -> list[Finding]:
    """`homes` has the segment and line of each source's and fact's event, which is where a finding about it lies."""
    found = [new_finding("note_unreadable", why, (path, 1)) for path, why in unreadable.items()]
    found += [each for note in survey.notes.values() for each in _of_note(survey, note)]
    withdrawn = any(source.withdrawn for source in survey.state.sources.by_key.values())
    found += [each for note in survey.notes.values() for each in _of_footnotes(survey, note, withdrawn)]
    found += [each for claim in survey.claims for each in _of_claim(survey, claim)]
    found += _of_records(survey, homes)
    return survey.policy.applied(found)


def marker_name(marker: Marker | None) -> str | None:
    return f"{marker.kind}:{marker.name}" if marker else None


def sources_used(survey: Survey, note: Note) -> set[str]:
    claimed = {claim.source.key for use in survey.uses[note.path] for claim in use.claims if claim.source}
    return claimed | survey.kept_in_use(note)


def _of_note(survey: Survey, note: Note) -> Iterator[Finding]:
    sources, path = survey.state.sources, note.path
    for marker, claims, _ in survey.uses[path]:
        place, name = (path, marker.line), marker_name(marker)
        if marker.kind == "fact" and not claims:
            yield new_finding("fact_unknown", f"There is no fact {marker.name!r}.", place, marker.name, marker=name)
        elif marker.kind == "src" and not claims and (fitting := sources.fitting(marker.name)):
            message = f"[{name}] is the citation key of {', '.join(each.key for each in fitting)}."
            yield new_finding("E05", message, place, marker.name, marker=name, hint="Write one of those keys.")
        elif marker.kind != "footnote" and not claims:
            hint = "`c2s sources` lists the keys." if marker.kind == "src" else "`c2s citations` lists the handles."
            yield new_finding("E05", f"[{name}] has no record behind it.", place, marker.name, marker=name, hint=hint)
    pointers = [marker for marker in note.markers if marker.kind == "src"]
    pointed = {marker.name for marker in pointers}
    for key, line, _ in note.entries:
        if not sources.pointed(key) and key not in pointed:
            yield new_finding("E05", f"[src:{key}] has no record behind it.", (path, line), key)
    for fix in corrections(note, sources, sources_used(survey, note)):
        what = {"missing": "is missing", "differs": "differs from its record", "left over": "is left over"}[fix.kind]
        message = f"The bibliography line of {fix.key} {what}." + (fix.right and f" It should read: {fix.right}")
        yield new_finding("E08", message, (path, fix.line), fix.key)
    if pointers and (lacking := [key for key in _RATINGS if key not in front_matter_keys(note)]):
        message = f"The note uses sources, and its front matter lacks {' and '.join(lacking)}."
        yield new_finding("front_matter_missing", message, (path, pointers[0].line))


def _of_footnotes(survey: Survey, note: Note, withdrawn: bool) -> Iterator[Finding]:
    """Each is told of where it is first called. `withdrawn` says whether any record is."""
    uses = {use.marker.name: use for use in reversed(survey.uses[note.path]) if use.marker.kind == "footnote"}
    undefined = {label.lower() for label in uses} - {label.lower() for label in note.definitions}
    if undefined:  # the parser sees no definition among HTML tags, where MDX does
        undefined -= {label.lower() for label in DEFINED.findall(note.text)}
    for label, (marker, claims, _) in uses.items():
        about = partial(new_finding, place=(note.path, marker.line), marker=marker_name(marker))
        if label.lower() in undefined:
            yield about("footnote_undefined", f"The footnote [^{label}] is not defined.", subject=label)
        for source in survey.footnote_sources(note, label) if withdrawn else ():
            if source.withdrawn and all(claim.source is not source for claim in claims):
                message = f"The footnote [^{label}] names the withdrawn source {source.key}."
                yield about("source_withdrawn", message, subject=source.key)


def _of_claim(survey: Survey, claim: Claim) -> Iterator[Finding]:
    link, place, marker = claim.link, (claim.path, claim.line), marker_name(claim.marker)
    name, key = (f"Claim {link.claim_id}", link.claim_id) if link else ("A claim", None)
    cited = claim.citation.id if claim.citation else None
    about = partial(new_finding, place=place, subject=key, citation_id=cited, marker=marker)
    if link and claim.other_source:
        yield about("claim_other_source", f"{name} may mislead: {OTHER_SOURCE}.")
    if claim.doubt == "absent" and claim.citation:
        # Without a citation's ID it belongs to its note's shard, so no shard has to read another's notes.
        message = f"{name} quotes words that are not in its evidence, citation {claim.citation.id}."
        yield about("claim_misquotes", message, citation_id=None)
    state, reason = claim.unquoted or (claim.state, claim.reason)
    outcomes = survey.outcomes
    if (citation := claim.citation) and state == "failing" and reason == fails_with(citation, outcomes[citation.id]):
        lowered = is_lowered(citation, outcomes[citation.id], survey.policy)
        about = partial(about, follows=True, severity="warning" if lowered else None)
    if claim.fact and state in ("failing", "out_of_date"):
        fact = claim.fact.name
        yield about("fact_unsupported", f"The fact {fact} no longer holds: {reason}.", subject=fact)
    elif state == "failing":
        hint = None if link else "Mend its evidence, or change the note."
        yield about("claim_unsupported", f"{name} is not supported: {reason}.", hint=hint)
    elif state == "out_of_date":
        command = survey.confirmation(claim) or "c2s link"
        hint = None if link else f"If the sentence still holds, confirm it with `{command}`. If not, edit it."
        yield about("claim_out_of_date", f"{name} is out of date: {reason}.", hint=hint, command=command)
    elif link and link.judgement == "contradicts":
        yield about("claim_contradicted", f"{name} was judged to be contradicted by its evidence.")


def _of_records(survey: Survey, homes: Mapping[str, tuple[str, int]]) -> Iterator[Finding]:
    state, sources = survey.state, survey.state.sources
    told = set()
    for claim in survey.claims:
        if claim.source and (claim.path, claim.source.key) not in told and (new := sources.latest(claim.source.key)):
            told.add((claim.path, claim.source.key))
            message, place = f"The source {claim.source.key} is superseded by {new}.", (claim.path, claim.line)
            yield new_finding("W09", message, place, claim.source.key, marker=marker_name(claim.marker), newer=new)
    for key in sorted(sources.orphans - sources.by_key.keys()):
        message = f"Events change the source {key}, which none added."
        yield new_finding("E09", message, homes.get(key, (None, None)), key, hint="Run `c2s repair`.")
    for key, source in sources.by_key.items():
        home = homes.get(key, (None, None))
        if source.withdrawn:
            continue
        if problems := list(sources.problems(source)):
            yield new_finding("E09", f"The source {key} is not a valid record: {'; '.join(problems)}.", home, key)
    for source in survey.unused():
        key, home = source.key, homes.get(source.key, (None, None))
        message = f'Nothing uses the source {key}, "{source.fields.title}".'
        if source.origin == "registered":
            yield new_finding("source_unused", message, home, key)
        else:
            yield new_finding("E06", message, home, key)
    cited = {claim.fact.name.lower() for claim in survey.claims if claim.fact}
    for name, fact in state.facts.items():
        if name not in cited:
            yield from _of_claim(survey, survey.of_fact(fact, Claim("fact", *homes[f"fact {name}"])))
