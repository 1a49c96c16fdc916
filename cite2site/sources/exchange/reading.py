"""A library of any format, told by its content."""

import re

from msgspec.structs import replace

from ...errors import C2SError
from ...ledger.source import SourceFields
from . import Entry, Parsed, Raw, bibfile, csl, originals, own, ris
from .refusal import BadEntry, naming, text_of
from .writing import Parents

_BIBTEX = re.compile(r"^[ \t]*@\w+\s*[{(]", re.MULTILINE)
_DEEPEST = 50
_YAML = re.compile(r"^(references:|- +[\w-]+:\s)", re.MULTILINE)


def parse(data: bytes) -> Parsed:
    """Only a file of which nothing can be read is refused."""
    text = text_of(data, "The file")
    bibtex = _BIBTEX.search(text)
    if text.lstrip().startswith(("[", "{")) and not bibtex:
        return _with_own_parents(csl.parse(text)) if "crossref" in text else csl.parse(text)
    if ris.START.search(text, 0, bibtex.start() if bibtex else len(text)):
        return ris.parse(text)
    if not bibtex and _YAML.search(text):
        return csl.parse_items(_yaml(text), from_yaml=True)
    parsed = bibfile.parse(text)
    # An empty library is exported as nothing, or as comments.
    if not (parsed.entries or parsed.broken or bibtex) and re.sub("%.*|\\s", "", text):
        hint = "Export it as BibTeX, BibLaTeX, CSL JSON or RIS."
        raise C2SError("import_invalid", "The file is not BibTeX, CSL JSON, CSL YAML or RIS.", hint)
    return parsed


def _with_own_parents(parsed: Parsed) -> Parsed:
    """Our CSL export carries the BibTeX entries that its records came from, and those may name each other."""
    records = []
    for raw in parsed.entries:
        ours = csl.own_fields(raw.original)[1]
        try:
            records.append(
                (str(ours.get("key")), replace(own.typed(ours), citekey=str(ours.get("citekey", raw.citekey))))
            )
        except BadEntry:  # `entry_of` names it
            records.append(("", SourceFields()))
    parents = Parents(records)
    linked = [raw._replace(parent=parents.of(fields)) for raw, (_, fields) in zip(parsed.entries, records, strict=True)]
    return parsed._replace(entries=linked)


def _yaml(text: str) -> object:
    import yaml

    # Every value stays text, so that `issue: 010` is not 8.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    with naming("The file"):
        try:
            depth = 0
            for event in yaml.parse(text, loader):
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
                if isinstance(event, yaml.AliasEvent) or depth > _DEEPEST:
                    raise BadEntry("it uses YAML's aliases, or is nested too deeply", "Export it as CSL JSON.")
            return next(yaml.load_all(text, loader), None)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            raise BadEntry("it is not valid YAML" + (f", at line {mark.line + 1}" if mark else "")) from None


def title_of(raw: Raw) -> str | None:
    return originals.FORMATS[raw.original.format].title_of(raw.original)


def entry_of(raw: Raw) -> Entry:
    """Raises `BadEntry` only where Cite2Site's own fields are wrong. An odd value stays in the original."""
    form, warnings = originals.FORMATS[raw.original.format], list(raw.warnings)
    original, ours = form.own_fields(raw.original)
    if not ours:
        fields = originals.read(original, raw.parent, warnings.append)
        return Entry(raw.where, replace(fields, citekey=raw.citekey, original=original), None, tuple(warnings))

    def round_trip(fields: SourceFields) -> SourceFields:
        return form.fields_of(originals.written(fields, original.format, raw.parent), raw.parent, originals.ignore)

    standard, given = form.fields_of(original, raw.parent, originals.ignore), own.typed(ours)
    # Unless it has been edited, our export stands for a record with no original, or with one in another format.
    fields = own.restore(replace(standard, original=given.original), ours, round_trip)
    if originals.written(fields, original.format, raw.parent) != original:
        fields = own.restore(replace(standard, original=original), ours, round_trip)
    key = str(ours["key"] or "") or None
    return Entry(raw.where, replace(fields, citekey=given.citekey if raw.citekey == key else raw.citekey), key)
