"""`forget`: erase stored text. No event is written, and no status depends on what goes."""

import shutil

from ..errors import C2SError
from ..ledger.events import ClaimLinked
from ..workspace.snapshot import Snapshot, Workspace
from .answers import ForgetAnswer
from .requests import Forget


def forget(workspace: Workspace, request: Forget) -> ForgetAnswer:
    with workspace.folder.checked().locked():
        snapshot, ref, artifact = Snapshot(workspace), request.ref, request.artifact
        if (ref is None) == (artifact is None):
            raise C2SError("usage", "Name one citation or one artifact.", "Give its ID or handle, or --artifact PATH.")
        # First, since the caches also hold the text of files that were never cited.
        _remove_caches(snapshot)
        citations = snapshot.state.citations.values()
        everything = [(each.id, event.receipt) for each in citations for event in each.acceptances]
        everything += [(each.id, event.receipt) for each in citations for event in each.rechecks]
        linked = (event for event in snapshot.ledger.events if isinstance(event, ClaimLinked))
        everything += [(event.claim_id, event.receipt) for event in linked]
        if artifact is None:
            only = snapshot.state.find(ref or "").id
            receipts = [receipt for owner, receipt in everything if owner == only]
        else:
            covered = snapshot.files.roots.covers(artifact)
            receipts = [receipt for _, receipt in everything if covered(receipt.place.artifact)]
            if not receipts:
                hint = "See `c2s citations`. The caches were removed all the same."
                raise C2SError("citation_not_found", f"Nothing was ever cited in {artifact}.", hint)
        # Text is stored by its hash, so another citation of the same words loses them too.
        hashes = {receipt.content_hash for receipt in receipts}
        pages = {receipt.fetch.snapshot for receipt in receipts if receipt.fetch and receipt.fetch.snapshot}
        warnings = []
        if snapshot.git.tracked("quotes"):
            warnings.append("Git tracks .c2s/quotes, so its history still holds the text.")
        if snapshot.policy.publish.allow_snippet:
            warnings.append("An earlier export may hold the text. Export again to replace it.")
        return ForgetAnswer(
            citation_ids=list(dict.fromkeys(owner for owner, receipt in everything if receipt.content_hash in hashes)),
            erased=snapshot.files.quotes.erase(hashes | pages),
            warnings=warnings,
        )


def _remove_caches(snapshot: Snapshot) -> None:
    caches = snapshot.folder.local / "cache"
    if caches.is_symlink() or not caches.is_dir():
        caches.unlink(missing_ok=True)
    else:
        shutil.rmtree(caches)
