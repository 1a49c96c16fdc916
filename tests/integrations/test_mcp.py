"""The MCP server, through the official client and line by line."""

import json
import re
import subprocess
import sys

import anyio
import jsonschema
import pytest
from harness import C2S, ROOT
from mcp_agent import connected

from cite2site.integrations.mcp import progress
from cite2site.integrations.mcp.server import MOST_BYTES

GATE = "The gate closes at six in the evening, all year."
LATER = GATE.replace("six", "seven")
MANUAL = (ROOT / "docs/agents.md").read_text("utf-8")


@pytest.fixture
def agent(project):
    project.write("rules.md", f"🎉 {GATE} Dogs stay on a lead.\n")
    (server,) = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.S)[1])["mcpServers"].values()
    with connected(*(arg.replace("/path/to/project", str(project.path)) for arg in server["args"])) as running:
        yield running


def test_the_manual_has_the_guide_and_says_which_tools_write(agent):
    assert f"```text\n{agent.client.instructions}```" in MANUAL
    rows = re.findall(r"^\| [^|]+ \| (`.*`) \| (`.*`) \|$", (ROOT / "docs/mcp.md").read_text("utf-8"), re.MULTILINE)
    listed = {name: not writes for row in rows for writes in (0, 1) for name in re.findall(r"`(\w+)`", row[writes])}
    tools = agent.tools()
    assert {name: tool.annotations.read_only_hint for name, tool in tools.items()} == listed
    for tool in tools.values():
        for schema in (tool.input_schema, tool.output_schema):
            jsonschema.Draft202012Validator.check_schema(schema)
            assert schema["type"] == "object" and "$ref" not in json.dumps(schema)


def test_an_agent_reads_cites_links_and_repairs(project, agent):
    project.write("report.md", "We close early. Pets are welcome.\n")
    assert GATE in agent.ok("read", artifact="rules.md")["parts"][0]["text"]
    (hit,) = agent.ok("find", artifact="rules.md", text=GATE.upper())["matches"]
    assert agent.ok("cite_selection", artifact="rules.md", start=hit["start"], end=hit["end"], handle="gate")["ok"]
    assert agent.ok("lookup_actions", artifact="rules.md", quote="closes")["matches"][0]["preferred_handle"] == "gate"
    claim = agent.ok("link", citation="gate", note="report.md", quote="We close early.", judgement="supports")
    row = {"page": "report.md", "claim": "Pets are welcome.", "source": "rules.md", "quote": "Dogs stay on a lead."}
    assert len(agent.ok("link_batch", items=[row])["created"]) == 1
    assert agent.ok("impact", target="gate")["claims"][0]["claim_id"] == claim["claim_id"]
    assert agent.ok("check")["ok"]

    project.write("rules.md", f"🎉 {LATER} Dogs stay on a lead.\n")
    assert not agent.ok("check")["ok"]
    assert agent.refused("accept_current", citation="gate")["details"]["text"] == LATER
    (item,) = agent.ok("review")["items"]
    assert agent.ok("accept_current", citation="gate", token=item["candidates"][0]["token"])["text"] == LATER
    assert agent.ok("unlink", claim_id=claim["claim_id"])["claim_ids"] == [claim["claim_id"]]
    (project.path / "rules.md").rename(project.path / "bylaws.md")
    assert agent.ok("relocate", citation="gate")["current"]["artifact"] == "bylaws.md"
    assert [each["action"] for each in agent.ok("show", citation="gate")["receipts"]] == ["cite", "accept", "relocate"]
    key = agent.ok("add_source", type="book", title="Bylaws", retrieval_status="full")["key"]
    assert agent.ok("sources")["sources"][0]["key"] == key
    assert {event.actor.kind for event in project.repo.log().events} == {"agent"}


def test_answers_are_paged_and_short_and_see_other_writers(project, agent):
    lines = [f"Rule {number} of the park is long enough to stand alone." for number in range(45)]
    project.write("many.txt", text := "\n".join(lines) + "\n")
    rows = [{"artifact": "many.txt", "quote": line} for line in lines]
    assert len(agent.ok("cite_batch", items=rows)["created"]) == 45
    project.cite("rules.md", "--quote", GATE)
    pages = [agent.ok("status")]
    while "next_offset" in pages[-1]:
        pages.append(agent.ok("status", offset=pages[-1]["next_offset"]))
    assert [(len(page["citations"]), page["total"]) for page in pages] == [(20, 46), (20, 46), (6, 46)]
    assert [record["citation_id"] for page in pages for record in page["citations"]] == list(project.records())
    found = agent.ok("find", artifact="many.txt", text="park", offset=40, limit=3)
    assert ([hit["line"] for hit in found["matches"]], found["total"], found["next_offset"]) == ([41, 42, 43], 45, 43)
    whole = agent.ok("cite_selection", artifact="many.txt", whole=True)
    assert (whole["text"], whole["cut"]) == (text[:2000], {"text": len(text) - 1})
    project.write("long.txt", "word " * 2000)
    first = agent.ok("read", artifact="long.txt")
    assert (len(first["parts"][0]["text"]), first["next_skip"]) == (6000, 6000)


