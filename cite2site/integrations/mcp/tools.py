"""The tools. Each is one operation of `Repository`, with its name, and takes its request's fields as arguments."""

import sys
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, defstruct

from ...check.requests import Check, Review
from ...citations import requests as citing
from ...ledger.source import RetrievalStatus, SourceType
from ...operation import BatchMode, Request, parameters
from ...publish.requests import Export
from ...repository import OPERATIONS
from ...search.requests import Search
from ...sources.requests import AddSource, Sources
from ...writing import requests as writing

MOST_ROWS = 200


class Tool(NamedTuple):
    effect: Literal["reads", "writes"]
    request: type[Request]
    description: str
    paged: tuple[str, ...] = ()
    """The lists of the answer that `offset` and `limit` apply to."""
    page_size: int = 20
    whole: tuple[str, ...] = ()
    """The lists that the request bounds, and so are never cut."""
    fetches: bool = False
    fixed: Mapping[str, Any] = {}
    """Fields that an agent cannot set. None may name a file to be read or written, but an artifact or a note."""
    own: Mapping[str, tuple[Any, ...]] = {}
    """Fields that have a narrower type here, and their defaults."""
    renamed: Mapping[str, str] = {"ref": "citation"}
    called: str = ""
    """Its name, where that is not its operation's."""
    queue: str = "ledger"
    """Tools that write wait for the earlier calls of their queue. A slow one that no other depends on has its own."""

    def has(self, field: str) -> bool:
        return field in self.request.__struct_fields__ and field not in self.fixed

    @property
    def name(self) -> str:
        return self.called or OPERATIONS[self.request].name

    def arguments(self) -> type[Struct]:
        fields: dict[str, tuple[Any, ...]] = {}
        for each in parameters(self.request):
            if each.types != [bytes] and each.name not in self.fixed:
                least, most = each.within or (None, None)
                kind: Any = Annotated[reduce(or_, each.types), Meta(ge=least, le=most, description=each.help or None)]
                fields[each.name] = (
                    (kind,) if each.required else (kind | None if each.default is None else kind, each.default)
                )
        fields |= self.own
        if self.paged:
            fields["offset"] = Annotated[int, Meta(ge=0, le=1 << 40, description="The last answer's next_offset.")], 0
            fields["limit"] = Annotated[int, Meta(ge=1, le=MOST_ROWS)], self.page_size
        listed: list[Any] = [(name, *field) for name, field in fields.items()]
        return defstruct(self.name, listed, kw_only=True, forbid_unknown_fields=True, rename=self.renamed.get)


def _batch(request: type[Request], row: Any, description: str) -> Tool:
    """Its rows come as `items`, never from a file."""
    rows = Annotated[list[row], Meta(min_length=1, max_length=MOST_ROWS)]
    own = {"request": (rows,), "mode": (BatchMode, "all_or_nothing")}
    whole, renamed = ("created", "rejected"), {"request": "items"}
    return Tool("writes", request, description, whole=whole, fetches=True, own=own, renamed=renamed)


_VERIFYING = {"html": None, "outside": False}
_VERIFIED = {"notes": (Sequence[str], ()), "bibliography": (Sequence[str], ()), "sources": (Sequence[str], ())}

