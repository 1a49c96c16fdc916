"""Print the public surface of the Cite2Site that this Python imports, reached only as its users reach it.

The argument is its checkout, for the files that are published beside the code.
"""

import asyncio
import contextlib
import inspect
import json
import re
import subprocess
import sys
import tempfile
import typing
from importlib import import_module
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import mcp
import msgspec
import typer.core
import yaml
from released import describe
from released.promises import REQUIRED, written

import cite2site

C2S = [sys.executable, "-m", "cite2site"]
MODULES = ("cite2site", "cite2site.answers", "cite2site_adapters", "cite2site_adapters.protocol")
# The manual names the second; `browser install` wrote the third into launchers that are still on disk.
PROGRAMS = ("cite2site", "cite2site.integrations.vscode", "cite2site.integrations.browser")


def library():
    surface = {}
    for module in map(import_module, MODULES):
        names = surface[f"import {module.__name__}"] = {}
        for name in getattr(module, "__all__", None) or [name for name in dir(module) if name[0] != "_"]:
            value = getattr(module, name)
            values = typing.get_args(value) if typing.get_origin(value) is typing.Literal else ()
            if inspect.isclass(value) or inspect.isfunction(value):
                if not value.__module__.startswith("cite2site"):
                    continue
                if inspect.isclass(value):
                    built = module.__name__ != "cite2site.answers" or value is cite2site.Actor
                    surface |= describe.members(name, value, built_by_callers=built)
                else:
                    surface[f"{name}()"] = describe.parameters(value)
            elif inspect.ismodule(value) or value is getattr(typing, name, None):
                continue
            names[name] = {f"={json.dumps(each)}" for each in values}
    surface["import cite2site"]["__version__"] = {type(cite2site.__version__).__name__}
    return surface


def editor_answers(repository):
    """These have no schema and no public name, so they are found by asking."""
    (repository.project / "a.md").write_text(text := "The gate closes at six.\n")
    repository.cite_selection("a.md", lines="1", handle="gate")
    at = ((0, 0), (0, 8))
    calls = {
        "outline": ["a.md"],
        "inspect": ["a.md", at],
        "references": ["a.md", at],
        "definition": ["gate"],
        "completions": ["a.md", text, at[0]],
        "saved_selection": ["a.md", text, at],
    }
    surface = {}
    for name, arguments in calls.items():
        answer = getattr(repository, name)(*arguments)
        surface |= describe.fields(f"editor {name}", msgspec.json.schema(type(answer)), sent=False)
    return surface


def entry_points():
    found = {(each.group, each.name): each.load() for each in distribution("cite2site").entry_points}
    surface = {
        "entry points": {" ".join(key): set() for key in found},
        "python -m": {name: set() for name in PROGRAMS if find_spec(f"{name}.__main__")},
    }
    # Stop `c2s --help` as it hands over to its tree of commands, wherever that is built.
    with (
        mock.patch.object(typer.core.TyperGroup, "main", autospec=True, side_effect=SystemExit) as main,
        mock.patch("sys.argv", ["c2s", "--help"]),
        contextlib.suppress(SystemExit),
    ):
        found["console_scripts", "c2s"]()
    return surface | describe.command(main.call_args.args[0], "c2s")


def published(checkout):
    surface = {}
    for path in sorted((checkout / "schemas").glob("*.json")):
        sent = not path.stem.startswith(("answer", "export"))
        surface |= describe.fields(f"schema {path.stem}", json.loads(path.read_bytes()), sent)
    codes = re.findall(r"^\| (`.*?) \|", (checkout / "docs" / "codes.md").read_text("utf-8"), re.MULTILINE)
    surface["codes"] = {code: set() for cell in codes for code in re.findall(r"`(\w+)`", cell)}
    action = yaml.safe_load((checkout / ".github" / "actions" / "check" / "action.yml").read_bytes())
    surface["GitHub action"] = {
        name: {REQUIRED if each.get("required") else describe.default(each.get("default"))}
        for name, each in action["inputs"].items()
    }
    hooks = yaml.safe_load((checkout / ".pre-commit-hooks.yaml").read_bytes())
    return surface | {"pre-commit hooks": {hook["id"]: set() for hook in hooks}}


async def tools(project):
    async def listed(*flags):
        server = mcp.StdioServerParameters(command=C2S[0], args=[*C2S[1:], "mcp", "--repo", str(project), *flags])
        async with mcp.Client(server) as client:
            return (await client.list_tools()).tools

    every, reading = await asyncio.gather(listed(), listed("--read-only"))
    surface = {"mcp": {}, "mcp --read-only": {tool.name: set() for tool in reading}}
    for tool in every:
        hints = tool.annotations.model_dump(by_alias=True, exclude_none=True, exclude={"title"})
        surface["mcp"][tool.name] = {f"{hint} {json.dumps(value)}" for hint, value in hints.items()}
        surface |= describe.fields(f"mcp {tool.name}", tool.input_schema, sent=True)
        surface |= describe.fields(f"mcp {tool.name} answer", tool.output_schema or {}, sent=False)
    return surface


def language_server(project):
    params = {"processId": None, "rootUri": project.as_uri(), "capabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}).encode()
    with subprocess.Popen([*C2S, "lsp"], cwd=project, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        headers = b"".join(iter(lambda: server.stdout.readline().strip(), b""))
        answer = json.loads(server.stdout.read(int(re.search(rb"Content-Length: (\d+)", headers)[1])))
    offered = answer["result"]["capabilities"]
    return {
        "lsp": {name: set() for name, value in offered.items() if name.endswith("Provider") and value is not False},
        "lsp commands": {name: set() for name in offered["executeCommandProvider"]["commands"]},
    }


def survey(checkout):
    with tempfile.TemporaryDirectory() as folder:
        repository = cite2site.Repository.init(folder)
        served = asyncio.run(tools(repository.project)) | language_server(repository.project)
        return library() | editor_answers(repository) | entry_points() | published(checkout) | served


if __name__ == "__main__":
    sys.stdout.write(written(survey(Path(sys.argv[1]))))
