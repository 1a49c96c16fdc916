"""A program written against the release still runs. `record.py` wrote surface.txt; never edit it to pass."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypedDict, Unpack

import msgspec
import pytest
import typer
from harness import ROOT
from released import describe
from released.promises import breaks, parsed, written

from cite2site import C2SError, LedgerDamaged, Repository
from cite2site.integrations.mcp.tools import TOOLS
from cite2site_adapters import AdapterError, adapter_named

RELEASED = parsed((Path(__file__).parent / "surface.txt").read_text("utf-8"))


def test_everything_that_the_release_offered_is_still_offered():
    # In a process of its own, since the entry point changes the interpreter's settings.
    printed = subprocess.check_output([sys.executable, "-m", "released.survey", ROOT], cwd=ROOT / "tests", text=True)
    assert breaks(RELEASED, with_unlisted_types(parsed(printed))) == []


def with_unlisted_types(surface):
    """An MCP tool lists one type for an argument, and takes those of the class that it converts its arguments to."""
    for tool in TOOLS:
        taken = describe.fields(f"mcp {tool.name}", msgspec.json.schema(tool.arguments()), sent=True)
        for subject in taken.keys() & surface.keys():
            for name in taken[subject].keys() & surface[subject].keys():
                more = taken[subject][name] & {"takes integer", "takes number"}
                surface[subject] = surface[subject] | {name: surface[subject][name] | more}
    return surface


def test_errors_keep_their_attributes(project):
    with pytest.raises(C2SError) as caught:
        Repository(project.path).show("nothing")
    assert (caught.value.code, caught.value.details, caught.value.exit_status) == ("citation_not_found", {}, 2)
    assert str(caught.value) == caught.value.message and caught.value.hint
    assert LedgerDamaged("code", "message", "hint", segment="a").details == {"segment": "a"}
    with pytest.raises(AdapterError) as caught:
        adapter_named("nothing")
    assert caught.value.code == "adapter_unknown" and caught.value.message and caught.value.hint


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        ("c2s cite", "--key-column"),
        ("c2s source amend", "argument 1"),
        ("c2s check", "-h"),
        ("import cite2site", "LinkRequest"),
        ("Repository.cite_selection()", "expected_content_hash"),
        ("Block", "scope"),
        ("schema answer-status.citations[].current", "address"),
        ("schema event<claim-linked>", "judgement"),
        ("editor outline.marks[]", "acceptable"),
        ("mcp", "link_batch"),
        ("mcp cite_batch.items[]", "quote"),
        ("lsp commands", "c2s.accept"),
        ("codes", "citation_changed"),
    ],
)
def test_the_record_holds_each_kind_of_name_and_its_removal_is_reported(subject, name):
    today = RELEASED | {subject: {key: traits for key, traits in RELEASED[subject].items() if key != name}}
    assert breaks(RELEASED, parsed(written(today))) == [f"{subject}: {name} is gone"]


def test_a_flag_that_is_dropped_narrowed_or_given_another_default_is_reported():
    def released(
        mode: Literal["all", "some"] = "all", yes: Annotated[bool, typer.Option("--yes", "-y")] = False, limit: int = 9
    ): ...

    def wider(
        mode: str = "all", yes: Annotated[bool, typer.Option("--yes", "-y")] = False, limit: int = 9, new: bool = False
    ): ...

    def broken(path: str, mode: Literal["all"] = "all", yes: bool = False, limit: int = 5): ...

    def described(function):
        app = typer.Typer()
        app.command()(function)
        return describe.command(typer.main.get_command(app), "c2s")

    assert breaks(described(released), described(wider)) == []
    assert breaks(described(released), described(broken)) == [
        'c2s: --mode has lost ="some"',
        "c2s: -y is gone",
        "c2s: --limit has lost default 9",
        "c2s: argument 1 is now required",
    ]


def test_a_parameter_that_is_dropped_moved_or_required_is_reported():
    class Keys(TypedDict, total=False):
        quote: str
        lines: str

    def released(ref, note=None, **keys: Unpack[Keys]): ...
    def spelled_out(ref, note=None, *, quote=None, lines=None, new=3): ...
    def broken(ref, *, note=None, quote): ...

    was, same, now = ({"f": describe.parameters(each)} for each in (released, spelled_out, broken))
    assert breaks(was, same) == []
    assert breaks(was, now) == [
        "f: note has lost position 2",
        "f: quote has lost optional",
        "f: lines is gone",
        "f: quote is now required",
    ]


def test_a_field_that_is_put_before_the_others_is_reported():
    class Released(NamedTuple):
        start: int
        unit: str = ""

    class Broken(NamedTuple):
        start: int
        kind: str = ""
        unit: str = ""

    assert breaks(describe.members("R", Released), describe.members("R", Broken)) == ["R: unit has lost position 2"]


def test_a_json_field_may_be_added_but_not_lost_retyped_or_newly_demanded():
    def described(name, fields, sent):
        outer = msgspec.defstruct("Outer", [("rows", list[msgspec.defstruct(name, fields)])])
        return describe.fields("s", msgspec.json.schema(outer), sent)

    released = [("line", int), ("state", Literal["a", "b"]), ("note", str, "")]
    added = [("line", int), ("state", Literal["a", "b", "c"]), ("note", str, ""), ("new", int, 0)]
    broken = [("line", int | None), ("state", Literal["a"]), ("new", int)]

    def found(fields, sent):
        return breaks(described("Row", released, sent), described("Renamed", fields, sent))

    assert found(added, sent=True) == found(added, sent=False) == []
    both = ['s.rows[]: state has lost ="b"', "s.rows[]: note is gone"]
    assert found(broken, sent=True) == [*both, "s.rows[]: new is now required"]
    assert found(broken, sent=False) == ["s.rows[]: line has lost is integer", *both]
