"""One scenario through the command line, the library, MCP and LSP leaves the same ledger."""

import json

from harness import Project
from lsp_editor import editing, span
from mcp_agent import connected

from cite2site import C2SError

GATE, DOGS = "The gate closes at six in the evening, all year.", "Dogs stay on a lead."
TEXT = f"# Rules\n\n🎉 {GATE} {DOGS}\n"
EDITED = "A new line.\n\n" + TEXT.replace("six", "seven")


def offsets(words):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


class CommandLine:
    def __init__(self, project):
        self.project = project

    def _run(self, *args):
        return self.project.run("--json", *args).json.get("error", {}).get("code")

    def cite(self, words, handle):
        place = [f"--{name}={value}" for name, value in offsets(words).items()]
        return self._run("cite-selection", "--artifact", "rules.md", *place, "--handle", handle)

    def name(self, ref, handle, action):
        return self._run("set-handle", ref, "--handle", handle, "--action", action)

    def edit(self):
        self.project.write("rules.md", EDITED)

    def accept(self, ref):
        return self._run("accept-current", ref, "--token", self.project.ok("show", ref)["candidates"][0]["token"])

    def stand(self, ref, verb):
        return self._run(verb, ref)


class Library(CommandLine):
    def _run(self, method, *args, **named):
        try:
            getattr(self.project.repo, method)(*args, **named)
        except C2SError as error:
            return error.code

    def cite(self, words, handle):
        return self._run("cite_selection", "rules.md", **offsets(words), handle=handle)

    def name(self, ref, handle, action):
        return self._run("set_handle", ref, handle, action=action)

    def accept(self, ref):
        return self._run("accept_current", ref, token=self.project.repo.show(ref).candidates[0].token)


class Mcp(CommandLine):
    def __init__(self, project, agent):
        self.project, self.agent = project, agent

    def _run(self, tool, **arguments):
        return self.agent.call(tool, arguments)[1].get("error", {}).get("code")

    def cite(self, words, handle):
        return self._run("cite_selection", artifact="rules.md", **offsets(words), handle=handle)

    def name(self, ref, handle, action):
        return self._run("set_handle", citation=ref, handle=handle, action=action)

    def accept(self, ref):
        token = self.agent.ok("show", citation=ref)["candidates"][0]["token"]
        return self._run("accept_current", citation=ref, token=token)

    def stand(self, ref, verb):
        return self._run(verb, citation=ref)


class Lsp:
    def __init__(self, editor):
        self.editor = editor
        editor.open("rules.md")

    def _run(self, command, **target):
        return self.editor.command(f"c2s.{command}", target).get("error", {}).get("code")

    def cite(self, words, handle):
        return self._run("cite", uri=self.editor.uri("rules.md"), range=span(TEXT, words), name=handle)

    def name(self, ref, handle, action):
        return self._run({"rename": "renameHandle", "alias": "addAlias"}[action], citation=ref, name=handle)

    def edit(self):
        self.editor.save("rules.md", EDITED)

    def accept(self, ref):
        self.editor.answers = [{"title": "Accept"}]
        return self._run("accept", citation=ref)

    def stand(self, ref, verb):
        return self._run(verb, citation=ref)


def play(client):
    refusals = [
        client.cite(GATE, "gate"),
        client.cite(GATE, "gate"),
        client.cite(DOGS, "gate"),
        client.cite(DOGS, "dogs"),
        client.name("gate", "closing", "rename"),
        client.name("closing", "hours", "alias"),
        client.name("dogs", "no spaces", "alias"),
        client.stand("dogs", "retract"),
        client.cite(DOGS, "pets"),
        client.edit(),
        client.accept("hours"),
        client.stand("dogs", "restore"),
    ]
    assert [code for code in refusals if code] == ["handle_taken", "handle_invalid", "citation_retracted"]


def ledger(project):
    """Each segment's events. Random IDs are numbered, and only the time and the actor are left out."""
    segments = [[json.loads(line) for line in path.read_text().splitlines()] for path in project.segments()]
    events = [event for segment in segments for event in segment]
    kinds = {event.pop("actor")["kind"] for event in events if event.pop("time")}
    text = json.dumps(segments)
    for number, key in enumerate(dict.fromkeys(event[name] for event in events for name in ("id", "citation_id"))):
        text = text.replace(key, f"#{number}")
    return kinds, json.loads(text)


def test_every_surface_writes_the_same_ledger(tmp_path):
    cli, library, mcp, lsp = projects = [Project(tmp_path / name) for name in ("cli", "library", "mcp", "lsp")]
    for project in projects:
        project.ok("init")
        project.write("rules.md", TEXT)
    play(CommandLine(cli))
    play(Library(library))
    with connected("mcp", "--repo", mcp.path) as agent:
        play(Mcp(mcp, agent))
    with editing(lsp) as editor:
        play(Lsp(editor))
    _, expected = ledger(cli)
    assert [len(segment) for segment in expected] == [2, 2, 1, 1, 1, 1, 1]
    for project in projects:
        assert ledger(project) == ({"agent" if project is mcp else "user"}, expected)
        assert project.check() == (0, [])
        assert sorted(path.name for path in project.path.iterdir()) == [".c2s", "rules.md"]
        assert (project.path / "rules.md").read_text("utf-8") == EDITED
