"""Checking."""

from collections.abc import Sequence

from .. import answers
from ..operations import check
from .base import Base


class Verifying(Base):
    def check(self, *, since: str | None = None, expect_heads: Sequence[str] = ()) -> answers.CheckAnswer:
        """Verify the ledger and every citation. Problems are findings; damage raises `LedgerDamaged`."""
        with self._reading() as session:
            return check.check(session, since, expect_heads)
