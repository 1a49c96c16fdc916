"""The public API. Every surface, the command line included, is a thin layer over this class."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from inspect import Parameter, signature
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload

import msgspec

from . import answers
from .adopt.requests import Adopt
from .check import requests as checking
from .citations import requests as citing
from .diff.requests import Diff, DiffMarkdown
from .editor import answers as editor_answers
from .editor import requests as editing
from .errors import C2SError, refusing
from .ledger.events import Actor
from .legacy.requests import ImportHistory
from .operation import Request, StrPath
from .publish.requests import Export
from .replay.projection import Progress
from .search.requests import Search
from .sources import requests as works
from .workspace.folder import NAME, Folder
from .workspace.git import Git
from .workspace.saves import saves
from .workspace.snapshot import Workspace
from .writing import requests as writing

if TYPE_CHECKING:
    from .publish.page_cards import PageCarder

_Given = ParamSpec("_Given")
_Answer = TypeVar("_Answer")


class Operation(Generic[_Given, _Answer]):
    """A method whose parameters and docstring are those of a request.

    The work is done by the function of the same name in `module`, which takes the workspace and the request. It is
    imported on first use, since all of them together cost more than a small command does.
    """

    def __init__(self, request: Callable[_Given, Request], answer: type[_Answer], module: str) -> None:
        self.request: Any = request
        self.answer, self.module = answer, module

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    @property
    def function(self) -> Any:
        return getattr(import_module(f".{self.module}", __package__), self.name)

    @cached_property
    def _method(self) -> Callable[..., Any]:
        def method(repository: "Repository", /, *args: Any, **named: Any) -> Any:
            with refusing():
                return self.function(repository._workspace, self.request(*args, **named))

        own = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *signature(self.request).parameters.values()]
        vars(method)["__signature__"] = signature(method).replace(parameters=own, return_annotation=self.answer)
        method.__name__, method.__qualname__ = self.name, f"Repository.{self.name}"
        method.__doc__ = self.request.__doc__
        return method

    @overload
    def __get__(self, instance: None, owner: type) -> Callable[Concatenate["Repository", _Given], _Answer]: ...
    @overload
    def __get__(self, instance: "Repository", owner: type) -> Callable[_Given, _Answer]: ...
    def __get__(self, instance: "Repository | None", owner: type) -> Any:
        return self._method.__get__(instance, owner)


class Repository:
    """A `.c2s/` folder and the files it cites.

    Each call reads the ledger afresh, so one instance may serve threads and see other processes' writes.
    A refusal raises `C2SError` and records nothing. `ref` is a citation's ID, handle or alias.
    """

    cite_selection = Operation(citing.CiteSelection, answers.CiteAnswer, "citations.cite")
    preflight_selection = Operation(citing.PreflightSelection, answers.CiteAnswer, "citations.cite")
    cite_batch = Operation(citing.CiteBatch, answers.BatchAnswer, "citations.cite")
    highlights = Operation(citing.Highlights, answers.HighlightsAnswer, "citations.highlights.citing")
    set_handle = Operation(citing.SetHandle, answers.ChangeAnswer, "citations.handles")
    accept_current = Operation(citing.AcceptCurrent, answers.AcceptAnswer, "citations.accept")
    accept_batch = Operation(citing.AcceptBatch, answers.AcceptBatchAnswer, "citations.accept_batch")
    relocate = Operation(citing.Relocate, answers.AcceptAnswer, "citations.accept")
    relocate_moved = Operation(citing.RelocateMoved, answers.MovesAnswer, "citations.accept")
    renew = Operation(citing.Renew, answers.RenewAnswer, "citations.renew")
    retract = Operation(citing.Retract, answers.ChangeAnswer, "citations.remarks")
    restore = Operation(citing.Restore, answers.ChangeAnswer, "citations.remarks")
    note = Operation(citing.Note, answers.ChangeAnswer, "citations.remarks")
    tag = Operation(citing.Tag, answers.ChangeAnswer, "citations.remarks")
    forget = Operation(citing.Forget, answers.ForgetAnswer, "citations.forget")
    recheck = Operation(citing.Recheck, answers.RecheckAnswer, "citations.recheck")
    status = Operation(citing.AllCitations, answers.StatusAnswer, "citations.views")
    citations = Operation(citing.Citations, answers.StatusAnswer, "citations.views")
    names = Operation(citing.Names, list[str], "citations.views")
    show = Operation(citing.Show, answers.ShowAnswer, "citations.views")
    log = Operation(citing.Log, answers.LogAnswer, "citations.views")
    lookup_actions = Operation(citing.LookupActions, answers.LookupAnswer, "citations.views")
    read = Operation(citing.Read, answers.ReadAnswer, "citations.browse")
    find = Operation(citing.Find, answers.FindAnswer, "citations.browse")
    search = Operation(Search, answers.SearchAnswer, "search.searching")

    check = Operation(checking.Check, answers.CheckAnswer, "check.checking")
    review = Operation(checking.Review, answers.ReviewAnswer, "check.review")
    repair = Operation(checking.Repair, answers.RepairAnswer, "check.repair")
    pack = Operation(checking.Pack, answers.PackAnswer, "check.pack")
    diff = Operation(Diff, answers.DiffAnswer, "diff.comparing")
    diff_markdown = Operation(DiffMarkdown, str, "diff.comparing")

    add_source = Operation(works.AddSource, answers.SourceAnswer, "sources.records")
    amend_source = Operation(works.AmendSource, answers.SourceAnswer, "sources.records")
    withdraw_source = Operation(works.WithdrawSource, answers.SourceAnswer, "sources.records")
    restore_source = Operation(works.RestoreSource, answers.SourceAnswer, "sources.records")
    sources = Operation(works.Sources, answers.SourcesAnswer, "sources.records")
    import_sources = Operation(works.ImportSources, answers.SourceImportAnswer, "sources.importing")
    add_sources_from = Operation(works.AddSourcesFrom, answers.SourceImportAnswer, "sources.importing")
    export_sources = Operation(works.ExportSources, str, "sources.exporting")
    prune_sources = Operation(works.PruneSources, answers.PruneAnswer, "sources.unused")
    register = Operation(works.Register, answers.RegisterAnswer, "sources.register")

    adopt = Operation(Adopt, answers.AdoptAnswer, "adopt.adopting")
    link = Operation(writing.Link, answers.LinkAnswer, "writing.links")
    link_batch = Operation(writing.LinkBatch, answers.LinkBatchAnswer, "writing.links")
    unlink = Operation(writing.Unlink, answers.UnlinkAnswer, "writing.links")
    verify = Operation(writing.Verify, answers.VerifyAnswer, "writing.verify.running")
    link_proposal = Operation(writing.LinkProposal, answers.LinkAnswer, "writing.verify.record")
    impact = Operation(writing.Impact, answers.ImpactAnswer, "writing.questions")
    coverage = Operation(writing.Coverage, answers.CoverageAnswer, "writing.questions")
    bib = Operation(writing.Bib, answers.BibAnswer, "writing.questions")
    set_fact = Operation(writing.SetFact, answers.FactsAnswer, "writing.facts")
    remove_fact = Operation(writing.RemoveFact, answers.FactsAnswer, "writing.facts")
    facts = Operation(writing.Facts, answers.FactsAnswer, "writing.facts")

    outline = Operation(editing.Outline, editor_answers.OutlineAnswer, "editor.open_file")
    inspect = Operation(editing.Inspect, editor_answers.InspectAnswer, "editor.open_file")
    references = Operation(editing.References, editor_answers.SpotsAnswer, "editor.open_file")
    definition = Operation(editing.Definition, editor_answers.SpotsAnswer, "editor.open_file")
    saved_selection = Operation(editing.SavedSelection, editor_answers.SavedAnswer, "editor.open_file")
    completions = Operation(editing.Completions, editor_answers.CompletionsAnswer, "editor.completions")

    export = Operation(Export, answers.ExportAnswer, "check.exporting")
    import_history = Operation(ImportHistory, answers.ImportAnswer, "legacy.importing")

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        actor: Actor | None = None,
        cwd: StrPath | None = None,
        progress: Progress | None = None,
        required: bool = True,
    ) -> None:
        """Open the repository at `path`, or the nearest one at or above the current folder.

        Relative artifact paths start from the project's folder; with `cwd`, from there first. Unless one is
        `required`, a folder that has none opens as an empty repository that cannot be written to.
        """
        with refusing():
            folder = Folder.find(Path(path or cwd or "."), path is None, required)
            here = None if cwd is None else Path(os.path.realpath(cwd))
        try:
            actor = msgspec.convert(msgspec.to_builtins(actor or Actor("user")), Actor)
        except msgspec.ValidationError as error:
            hint = "Its kind is user, agent or machine."
            raise C2SError("usage", f"The actor is not valid: {error}.", hint) from None
        self._workspace = Workspace(folder, here, actor, progress)

    @classmethod
    def init(cls, path: StrPath = ".", *, policy: str = "metadata_only", actor: Actor | None = None) -> "Repository":
        """Make a repository in a folder, or open the one that is there. `policy` names a shipped policy."""
        return cls(cls.create(path, policy=policy).path, actor=actor)

    @staticmethod
    def create(path: StrPath = ".", *, policy: str = "metadata_only") -> answers.InitAnswer:
        """As `init`, but say what was done."""
        with refusing():
            real = Path(os.path.realpath(path))
            folder = Folder(real if real.name == NAME else real / NAME)
            return answers.InitAnswer(path=str(folder.path), created=folder.create(policy))

    @property
    def project(self) -> Path:
        """The folder that holds `.c2s/`."""
        return self._workspace.folder.project

    @property
    def checkout(self) -> Path:
        """The top of the Git checkout; outside Git, the project's folder."""
        return Git(self.project).top or self.project

    def watch(self, stop: Event | None = None) -> Iterator[answers.WatchAnswer]:
        """One answer when watching has begun, and one for each save that changes a status, until `stop` is set."""
        from .check.watch import watch

        with refusing():
            yield from watch(Workspace(self._workspace.folder, self._workspace.cwd), self.saves(stop))

    def saves(self, stop: Event | None = None) -> Iterator[set[str]]:
        """The paths that each burst of writes touched, in the ledger, the project and its roots, until `stop`."""
        with refusing():
            yield from saves([self.project, *self._workspace.roots().mapped.values()], stop)

    def cards(self, bibliography: StrPath | None = None) -> "PageCarder":
        """A function from a page's Markdown to its references and cards, as things stand now, behind the policy.

        `bibliography` is a library for every page's `[@key]` references.
        """
        from .writing.verify.pages import page_carder

        with refusing():
            # A reading of its own, since its answers hold parts of the state.
            workspace = Workspace(Folder(self._workspace.folder.path), None, None, self._workspace.progress)
            return page_carder(workspace, bibliography)

    def roots(self) -> answers.RootsAnswer:
        """The named roots that are mapped on this machine."""
        with refusing():
            return answers.RootsAnswer(roots={name: str(at) for name, at in self._workspace.roots().mapped.items()})

    def add_root(self, name: str, path: StrPath) -> answers.RootsAnswer:
        """Map a name to a folder on this machine, so that `name:file` can be cited."""
        with refusing():
            self._workspace.roots().map(name, path)
        return self.roots()

    def remove_root(self, name: str) -> answers.RootsAnswer:
        """Unmap a root. Its citations become `unavailable` here."""
        with refusing():
            self._workspace.roots().map(name, None)
        return self.roots()


OPERATIONS: dict[type[Request], Operation[..., Any]] = {
    each.request: each for each in vars(Repository).values() if isinstance(each, Operation)
}
"""By the type of request."""


def run(repository: Repository, request: Request) -> Any:
    """Call the method that takes this request's fields."""
    return getattr(repository, OPERATIONS[type(request)].name)(**msgspec.structs.asdict(request))
