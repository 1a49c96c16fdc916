"""Give the works that a manuscript used their records in the ledger."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...ledger.events import SourceAdded, SourceAmended
from ...ledger.source import SourceFields
from ...ledger.subjects.sources import faults
from ...workspace.transaction import Transaction
from ..exchange import privacy
from ..identity import Records
from .work import Work


def record_works(transaction: Transaction, works: Sequence[Work]) -> dict[str, str]:
    """Add or complete their records, without committing. Returns the ledger's keys by the works' names."""
    sources, keys = transaction.state.sources, {}
    records = Records(sources.by_key.values())
    for work in works:
        files = tuple(copy.artifact for copy in work.copies if copy.file and copy.file.citable)
        source = sources.by_key.get(work.key or "") or records.by_citekey(work.fields)
        if not source and not work.fields.citekey:
            source = next(iter(sources.of(files[0])), None) if files else records.by_content(work.fields)
        if source:
            old = source.fields
            citekey = None if old.citekey else work.fields.citekey
            artifacts = tuple(dict.fromkeys((*old.artifacts, *files))) if set(files) - set(old.artifacts) else ()
            if citekey or artifacts:
                transaction.add(SourceAmended(source.key, SourceFields(citekey=citekey, artifacts=artifacts)))
            keys[work.name] = source.key
            continue
        original = work.fields.original
        if original and not transaction.policy.publish.push_private_fields:
            original = privacy.split(original)[0]
        status = work.fields.retrieval_status or "none"
        fields = replace(work.fields, artifacts=files, original=original, retrieval_status=status, replaces=None)
        if not any(faults(fields)) and (files or work.fields.original or fields.url):
            transaction.add(SourceAdded(keys.setdefault(work.name, transaction.fresh_key()), fields, "imported"))
    return keys