def test_a_refusal_has_the_code_and_hint_of_the_command_line(project, agent):
    error = agent.refused("cite_selection", artifact="rules.md", quote=LATER)
    same = project.refused("cite-selection", "--artifact", "rules.md", "--quote", LATER)
    assert [error[key] for key in ("code", "message", "hint")] == [same[key] for key in ("code", "message", "hint")]
    rows = [{"artifact": "rules.md", "quote": words} for words in (GATE, LATER)]
    assert agent.refused("cite_batch", items=rows)["details"]["rejected"][0]["row"] == 2
    for arguments, named in (({"quote": GATE}, "artifact"), ({"artifact": "rules.md", "qoute": GATE}, "qoute")):
        error = agent.refused("cite_selection", **arguments)
        assert (error["code"], named in error["message"]) == ("usage", True)
    assert project.segments() == []


def test_the_roots_and_the_policy_hold(project, agent):
    outside = project.write("../outside.txt", "A secret that lies outside.\n")
    (project.path / "link.txt").symlink_to(outside)
    agent.ok("cite_selection", artifact="rules.md", quote=GATE, handle="gate")
    for path in ("../outside.txt", str(outside), "link.txt", ".c2s/policy.toml"):
        for tool, arguments in (
            ("read", {"artifact": path}),
            ("find", {"artifact": path, "text": "secret"}),
            ("cite_selection", {"artifact": path, "lines": "1"}),
            ("accept_current", {"citation": "gate", "artifact": path, "lines": "1"}),
            ("link", {"citation": "gate", "note": path, "lines": "1"}),
        ):
            assert agent.refused(tool, **arguments)["code"] == "path_outside_roots"
    assert agent.refused("export", out="../site")["code"] == "usage"
    assert agent.refused("cite_selection", artifact="rules.md", lines="1", snapshot=str(outside))["code"] == "usage"
    for tool in ("status", "export"):
        assert agent.refused(tool, privacy="snippet")["code"] == "privacy_not_allowed"
    project.write("rules.md", f"{LATER}\n")
    assert "closes" not in json.dumps([agent.ok("status"), agent.ok("check")])
    assert agent.ok("export")["out"] == str(project.path.resolve() / ".c2s/site")


def test_read_only_withholds_the_writers_and_fetching(project, site):
    url = site.set("/rules", f"<p>{GATE}</p>")
    with connected("mcp", "--repo", project.path) as agent:
        writers = [name for name, tool in agent.tools().items() if not tool.annotations.read_only_hint]
        agent.ok("cite_selection", artifact=url, quote=GATE, handle="gate")
        assert agent.ok("recheck")["summary"]["resolved"] == 1
    before = project.segments(), len(site.requests)
    with connected("mcp", "--repo", project.path, "--read-only") as agent:
        offered = agent.tools()
        assert offered.keys() & set(writers) == {"cite_selection", "cite_batch", "export"}
        assert all(tool.annotations.read_only_hint for tool in offered.values())
        assert "fetch" not in offered["read"].input_schema["properties"]
        assert agent.refused("cite_selection", artifact=f" {url}", quote=GATE, dry_run=True)["code"] == "read_only"
        assert (
            agent.refused("cite_batch", items=[{"artifact": url, "quote": GATE}], dry_run=True)["code"] == "read_only"
        )
        for name in writers:
            assert agent.refused(name, citation="gate")["code"] == "read_only"
        assert agent.refused("read", artifact=url, fetch=True)["code"] == "read_only"
        assert agent.ok("read", artifact=url)["parts"][0]["text"] == GATE
    assert (project.segments(), len(site.requests)) == before


def test_read_only_allows_dry_runs_and_they_leave_no_trace(project):
    project.write("rules.md", f"{GATE}\n")
    row, before = {"artifact": "rules.md", "quote": GATE}, sorted(project.path.rglob("*"))
    with connected("mcp", "--repo", project.path, "--read-only") as agent:
        assert agent.ok("cite_selection", **row, dry_run=True)["text"] == GATE
        assert agent.ok("cite_batch", items=[row], dry_run=True)["created"][0]["text"] == GATE
        assert agent.ok("export", dry_run=True)["dry_run"]
        for dry_run in ({}, {"dry_run": False}, {"dry_run": "yes"}):
            assert agent.refused("cite_selection", **row, **dry_run)["code"] == "read_only"
    assert sorted(project.path.rglob("*")) == before


def properties(schema):
    for field in schema.get("properties", {}).values():
        yield field
        if "items" in field:
            yield field["items"]
            yield from properties(field["items"])


def test_every_argument_has_one_type_and_numbers_are_still_taken(project, agent):
    for tool in agent.tools().values():
        assert all(isinstance(field["type"], str) and "anyOf" not in field for field in properties(tool.input_schema))
    project.write("page.html", f"<p>Welcome.</p><p>{GATE}</p>")
    for number in (2, "2"):
        assert agent.ok("cite_selection", artifact="page.html", paragraph=number)["text"] == GATE


