"""Checking."""

from collections.abc import Sequence
from pathlib import Path

from .. import answers
from ..workspace.git import Git
from .base import Base


class Verifying(Base):
    @property
    def checkout(self) -> Path:
        """The top of the Git checkout; outside Git, the project's folder."""
        return Git(self.project).top or self.project

    def check(
        self,
        *,
        since: str | None = None,
        expect_heads: Sequence[str] = (),
        changed_since: str | None = None,
        shard: str | None = None,
        current_lines: bool = False,
    ) -> answers.CheckAnswer:
        """Verify the ledger and every citation. Problems are findings; damage raises `LedgerDamaged`.

        `changed_since` leaves out what held at the merge base with that commit. `shard`, such as "2/4", checks one
        part. `current_lines` looks for what became of each failing passage, and gives that line for the recorded one.
        """
        from ..check import checking as check
        from ..check.shards import Shard

        part = None if shard is None else Shard.parse(shard).holds
        with self._reading() as session:
            bases = [] if changed_since is None else session.git.merge_bases(changed_since)
            answer = check.check(session, since, expect_heads, part)
            if bases:
                from ..check.changes import only_new

                answer = only_new(session, answer, bases)
            if current_lines:
                from ..check.pinpoint import pinpoint

                pinpoint(session, answer.findings)
                answer.findings.sort(key=check.order)
            return answer
