"""The publication in shared vocabularies: Web Annotation, PROV-O, schema.org and Dublin Core."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

import msgspec

from ...ledger.receipt import is_url
from ...notes.bibliography import plain_name
from ..publication import CitationFile, Publication
from ..records import SourceRecord, name_of, place_of
from .markup import in_ascii, text

_Node = dict[str, Any]
_TYPES = {"book": "Book", "chapter": "Chapter", "article": "ScholarlyArticle", "report": "Report", "webpage": "WebPage"}
_AGENTS = {"user": "prov:Person", "agent": "prov:SoftwareAgent", "machine": "prov:SoftwareAgent"}
_TEMPLATE = re.compile(r"\{(?=[{%#])")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z")


def _present(node: _Node) -> _Node:
    return {key: value for key, value in node.items() if value or value == 0}


def _time(time: str) -> str | None:
    return time if _TIME.fullmatch(time) else None


def _artifact(name: str) -> str:
    return quote(name, safe=":/?=&%@+,~;") if is_url(name) else f"urn:c2s:artifact:{quote(name)}"


def annotations(publication: Publication) -> _Node:
    items = [_annotation(each) for each in publication.citations if each.citation.status != "retracted"]
    first = {"id": "urn:c2s:annotations:1", "type": "AnnotationPage", "startIndex": 0, "items": items}
    context = {
        "@context": "http://www.w3.org/ns/anno.jsonld",
        "id": "urn:c2s:annotations",
        "type": "AnnotationCollection",
    }
    return context | {"label": publication.title, "total": len(items)} | ({"first": first} if items else {})


def _annotation(each: CitationFile) -> _Node:
    record = each.citation
    place = place_of(record)
    selectors: list[_Node] = []
    # A position where the words no longer stand would select others.
    if record.current:
        selectors.append({"type": "TextPositionSelector", "start": place.start, "end": place.end})
    if record.text and not record.text.endswith("…"):
        selectors.append({"type": "TextQuoteSelector", "exact": record.text})
    bodies = [("tagging", tag) for tag in record.tags] + [("commenting", note.text) for note in record.notes or ()]
    source = _artifact(place.artifact)
    node = {
        "id": f"urn:c2s:citation:{record.citation_id}",
        "type": "Annotation",
        "motivation": "highlighting",
        "created": _time(record.created_at),
        "modified": _time(record.accepted_at),
        "body": [{"type": "TextualBody", "purpose": purpose, "value": value} for purpose, value in bodies],
        "target": {"type": "SpecificResource", "source": source, "selector": selectors} if selectors else source,
    }
    return _present(node)


def provenance(publication: Publication) -> _Node:
    context: _Node = {
        "prov": "http://www.w3.org/ns/prov#",
        "c2s": "urn:c2s:",
        "label": "http://www.w3.org/2000/01/rdf-schema#label",
    }
    for name in ("used", "wasGeneratedBy", "wasAssociatedWith", "wasQuotedFrom", "wasRevisionOf", "specializationOf"):
        context[name] = {"@id": f"prov:{name}", "@type": "@id"}
    context["endedAtTime"] = {"@id": "prov:endedAtTime", "@type": "http://www.w3.org/2001/XMLSchema#dateTime"}
    graph: list[_Node] = []
    artifacts: dict[str, str] = {}
    agents: dict[tuple[str, str | None], str] = {}
    for each in publication.citations:
        citation, earlier = f"c2s:citation:{each.citation.citation_id}", None
        graph.append({"@id": citation, "@type": "prov:Entity"})
        for step in each.history:
            event = f"c2s:event:{step.event_id}"
            activity = {
                "@id": event,
                "@type": "prov:Activity",
                "label": step.action,
                "endedAtTime": _time(step.time),
                "used": citation,
            }
            if step.actor:
                who = step.actor.kind, step.actor.id
                activity["wasAssociatedWith"] = agents[who] = f"c2s:agent:{who[0]}:{quote(who[1] or 'unnamed', '')}"
            if step.place:
                activity["used"] = artifacts[step.place.artifact] = used = _artifact(step.place.artifact)
                receipt = {"@id": f"c2s:receipt:{step.event_id}", "@type": "prov:Entity", "wasGeneratedBy": event}
                receipt |= {"wasQuotedFrom": used, "specializationOf": citation}
                graph.append(_present(receipt | {"wasRevisionOf": earlier}))
                earlier = receipt["@id"]
            graph.append(_present(activity))
    graph += [{"@id": iri, "@type": "prov:Entity", "label": name} for name, iri in artifacts.items()]
    graph += [
        {"@id": iri, "@type": ["prov:Agent", _AGENTS[kind]], "label": name or kind}
        for (kind, name), iri in agents.items()
    ]
    return {"@context": context, "@graph": graph}


def _head(thing: _Node, core: Iterable[tuple[str, object]]) -> str:
    """In ASCII, and with nothing that could close the script or open a template."""
    thing = {"@context": "https://schema.org", **_present(thing)}
    data = msgspec.json.encode(thing).decode()
    if not (data.isascii() and data.isprintable()):
        data = json.dumps(thing)  # slower, but it can escape
    data = _TEMPLATE.sub(r"\\u007b", data.replace("<", "\\u003c"))
    metas = [f'<meta name="DC.{name}" content="{in_ascii(text(str(value)))}">' for name, value in core if value]
    return f'{"".join(metas)}<script type="application/ld+json">{data}</script>'


def _work(source: SourceRecord) -> _Node:
    url = source.url if source.url and is_url(source.url) else None
    return _present(
        {
            "@type": _TYPES.get(source.type or "", "CreativeWork"),
            "identifier": source.doi or source.key,
            "name": source.title,
            "author": [{"name": plain_name(author)} for author in source.authors],
            "datePublished": source.date or (source.year and str(source.year)),
            "abstract": source.summary,
            "url": url,
        }
    )


def source_head(source: SourceRecord) -> str:
    creators = [("creator", plain_name(author)) for author in source.authors]
    core = [("title", source.title), *creators, ("date", source.date or source.year), ("publisher", source.publisher)]
    return _head(_work(source), [*core, ("identifier", source.doi or source.key)])


def citation_head(each: CitationFile, sources: Mapping[str, SourceRecord]) -> str:
    record = each.citation
    key, name, day = record.citation_id, name_of(record), record.created_at[:10]
    work = _work(sources[each.sources[0]]) if each.sources else {"@type": "CreativeWork", "name": record.artifact}
    thing = {"@type": "Quotation", "identifier": key, "name": name, "dateCreated": day, "text": record.text}
    core = [("title", name), ("identifier", key), ("date", day), ("source", record.artifact)]
    return _head(thing | {"isBasedOn": work}, core)


def front_head(publication: Publication) -> str:
    about = "Citations of passages, each with whether its words are still there."
    thing = {
        "@type": "Dataset",
        "name": publication.title,
        "description": about,
        "version": " ".join(publication.heads),
    }
    return _head(thing, [("title", publication.title), ("type", "Dataset"), ("description", about)])