TOOLS = (
    Tool(
        "reads",
        writing.Verify,
        "Check each quotation of some manuscripts, or of `text`, against its source, and propose passages for their "
        "other sentences. Faults come first.",
        paged=("items", "findings"),
        page_size=10,
        fetches=True,
        fixed=_VERIFYING | {"record": False},
        own=_VERIFIED | {"text": (Annotated[str, Meta(description="Markdown, such as your own answer.")] | None, None)},
    ),
    Tool(
        "writes",
        writing.Verify,
        "As verify, and then cite each passing quotation and link its sentence, so that check guards both.",
        paged=("items", "findings"),
        page_size=10,
        fetches=True,
        fixed=_VERIFYING | {"record": True, "text": None},
        own=_VERIFIED,
        called="verify_and_record",
    ),
    Tool(
        "reads",
        citing.Read,
        "The text of a file or stored page, with its addresses. Take quotes from here.",
        whole=("parts",),
        fetches=True,
        own={"limit": (Annotated[int, Meta(ge=1, le=40_000, description="In characters.")], 6000)},
    ),
    Tool(
        "reads",
        citing.Find,
        "Where one artifact has `text`, in any case.",
        paged=("matches",),
        fetches=True,
        fixed={"limit": sys.maxsize},
    ),
    Tool(
        "reads",
        Search,
        "Rank passages of all files, cited words, claims and sources. Cite a passage by its start, end and hash.",
        whole=("hits",),
        own={"limit": (Annotated[int, Meta(ge=1, le=MOST_ROWS)], 10)},
    ),
    Tool(
        "writes",
        citing.CiteSelection,
        "Cite a passage by quote, by an address such as lines, page or cell, or by start and end. Add the quote to "
        "either, to confirm it. Returns the source's own words. Other tools select in the same way.",
        fetches=True,
    ),
    _batch(
        citing.CiteBatch,
        citing.CiteRequest,
        "Cite many passages as one operation. With mode partial, the good rows are recorded.",
    ),
    Tool(
        "writes",
        citing.SetHandle,
        "Bind, rename, alias or retire a citation's name. After a rename the old name is an alias.",
    ),
    Tool(
        "reads",
        citing.LookupActions,
        "What is cited at a place of an artifact, and what can be done there.",
        paged=("matches",),
    ),
    Tool(
        "reads",
        citing.Citations,
        "The citations that match every filter, against the files as they are now. `artifact` may be a folder. "
        "`summary` counts all the pages.",
        paged=("citations",),
        called="status",
    ),
    Tool(
        "reads",
        citing.Show,
        "One citation with its words, its history and, if it fails, the candidates for its new words.",
    ),
    Tool(
        "reads",
        Check,
        "Verify the ledger, every citation and the notes. `ok` is false if any finding is an error; errors come first.",
        paged=("findings",),
        fixed={"expect_heads": (), "changed_since": None, "shard": None, "current_lines": True},
        own={"paths": (Sequence[str], ())},
    ),
    Tool(
        "writes",
        Export,
        "Write the JSON and the MkDocs site to .c2s/site/, with what the policy allows.",
        fixed={"out": None},
        queue="export",
    ),
    Tool(
        "writes",
        writing.Link,
        "Stand a claim in a note on a citation. Name the claim by quote, footnote or lines.",
    ),
    _batch(
        writing.LinkBatch,
        writing.LinkRequest,
        "Link many claims. In a row, `page` is the note's path, and footnote, claim or lines name the claim. "
        "Its evidence is a citation, or a quote from `source`: a key, file or URL, by default the footnote's.",
    ),
    Tool("writes", writing.Unlink, "Withdraw a linked claim.", renamed={"ref": "claim_id"}),
    Tool(
        "reads",
        writing.Impact,
        "The claims that stand on a citation, source, fact or file; and for a note, its evidence.",
        paged=("claims", "evidence"),
    ),
    Tool(
        "reads",
        Sources,
        "The records of outside works, with the keys that [src:KEY] points at.",
        paged=("sources",),
    ),
    Tool(
        "writes",
        AddSource,
        "Record an outside work. Returns its key and its bibliography line.",
        own={"type": (SourceType,), "title": (str,), "retrieval_status": (RetrievalStatus,)},
    ),
    Tool(
        "reads",
        Review,
        "The failing citations: the accepted words, candidates with tokens, and the claims that stand on each.",
        paged=("items", "edits"),
        page_size=5,
    ),
    Tool("writes", citing.AcceptBatch, "As accept_current, for many tokens from review.", whole=("accepted",)),
    Tool(
        "writes",
        citing.AcceptCurrent,
        "Give a citation new words, by a token from review or show, or by a selection. "
        "Do so only if they still support the claims that stand on it.",
        fetches=True,
    ),
    Tool(
        "writes",
        citing.Relocate,
        "Record a new place for the same words. With only `citation`, confirm the place that status found.",
        fetches=True,
    ),
    Tool("writes", citing.Retract, "Withdraw a citation. Its history stays."),
    Tool("writes", citing.Restore, "Undo a retraction."),
    Tool(
        "writes",
        citing.Recheck,
        "Fetch cited web pages again, and record what each has now. With no argument, all of them.",
        fetches=True,
        renamed={"refs": "citations"},
        queue="recheck",
    ),
)
