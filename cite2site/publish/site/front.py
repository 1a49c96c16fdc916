"""The front page."""

from cite2site_adapters.protocol import number_of

from ...replay.outcome import summarise
from ..publication import FilesState, Publication
from . import charts
from .claims import FACTS, Claims, by_state, fact_rows
from .harm import TROUBLE, claim_harm, failing_citations
from .layout import CITATIONS, Rows, legend, page
from .linked_data import front_head
from .markup import shown_state, text
from .problems import ABOUT, PROBLEMS, problem_rows

_FRONT = 10


def state_of_files(files: FilesState) -> str:
    """As plain text."""
    saved = f", last saved on {files.saved_on}" if files.saved_on else ""
    if not files.commit:
        return f"Made from the files as they stood at the export{saved}."
    commit = f"Made from commit {files.commit[:10]} of {files.committed_on}"
    if not files.uncommitted:
        return f"{commit}."
    return f"{commit}, and {number_of(files.uncommitted, 'file')} not as committed there{saved}."


def _counts(numbers: dict[str, int]) -> list[str]:
    return [number_of(number, noun) for noun, number in numbers.items() if number]


def _verdict(publication: Publication, numbers: dict[str, int]) -> str:
    citations, failures = publication.citations, _counts(numbers)
    verdict = f"{' and '.join(failures).replace(' and', ',', max(0, len(failures) - 2))} need"
    verdict += f"{'s' * (sum(numbers.values()) == 1)} attention."
    verdict = verdict if failures else "Nothing needs attention." if citations else "Nothing is cited yet."
    artifacts = number_of(len({each.citation.artifact for each in citations}), "artifact")
    written = {"source": len(publication.sources), "claim": len(publication.claims)}
    sizes = "; ".join([f"{number_of(len(citations), 'citation')} of {artifacts}", *_counts(written)])
    state = text(state_of_files(publication.files))
    tone = "bad" if failures else "good"
    return f'<p class="verdict {tone}"><strong>{verdict}</strong> {sizes}.<small>{state}</small></p>'


def front_page(publication: Publication, claims: Claims) -> str:
    citations, facts = publication.citations, publication.facts
    failing = failing_citations(citations)
    troubled = sorted((claim for claim in publication.claims if shown_state(claim) in TROUBLE), key=claim_harm)
    doubted = sum(fact.state in TROUBLE for fact in facts)
    numbers, problems = {"citation": len(failing), "claim": len(troubled), "fact": doubted}, publication.problems
    numbers["other problem" if any(numbers.values()) else "problem"] = len(problems)
    body = [_verdict(publication, numbers), ""]
    if citations:
        summary = summarise(each.citation.status for each in citations)
        body += [charts.status_bar(summary), "", *legend(summary, "statuses/")]
    if first := failing[:_FRONT]:
        body += ["## Citations that need attention", "", *CITATIONS, *Rows(first).of(first, ""), ""]
        if len(failing) > _FRONT:
            body += [f"[All {len(failing):,} that need attention](attention/index.md)", ""]
    if troubled:
        body += ["## Claims that need attention", "", *legend(by_state(troubled), "claims/")]
        body += [claims.row(claim, "") for claim in troubled[:_FRONT]]
        if len(troubled) > _FRONT:
            body += ["[All claims, by note and state](claims/index.md)", ""]
    if problems:
        rows = problem_rows(publication, problems[:_FRONT], claims, "")
        body += ["## Other problems", "", *ABOUT, *PROBLEMS, *rows, ""]
        if len(problems) > _FRONT:
            body += [f"[All {len(problems):,} problems](problems/index.md)", ""]
    if facts:
        body += ["## Facts", "", *FACTS, *fact_rows(facts, "")[:_FRONT], ""]
        if len(facts) > _FRONT:
            body += [f"[All {len(facts):,} facts](facts/index.md)", ""]
    if citations:
        body += ["## Activity", "", charts.activity(step.time for each in citations for step in each.history), ""]
    heads = "".join(f" --expect-head {each}" for each in publication.heads)
    body += [
        "## Check it yourself",
        "",
        f"This site was made from the ledger head{'s' * (len(publication.heads) != 1)} below. Its privacy mode is "
        f"`{publication.privacy}`, where no rule says otherwise. In a clone of the project, run:",
        "",
        f"    c2s check{heads}",
        "",
        "The same data is there for programs, as [JSON](citations.json), [CSV](data/citations.csv), "
        "[Web Annotations](data/annotations.jsonld) and [PROV-O](data/provenance.jsonld). "
        "[llms.txt](llms.txt) describes it.",
    ]
    return page("Overview", body, head=front_head(publication))
