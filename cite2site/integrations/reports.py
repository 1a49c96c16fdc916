"""Findings in the formats that CI systems read. Findings hold no source text, so neither do these."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Literal, NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from xxhash import xxh3_64_hexdigest

from .. import __version__
from ..errors import C2SError
from ..findings import KINDS, Finding
from ..ledger.receipt import is_url
from ..replay.problems import root_of

Format = Literal["github", "sarif", "junit"]

# What drives a terminal, reorders or breaks a line, or cannot stand in XML 1.0.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
# GitHub shows so many of each severity in a step, and drops a summary of over 1 MiB.
_MOST_ANNOTATIONS = 10
_MOST_SUMMARY = 500_000


class Report(NamedTuple):
    findings: Sequence[Finding]
    verdict: str
    """One sentence, with no user's text."""
    folder: PurePosixPath
    """The project's, from the top of the checkout."""
    shard: str | None = None
    refused: bool = False
    command: str = "check"

    @classmethod
    def of_refusal(cls, error: C2SError, folder: PurePosixPath, shard: str | None) -> "Report":
        """With a finding, as an empty report reads as a pass."""
        finding = Finding(error.code, "error", error.message, error.hint)
        return cls([finding], f"Nothing was checked [{error.code}].", folder, shard, refused=True)

    def render(self, format: Format) -> str:
        writers: dict[Format, Callable[[Report], str]] = {"github": _github, "sarif": _sarif, "junit": _junit}
        return writers[format](self)

    def summary(self) -> str:
        """Markdown for a GitHub job's summary. Empty while the annotations show every finding."""
        if max(Counter(finding.severity for finding in self.findings).values(), default=0) <= _MOST_ANNOTATIONS:
            return ""
        # An indented block is shown as it is, whatever a path or a message holds.
        lines = [f"    {each.severity} [{each.code}] {self.text(each).splitlines()[0]}" for each in self.findings]
        shown = lines[: bisect_right(list(accumulate(len(line.encode()) + 1 for line in lines)), _MOST_SUMMARY)]
        rest = f"\nThe log has {len(lines) - len(shown):,} more.\n" * (len(shown) < len(lines))
        return "\n".join([f"\n### c2s {self.command}\n\n{self.verdict}\n", *shown, rest])

    def file(self, finding: Finding) -> str | None:
        """None for a URL, a named root, and a path that leaves the project."""
        name = finding.path
        if not name or is_url(name) or root_of(name) is not None or name[0] == "/" or ".." in name.split("/"):
            return None
        return str(self.folder / name)

    def place(self, finding: Finding) -> str:
        name = self.file(finding) or finding.path or ""
        return printable(f"{name}:{finding.line}" if name and finding.line else name)

    def text(self, finding: Finding, placed: bool = True) -> str:
        place = f"{self.place(finding)}: " if placed and finding.path else ""
        return place + "\n".join(map(printable, filter(None, [finding.message, finding.hint])))