def test_a_brief_server_lists_less_and_takes_the_same(project, agent):
    project.write("two.txt", "One.\nTwo.\n")
    with connected("mcp", "--repo", project.path, "--brief") as brief:
        full, short = (json.dumps([tool.input_schema for tool in each.tools().values()]) for each in (agent, brief))
        assert brief.tools().keys() == agent.tools().keys() and len(short) < 0.6 * len(full)
        _, answer = brief.call("read", {"artifact": "two.txt", "encoding": "utf-8"})
        assert [(part["address"], part["text"]) for part in answer["parts"]] == [("lines 1-2", "One.\nTwo.")]
        assert len(brief.call("read", {"artifact": "two.txt", "brief": False})[1]["parts"]) == 2


def test_a_slow_call_reports_progress_blocks_no_reader_and_records_nothing_once_cancelled(project):
    # The file slow.txt cannot be opened until the test says so.
    held = """
import os, time, cite2site.cli, cite2site.workspace.evidence as evidence
real = evidence.open_file
def open_file(artifact, *rest):
    while artifact == "slow.txt" and not os.path.exists("go"):
        time.sleep(0.01)
    return real(artifact, *rest)
evidence.open_file = open_file
cite2site.cli.main()
"""
    project.write("slow.txt", GATE).with_name("quick.txt").write_text(LATER)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", held, "mcp"], cwd=project.path, **pipes) as server:

        def send(method, params, **more):
            print(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}), file=server.stdin)

        def call(number, name, arguments, **more):
            send("tools/call", {"name": name, "arguments": arguments, **more}, id=number)

        def received():
            return json.loads(server.stdout.readline())

        try:
            send("initialize", hello, id=1)
            received()
            send("notifications/initialized", {})
            call(2, "cite_selection", {"artifact": "slow.txt", "lines": "1"}, _meta={"progressToken": "p"})
            assert received()["params"] == {"progressToken": "p", "progress": 0, "total": 1, "message": "Citing"}
            call(3, "cite_selection", {"artifact": "quick.txt", "lines": "1"})
            send("notifications/cancelled", {"requestId": 2})
            call(4, "read", {"artifact": "quick.txt"})
            assert received()["id"] == 4
        finally:
            project.write("go", "")
        assert received()["id"] == 3
    assert [record["artifact"] for record in project.records().values()] == ["quick.txt"]


def test_progress_only_rises_across_stages(monkeypatch):
    monkeypatch.setattr(progress, "_PAUSE", 0)
    sent = []

    async def send(done, total, label):
        sent.append((done, total))

    def work():
        for step in (("Reading", 0, 2), ("Reading", 1, 2), ("Reading", 0, 1), ("Recording", 0, 1)):
            progress.report(*step)

    anyio.run(progress.run_reporting, work, send, None)
    assert sent == [(0, 2), (1, 2), (2, 3), (3, 4)]


def test_a_bad_message_gets_an_error_and_only_the_protocol_is_printed(project):
    # As an adapter from someone else might.
    noisy = """
import cite2site, cite2site.cli
real = cite2site.Repository.citations
cite2site.Repository.citations = lambda *args, **named: print("noise", flush=True) or real(*args, **named)
cite2site.cli.main()
"""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", noisy, "mcp"], cwd=project.path, **pipes) as server:

        def ask(message):
            line = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(line + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        assert "result" in ask({"id": 1, "method": "initialize", "params": hello})
        server.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        huge = {"name": "status", "arguments": {"id": 9, "tag": "x" * MOST_BYTES}}
        for message, request, code in (
            (b"{nonsense", None, -32700),
            (b'{"jsonrpc": "2.0", "id": 2, "method": "\xff"}', 2, -32700),
            (b"[" * 100_000, None, -32700),
            (b"[]", None, -32600),
            ({"id": 3, "method": 5}, 3, -32600),
            ({"id": 4, "method": "tools/call", "params": {"name": "root_add"}}, 4, -32602),
            ({"id": 5, "method": "tools/call", "params": huge}, 5, -32600),
            ({"method": "tools/call", "params": huge, "id": 6}, 6, -32600),
        ):
            reply = ask(message)
            assert (reply["id"], reply["error"]["code"]) == (request, code)
        assert ask({"id": 7, "method": "tools/call", "params": {"name": "status"}})["result"]["structuredContent"]["ok"]
        out, err = server.communicate(timeout=60)
    assert (server.returncode, out, b"noise" in err) == (0, b"", True)


def test_a_refusal_to_start_stays_off_standard_output(tmp_path):
    done = subprocess.run([*C2S, "mcp", "--json"], cwd=tmp_path, capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout, "repository_not_found" in done.stderr) == (2, "", True)


@pytest.mark.parametrize(("command", "module"), [("mcp", "mcp"), ("lsp", "pygls")])
def test_a_missing_extra_names_its_install_command(project, monkeypatch, command, module):
    monkeypatch.setitem(sys.modules, module, None)
    result = project.run(command)
    assert (result.code, result.out, f'pip install ".[{command}]"' in result.err) == (2, "", True)
