"""The tools. Each is one method of `Repository`, whose answer it returns."""

import sys
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ... import answers
from ...repository import Repository
from ...requests import BatchRequest
from . import arguments as takes


class Tool(NamedTuple):
    name: str
    effect: Literal["reads", "writes"]
    takes: type[Struct]
    gives: type[Struct]
    call: Callable[..., Struct]
    """Given the repository, and the arguments other than those that page."""
    description: str
    paged: tuple[str, ...] = ()
    """The lists of the answer that `offset` and `limit` apply to."""
    whole: tuple[str, ...] = ()
    """The lists that the request bounds, and so are never cut."""
    fetches: bool = False


def _on_citation(method: Callable[..., Struct]) -> Callable[..., Struct]:
    return lambda repository, citation, **rest: method(repository, citation, **rest)


def _cite_batch(repository: Repository, dry_run: bool, **request: Any) -> Struct:
    return repository.cite_batch(BatchRequest(**request), dry_run=dry_run)


TOOLS = (
    Tool(
        "read",
        "reads",
        takes.Read,
        answers.ReadAnswer,
        Repository.read,
        "The text of a file or stored page, with its addresses. Take quotes from here. An address narrows it.",
        whole=("parts",),
        fetches=True,
    ),
    Tool(
        "find",
        "reads",
        takes.Find,
        answers.FindAnswer,
        lambda repository, **given: repository.find(limit=sys.maxsize, **given),
        "Where one artifact has `text`, in any case.",
        paged=("matches",),
        fetches=True,
    ),
    Tool(
        "cite_selection",
        "writes",
        takes.Cite,
        answers.CiteAnswer,
        Repository.cite_selection,
        "Cite a passage: by quote, by an address such as lines, page or cell, by both, or by start and end. "
        "Returns the source's own words. A passage that is cited already returns its citation.",
        fetches=True,
    ),
    Tool(
        "cite_batch",
        "writes",
        takes.CiteBatch,
        answers.BatchAnswer,
        _cite_batch,
        "Cite many passages as one operation. With mode partial, the good rows are recorded.",
        whole=("created", "rejected"),
        fetches=True,
    ),
    Tool(
        "set_handle",
        "writes",
        takes.SetHandle,
        answers.ChangeAnswer,
        _on_citation(Repository.set_handle),
        "Bind, rename, alias or retire a citation's name. After a rename the old name is an alias.",
    ),
    Tool(
        "lookup_actions",
        "reads",
        takes.Lookup,
        answers.LookupAnswer,
        Repository.lookup_actions,
        "What is cited at a place of an artifact, and what can be done there.",
        paged=("matches",),
    ),
    Tool(
        "status",
        "reads",
        takes.Filters,
        answers.StatusAnswer,
        Repository.citations,
        "The citations that match every filter, against the files as they are now. `artifact` may be a folder. "
        "`summary` counts all the pages.",
        paged=("citations",),
    ),
    Tool(
        "show",
        "reads",
        takes.Named,
        answers.ShowAnswer,
        _on_citation(Repository.show),
        "One citation with its words, its history and, if it fails, the candidates for its new words.",
    ),
    Tool(
        "check",
        "reads",
        takes.Check,
        answers.CheckAnswer,
        Repository.check,
        "Verify the ledger, every citation and the notes. `ok` is false if any finding is an error; errors come first.",
        paged=("findings",),
    ),
    Tool(
        "export",
        "writes",
        takes.Export,
        answers.ExportAnswer,
        Repository.export,
        "Write the JSON and the MkDocs site to .c2s/site/, with what the policy allows.",
    ),
    Tool(
        "link",
        "writes",
        takes.Link,
        answers.LinkAnswer,
        _on_citation(Repository.link),
        "Stand a claim in a note on a citation. Name the claim by quote, footnote or lines.",
    ),
    Tool(
        "link_batch",
        "writes",
        takes.LinkBatch,
        answers.LinkBatchAnswer,
        lambda repository, items, mode: repository.link_batch(items, mode=mode),
        "Link many claims. In a row, `page` is the note's path, and footnote, claim or lines name the claim. "
        "Its evidence is a citation, or a quote from `source`: a key, file or URL, by default the footnote's.",
        whole=("created", "rejected"),
        fetches=True,
    ),
    Tool(
        "unlink",
        "writes",
        takes.Unlink,
        answers.UnlinkAnswer,
        lambda repository, claim_id, reason: repository.unlink(claim_id, reason=reason),
        "Withdraw a linked claim.",
    ),
    Tool(
        "impact",
        "reads",
        takes.Impact,
        answers.ImpactAnswer,
        Repository.impact,
        "The claims that stand on a citation, source, fact or file; and for a note, its evidence.",
        paged=("claims", "evidence"),
    ),
    Tool(
        "sources",
        "reads",
        takes.Paged,
        answers.SourcesAnswer,
        Repository.sources,
        "The records of outside works, with the keys that [src:KEY] points at.",
        paged=("sources",),
    ),
    Tool(
        "add_source",
        "writes",
        takes.AddSource,
        answers.SourceAnswer,
        Repository.add_source,
        "Record an outside work. Returns its key and its bibliography line.",
    ),
    Tool(
        "review",
        "reads",
        takes.Review,
        answers.ReviewAnswer,
        Repository.review,
        "The failing citations: the accepted words, candidates with tokens, and the claims that stand on each.",
        paged=("items",),
    ),
    Tool(
        "accept_current",
        "writes",
        takes.Accept,
        answers.AcceptAnswer,
        _on_citation(Repository.accept_current),
        "Give a citation new words, by a token from review or show, or by a selection. "
        "Do so only if they still support the claims that stand on it.",
        fetches=True,
    ),
    Tool(
        "relocate",
        "writes",
        takes.Relocate,
        answers.AcceptAnswer,
        _on_citation(Repository.relocate),
        "Record a new place for the same words. With only `citation`, confirm the place that status found.",
        fetches=True,
    ),
    Tool(
        "retract",
        "writes",
        takes.Standing,
        answers.ChangeAnswer,
        _on_citation(Repository.retract),
        "Withdraw a citation. Its history stays.",
    ),
    Tool(
        "restore",
        "writes",
        takes.Standing,
        answers.ChangeAnswer,
        _on_citation(Repository.restore),
        "Undo a retraction.",
    ),
    Tool(
        "recheck",
        "writes",
        takes.Recheck,
        answers.RecheckAnswer,
        lambda repository, citations, **rest: repository.recheck(citations, **rest),
        "Fetch cited web pages again, and record what each has now. With no argument, all of them.",
        fetches=True,
    ),
)
