"""The findings about sources, claims and notes."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ..findings import Finding
from .bibliography import corrections
from .claims import OTHER_SOURCE, Claim, Survey
from .note import Note, front_matter_keys

_RATINGS = ("evidence_tier", "valid_for")


class _Found(NamedTuple):
    code: str
    message: str
    hint: str
    path: str | None
    line: int | None
    citation_id: str | None = None


def writing_findings(
    survey: Survey, unreadable: Mapping[str, str], homes: Mapping[str, tuple[str, int]]
) -> list[Finding]:
    """`homes` has the segment and line of each source's and fact's event, which is where a finding about it lies."""
    found = [
        _Found("note_unreadable", why, "Save it as UTF-8, or exclude it.", path, 1) for path, why in unreadable.items()
    ]
    found += [each for note in survey.notes.values() for each in _of_note(survey, note)]
    found += [each for claim in survey.claims for each in _of_claim(survey, claim)]
    found += _of_records(survey, homes)
    return [
        Finding(each.code, level, each.message, each.hint, each.citation_id, each.path, each.line)
        for each in dict.fromkeys(found)
        if (level := survey.policy.level(each.code)) != "off"
    ]


def sources_used(survey: Survey, note: Note) -> set[str]:
    return {claim.source.key for use in survey.uses[note.path] for claim in use.claims if claim.source}


def _of_note(survey: Survey, note: Note) -> Iterator[_Found]:
    sources, path = survey.state.sources, note.path
    for marker, claims, _ in survey.uses[path]:
        if marker.kind == "fact" and not claims:
            yield _Found(
                "fact_unknown",
                f"There is no fact {marker.name!r}.",
                "Record it with `c2s fact set`.",
                path,
                marker.line,
            )
        elif marker.kind != "footnote" and not claims:
            hint = "`c2s sources` lists the keys." if marker.kind == "src" else "`c2s citations` lists the handles."
            yield _Found("E05", f"[{marker.kind}:{marker.name}] has no record behind it.", hint, path, marker.line)
    pointers = [marker for marker in note.markers if marker.kind == "src"]
    pointed = {marker.name for marker in pointers}
    for key, line, _ in note.entries:
        if key not in sources.by_key and key not in pointed:
            yield _Found("E05", f"[src:{key}] has no record behind it.", "Correct or remove the line.", path, line)
    for fix in corrections(note, sources, sources_used(survey, note)):
        what = {"missing": "is missing", "differs": "differs from its record", "left over": "is left over"}[fix.kind]
        message = f"The bibliography line of {fix.key} {what}." + (fix.right and f" It should read: {fix.right}")
        yield _Found("E08", message, "`c2s bib --write NOTE` corrects it.", path, fix.line)
    lines = [marker.line for marker in pointers[:1]] + [
        first for first, last in filter(None, [note.section]) if last > first
    ]
    if lines and (lacking := [key for key in _RATINGS if key not in front_matter_keys(note)]):
        message = f"The note uses sources, and its front matter lacks {' and '.join(lacking)}."
        yield _Found("front_matter_missing", message, "Say how good its evidence is, and for how long.", path, lines[0])


def _of_claim(survey: Survey, claim: Claim) -> Iterator[_Found]:
    place = (claim.path, claim.line, claim.citation.id if claim.citation else None)
    name = f"Claim {claim.link.claim_id}" if claim.link else "A claim"
    if claim.link and claim.other_source:
        hint = (
            "Name that work in the footnote; or if the file is a copy of the footnote's work, say so with "
            f"`c2s source amend KEY --artifact FILE`; or run `c2s unlink {claim.link.claim_id}`."
        )
        yield _Found("claim_other_source", f"{name} may mislead: {OTHER_SOURCE}.", hint, *place)
    if claim.doubt == "absent" and claim.citation:
        # Without a citation's ID it belongs to its note's shard, so no shard has to read another's notes.
        message = f"{name} quotes words that are not in its evidence, citation {claim.citation.id}."
        hint = "Correct the quotation, cite all the words that it quotes, or take away its quotation marks."
        yield _Found("claim_misquotes", message, hint, claim.path, claim.line)
    if claim.unquoted:
        claim = replace(claim, state=claim.unquoted[0], reason=claim.unquoted[1])
    if claim.fact and claim.state in ("failing", "out_of_date"):
        message = f"The fact {claim.fact.name} no longer holds: {claim.reason}."
        yield _Found(
            "fact_unsupported", message, "Look at its evidence, and record it again with `c2s fact set`.", *place
        )
        return
    if claim.state == "failing":
        way = f"run `c2s unlink {claim.link.claim_id}`" if claim.link else "change the note"
        yield _Found(
            "claim_unsupported", f"{name} is not supported: {claim.reason}.", f"Mend its evidence, or {way}.", *place
        )
    elif claim.state == "out_of_date":
        command = survey.confirmation(claim) or "c2s link"
        hint = f"If the sentence still holds, confirm it with `{command}`. If not, edit it."
        if claim.link:
            hint = f"Judge it again with `{command}`, or run `c2s unlink {claim.link.claim_id}`."
        yield _Found("claim_out_of_date", f"{name} is out of date: {claim.reason}.", hint, *place)
    elif claim.link and claim.link.judgement == "contradicts":
        yield _Found("claim_contradicted", f"{name} was judged to be contradicted by its evidence.", "", *place)


def _of_records(survey: Survey, homes: Mapping[str, tuple[str, int]]) -> Iterator[_Found]:
    state, sources = survey.state, survey.state.sources
    told = set()
    for claim in survey.claims:
        if claim.source and (claim.path, claim.source.key) not in told and (new := sources.latest(claim.source.key)):
            told.add((claim.path, claim.source.key))
            message = f"The source {claim.source.key} is superseded by {new}."
            yield _Found(
                "W09", message, f"Read [src:{new}], and point at it if it still holds.", claim.path, claim.line
            )
    used = {claim.source.key for claim in survey.claims if claim.source}
    for note, uses in survey.uses.items():
        used.update(use.marker.name for use in uses if use.marker.kind == "src")
        used.update(each.key for url in _urls(survey.notes[note]) for each in sources.of(url))
    if sources.by_key:
        standing = (citation for citation in state.citations.values() if not citation.retracted)
        used.update(source.key for citation in standing for source in state.sources_of(citation))
    for key in sorted(sources.orphans - sources.by_key.keys()):
        yield _Found(
            "E09",
            f"Events change the source {key}, which none added.",
            "Run `c2s repair`.",
            *homes.get(key, (None, None)),
        )
    for key, source in sources.by_key.items():
        home = homes.get(key, (None, None))
        if source.withdrawn:
            continue
        if problems := list(sources.problems(source)):
            hint = f"Correct it with `c2s source amend {key}`, or withdraw it."
            yield _Found("E09", f"The source {key} is not a valid record: {'; '.join(problems)}.", hint, *home)
        if key not in used and key not in sources.replacements and source.origin != "imported":
            hint = f"Point at it with [src:{key}], or run `c2s source withdraw {key}`."
            yield _Found("E06", f'Nothing uses the source {key}, "{source.fields.title}".', hint, *home)
    cited = {claim.fact.name.lower() for claim in survey.claims if claim.fact}
    for name, fact in state.facts.items():
        if name not in cited:
            yield from _of_claim(survey, survey.of_fact(fact, Claim("fact", *homes[f"fact {name}"])))


def _urls(note: Note) -> Iterator[str]:
    """Of the footnotes that no marker calls. The others are among the claims."""
    called = {marker.name for marker in note.markers if marker.kind == "footnote"}
    links = (definition.link for label, definition in note.definitions.items() if label not in called)
    return (link.url for link in links if link)
