"""`check`: every hash, every parent and every citation."""

from ..findings import in_order
from ..replay.outcome import summarise
from ..replay.problems import not_checked
from ..workspace.snapshot import Snapshot, Workspace
from .answers import CheckAnswer
from .details import add_commits, pinpoint, with_claims
from .findings import passes, replayed
from .losses import ledger_findings
from .requests import Check
from .scope import Scope
from .shards import Shard


def check(workspace: Workspace, request: Check) -> CheckAnswer:
    part, snapshot = None if request.shard is None else Shard.parse(request.shard).holds, Snapshot(workspace)
    bases = [] if request.changed_since is None else snapshot.git.merge_bases(request.changed_since)
    ledger, state, policy = snapshot.ledger, snapshot.state, snapshot.policy.check
    # Every part asks, so that every part refuses a bad option.
    of_ledger = list(ledger_findings(snapshot, request.since, request.expect_heads))
    if request.paths or request.tags:
        scope = Scope(snapshot, request.paths, request.tags)
        findings, outcomes = replayed(snapshot, lambda name: scope.reads(name) and (part is None or part(name)))
        findings = list(filter(scope.holds, findings))
        outcomes = {key: outcome for key, outcome in outcomes.items() if key in scope.citations}
    else:
        findings, outcomes = replayed(snapshot, part)
    findings = in_order(of_ledger + findings if part is None or part("") else findings)
    summary = summarise([outcome.status for outcome in outcomes.values()])
    unseen = outcomes if "unavailable" in summary else ()
    answer = CheckAnswer(
        ok=passes(findings),
        findings=findings,
        summary=summary,
        not_checked=sum(not_checked(state.citations[key], outcomes[key], policy) for key in unseen),
        events=len(ledger.events),
        heads=ledger.heads,
    )
    if bases:
        from .changes import only_new

        answer = only_new(snapshot, answer, bases)
    if request.current_lines:
        with snapshot.files.history.kept_running():
            pinpoint(snapshot, answer.findings)
            add_commits(snapshot, answer.findings)
    answer.findings = in_order(with_claims(answer.findings, request.brief or policy.brief))
    return answer
