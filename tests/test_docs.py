"""The manual keeps step with the program: its lists are whole, its examples run and its links lead somewhere."""

import ast
import contextlib
import re
import shlex
from typing import get_args
from urllib.parse import unquote

import pytest
from harness import ROOT, Project
from pdf_maker import pdf

from cite2site import Repository
from cite2site.answers import Verdict
from cite2site.cli.app import COMMANDS
from cite2site.findings import KINDS
from cite2site.ledger.events import AnyEvent
from cite2site.ledger.receipt import Fetch, Fingerprint, Place, Receipt
from cite2site.ledger.source import SourceFields
from cite2site.replay.outcome import STATUSES
from cite2site.replay.policy import CheckPolicy, PublishPolicy
from cite2site.workspace.folder import CodeSettings, Config, NoteFiles, SearchLimits

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
# Which argument of each call is a code.
CODE_AT = {
    "C2SError": 0,
    "LedgerDamaged": 0,
    "AdapterError": 0,
    "Finding": 0,
    "Unreadable": 1,
    "_about": 2,
    "about": 0,
    "new_finding": 0,
    "_unread": 0,
}


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def unlisted(names, text):
    return sorted(name for name in names if f"`{name}`" not in text)


def run_examples(text, project):
    """Run a page's blocks in order, and return how many commands and scripts ran.

    A block with a title is a file to write. `python` blocks share their variables. In a `console` block, each
    `$ c2s` line exits with 0 or its `# exits N`, and prints the lines below it, where `…` stands for anything.
    """
    ran, variables = 0, {}
    for language, title, body in FENCE.findall(text):
        if title:
            project.write(title, pdf(body.splitlines()) if language == "pdf" else body)
        elif language == "python":
            with contextlib.chdir(project.path):
                exec(body, variables)
            ran += 1
        elif language == "console":
            for step in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                run_command(project, *step.splitlines())
                ran += 1
    return ran


def run_command(project, command, *shown):
    program, *args = shlex.split(command, comments=True)
    assert program == "c2s", command
    result = project.run(*args)
    status = re.search(r"# exits (\d)$", command)
    assert result.code == (int(status[1]) if status else 0), (command, result)
    printed = " ".join((result.out + result.err).split())
    for line in shown:
        assert re.search(".*".join(map(re.escape, " ".join(line.split()).split("…"))), printed), (line, printed)


def source_nodes():
    for path in [*(ROOT / "cite2site").rglob("*.py"), *(ROOT / "adapters").rglob("*.py")]:
        yield from ast.walk(ast.parse(path.read_bytes()))


def literals(node):
    """The strings that an expression can give, or hold as a tuple."""
    match node:
        case ast.Constant(value=str(value)):
            return {value}
        case ast.IfExp():
            return literals(node.body) | literals(node.orelse)
        case ast.Tuple():
            return {value for part in node.elts for value in literals(part)}
    return set()


def codes_and_flags():
    # These are put together at run time.
    found = {"config_invalid", *(f"citation_{name}" for name in STATUSES if name not in ("resolved", "retracted"))}
    found |= {f"quotation_{name}" for name in get_args(Verdict) if name not in ("verbatim", "faithful")}
    for node in source_nodes():
        if isinstance(node, ast.Call):
            at = CODE_AT.get(
                getattr(node.func, "id", None), 0 if ast.unparse(node.func) == "super().__init__" else None
            )
            values = [] if at is None else node.args[at : at + 1]
            values += [word.value for word in node.keywords if word.arg in ("code", "flags")]
            found.update(*map(literals, values))
        elif isinstance(node, ast.AugAssign | ast.AnnAssign) and ast.unparse(node.target).endswith("flags"):
            found |= literals(node.value)
    return {code for code in found if " " not in code and code != "c2s"}


def test_every_code_and_flag_is_listed():
    found = codes_and_flags()
    assert found >= {"quote_not_found", "token_stale", "artifact_binary", "head_gone", "not_checked", "shifted"}
    assert unlisted(found, page("codes.md")) == []


def test_the_findings_are_listed_as_their_table_has_them():
    fixed, settable = page("codes.md").split("## Findings")[1].split("## Flags")[0].split("can change the severity")
    row = re.compile(r"^\| `(\w+)` \| (\w+)[^|]* \| (.+?\.)(?: .+)? \|$", re.MULTILINE)
    listed = [(*each, part is settable) for part in (fixed, settable) for each in row.findall(part)]
    assert sorted(listed) == sorted((code, k.severity, k.description, k.settable) for code, k in KINDS.items())


def test_every_kind_of_finding_is_raised_somewhere():
    assert KINDS.keys() - codes_and_flags() == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_with_its_options(command, tmp_path):
    text = page("commands.md")
    assert f"| `{command}" in text
    options = re.findall(r"^  (--[a-z-]+)", Project(tmp_path).run(command, "--help").out, re.MULTILINE)
    assert [option for option in options if not re.search(rf"{option}(?![\w-])", text)] == []


def test_every_method_is_listed():
    methods = {name for name in dir(Repository) if name[0] != "_" and callable(getattr(Repository, name))}
    assert unlisted(methods, page("library.md")) == []


def test_every_setting_is_listed():
    kinds = PublishPolicy, CheckPolicy, Config, SearchLimits, NoteFiles, CodeSettings
    keys = {key for kind in kinds for key in kind.__struct_fields__}
    assert unlisted(keys - {"search", "notes", "code"}, page("policy.md")) == []


def test_every_event_and_field_is_specified():
    names = {kind.__struct_config__.tag for kind in get_args(AnyEvent)}
    names |= {
        name
        for kind in (*get_args(AnyEvent), Receipt, Place, Fingerprint, Fetch, SourceFields)
        for name in kind.__struct_fields__
    }
    assert unlisted(names, page("format.md")) == []


@pytest.mark.parametrize(
    "name",
    [
        "../README.md",
        "writers.md",
        "maintainers.md",
        "agents.md",
        "sources.md",
        "verify.md",
        "citing.md",
        "anchoring.md",
        "code.md",
        "documents.md",
        "highlights.md",
        "repair.md",
        "search.md",
        "writing.md",
        "ci.md",
        "site.md",
        "library.md",
        "format.md",
    ],
)
def test_the_examples_run(name, tmp_path):
    assert run_examples(page(name), Project(tmp_path)) > 0


@pytest.mark.parametrize("example", ["$ c2s check", "$ c2s init\nWords that it never prints"])
def test_a_wrong_example_is_noticed(example, tmp_path):
    with pytest.raises(AssertionError):
        run_examples(f"```console\n{example}\n```", Project(tmp_path))


def prose(path):
    return FENCE.sub("", path.read_text("utf-8"))


def anchors(path):
    headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_relative_links_resolve():
    broken = []
    for path in PAGES:
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub("`.*?`", "", prose(path))):
            name, _, anchor = unquote(link).partition("#")
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((path.name, link))
    assert broken == []
