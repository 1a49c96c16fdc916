"""The entry point: find the command, run it, and turn every failure into a refusal."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from inspect import getdoc
from keyword import iskeyword
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from .. import __version__
from ..errors import C2SError, system_code
from ..integrations.stdio import as_refusal
from .call import Common, call
from .options import expanded
from .output import refuse, say

# Only the command that runs is imported and built: together they would cost more than a small `status` does.
TASKS = {
    "Start here": ["verify", "init", "cite-selection", "check", "review", "status"],
    "Find and cite passages": ["search", "read", "find", "preflight-selection", "cite-batch", "highlights", "adopt"],
    "Look at citations": ["show", "citations", "log", "diff", "watch", "lookup-actions"],
    "Mend citations": ["accept-current", "accept-batch", "relocate", "recheck", "renew", "retract", "restore"],
    "Name and describe citations": ["set-handle", "note", "tag", "forget"],
    "Keep sources and claims": ["source", "sources", "register", "link", "unlink", "impact", "coverage", "bib", "fact"],
    "Publish": ["export", "serve"],
    "Connect other programs": ["mcp", "lsp", "browser"],
    "Look after the repository": ["root", "repair", "pack", "import"],
}
COMMANDS = [name for names in TASKS.values() for name in names]
_SHORT = {"cite": "cite-selection", "accept": "accept-current"}


def _typer(**settings: Any) -> typer.Typer:
    return typer.Typer(rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}, **settings)


def _help(documented: object) -> str:
    """The backspace keeps typer from wrapping the example."""
    return (getdoc(documented) or "").replace("Example:", "\b\nExample:")


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for task, names in TASKS.items():
            with formatter.section(task):
                summaries = (self.get_command(ctx, name).get_short_help_str(limit=80) for name in names)
                formatter.write_dl([(name.ljust(width), text) for name, text in zip(names, summaries, strict=True)])

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        cmd_name = _SHORT.get(cmd_name, cmd_name)
        if cmd_name not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # for typer's "did you mean"
            return None
        module = import_module(f".commands.{cmd_name.replace('-', '_')}{'_' * iskeyword(cmd_name)}", __package__)
        single = _typer(add_completion=False, name=cmd_name, help=_help(module))
        for name, function in getattr(module, "COMMANDS", {}).items():
            single.command(name, help=_help(function))(expanded(function))
        if hasattr(module, "run"):
            single.command(cmd_name, help=_help(module))(expanded(module.run))
        return typer.main.get_command(single)


def _version(asked: bool) -> None:
    if asked:
        say(f"c2s {__version__}")
        raise typer.Exit


def c2s(
    version: Annotated[bool, typer.Option("--version", callback=_version, is_eager=True, help="Print it.")] = False,
) -> None:
    """Check quotations against their sources, now and whenever the files change.

    Example:
      c2s verify paper.md
      c2s init
      c2s cite notes.md "The gate closes at six."
      c2s check

    Exit status: 0 done, 1 problems found, 2 refused, 3 damaged ledger.
    """


app = _typer(cls=_Commands)
app.callback(help=_help(c2s))(expanded(c2s))


def run(args: list[str]) -> int:
    """Run one command line, and return its exit status."""
    call.reset(Common(json="--json" in args))
    try:
        status = _run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain as it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        # The library gives its own errors a code, so this one is from reading the input or printing the answer.
        message = f"Cannot use {error.filename or 'standard input or output'}: {error.strerror or error}."
        problem = C2SError(system_code(error), message, "What the command recorded stays recorded: see `c2s log`.")
        with suppress(OSError):
            return refuse(problem)
        call.json = False  # standard error may still work
        with suppress(OSError):
            refuse(problem)
        return problem.exit_status


def _run(args: list[str]) -> int:
    try:
        status = typer.main.get_command(app).main(args or ["--help"], "c2s", standalone_mode=False)
        return status if isinstance(status, int) else 0
    except C2SError as error:
        return refuse(error)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        return refuse(
            C2SError("usage", error.format_message(), f"See `{context.command_path if context else 'c2s'} --help`.")
        )
    except typer.Abort:
        return refuse(C2SError("declined", "Stopped."))
    except OSError:
        raise
    except MemoryError:
        return refuse(C2SError("out_of_memory", "There is not enough memory for this.", "Split the work or the file."))
    except Exception as error:
        if os.environ.get("C2S_DEBUG"):
            raise
        return refuse(as_refusal(error))


def main() -> None:
    # A ledger is many small objects with no cycles, which the collector would walk again and again.
    # This saves about a fifth of a `check` of 20,000 citations.
    gc.freeze()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads that nothing here uses
    gc.set_threshold(1_000_000, 100, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(run(sys.argv[1:]))