def printable(text: str) -> str:
    """On one line, and without the `##[` that CI runners obey anywhere in a log."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text).replace("##[", "## [")


def _line(finding: Finding) -> int | None:
    return finding.line if finding.line and finding.line > 0 else None


def _github(report: Report) -> str:
    def escaped(text: str, special: str) -> str:
        return re.sub(f"[%\r\n{special}]", lambda match: f"%{ord(match[0]):02X}", text)

    lines = []
    for finding in report.findings:
        file = report.file(finding)
        # The runner decodes line ends in a name, and has no escape for other control characters.
        fields = {"file": file, "line": _line(finding)} if file and not _UNPRINTABLE.search(escaped(file, "")) else {}
        fields["title"] = f"c2s {finding.code}"
        properties = ",".join(f"{key}={escaped(str(value), ':,')}" for key, value in fields.items() if value)
        # The log shows the message alone, so it names the place too.
        lines.append(f"::{_COMMANDS[finding.severity]} {properties}::{escaped(report.text(finding), '')}")
    return "\n".join([*lines, report.verdict])


def _sarif(report: Report) -> str:
    rules = sorted({finding.code for finding in report.findings})
    invocation: dict[str, object] = {"executionSuccessful": not report.refused}
    if report.refused:
        message = _sarif_message(report.text(report.findings[0]))
        invocation["toolExecutionNotifications"] = [{"level": "error", "message": message}]
    tool = "c2s" if report.command == "check" else f"c2s-{report.command}"
    run = {
        "tool": {
            "driver": {"name": "Cite2Site", "version": __version__, "rules": [_sarif_rule(code) for code in rules]}
        },
        # Code scanning keeps one upload of each category, which is the ID up to its last slash.
        "automationDetails": {"id": f"{PurePosixPath(tool, report.folder, printable(report.shard or '').strip('/'))}/"},
        "invocations": [invocation],
        "results": [_sarif_result(report, *each) for each in zip(report.findings, _identities(report), strict=True)],
        "properties": {"verdict": report.verdict},
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_rule(code: str) -> dict[str, object]:
    """A refusal has a code too, but is no kind of finding."""
    kind = KINDS.get(code)
    description = _sarif_message(kind.description if kind else "Nothing could be checked.")
    hint = kind.hint.replace("{id}", "ID").replace("{subject}", "NAME") if kind else ""
    advice = _sarif_message(hint or "The result's message says what to do.")
    return {
        "id": code,
        "shortDescription": description,
        "fullDescription": description,
        "help": advice,
        "defaultConfiguration": {"level": _LEVELS.get(kind.severity if kind else "error", "none")},
    }


def _identities(report: Report) -> Iterator[str]:
    """Without the line, so that an alert stays the same one when text shifts."""
    seen: Counter[str] = Counter()
    for finding in report.findings:
        about = (finding.code, finding.path, finding.citation_id, finding.subject, finding.marker)
        seen[key := xxh3_64_hexdigest(repr(about).encode())] += 1
        yield f"{key}:{seen[key]}"


def _sarif_result(report: Report, finding: Finding, identity: str) -> dict[str, object]:
    # Code scanning rejects a whole upload for one result with no file, or with a URL for one.
    file = report.file(finding)
    uri = quote(file or str(report.folder / ".c2s/config.toml"), errors="surrogateescape")
    physical: dict[str, object] = {"artifactLocation": {"uri": uri}}
    if line := _line(finding) if file else 1:
        physical["region"] = {"startLine": line}
    result: dict[str, object] = {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": _sarif_message(report.text(finding, placed=not file)),
        "locations": [{"physicalLocation": physical}],
        "partialFingerprints": {"primaryLocationLineHash": identity},
    }
    return result | ({"properties": {"citationId": finding.citation_id}} if finding.citation_id else {})


def _sarif_message(text: str) -> dict[str, str]:
    """Braces would be placeholders, and `[words](target)` a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _junit(report: Report) -> str:
    suite = Element("testsuite", name=printable(f"c2s {report.command} {report.shard or ''}".strip()))
    seen: Counter[str] = Counter()
    for finding in report.findings:
        # Without the line, so that a case keeps its history when text shifts.
        file = report.file(finding)
        group, name = printable(file or finding.path or "c2s"), f"{finding.code} {finding.citation_id or ''}".strip()
        seen[group + name] += 1
        name += f" ({seen[group + name]})" if seen[group + name] > 1 else ""
        case = SubElement(suite, "testcase", classname=group, name=name)
        if file:
            case.set("file", printable(file))
        if file and _line(finding):
            case.set("line", str(finding.line))
        if finding.severity == "error":
            tag = "error" if report.refused else "failure"
            SubElement(case, tag, type=finding.code, message=printable(finding.message)).text = report.text(finding)
        elif finding.code in ("not_checked", "quotation_unchecked"):
            SubElement(case, "skipped", message=printable(finding.message))
        else:
            SubElement(case, "system-out").text = f"{finding.severity}: {report.text(finding)}"
    if all(finding.severity != "error" for finding in report.findings):
        # Many readers take a report with no test for a broken one.
        SubElement(suite, "testcase", classname="c2s", name=suite.attrib["name"])
    counts = {"tests": ".", "failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.attrib |= {name: str(len(suite.findall(f"testcase/{tag}"))) for name, tag in counts.items()}
    SubElement(suite, "system-out").text = report.verdict
    suites = Element("testsuites")
    suites.append(suite)
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, "unicode")
