"""Coming from Cite2Site 1.0."""

from .base import Base


class Upgrading(Base):
    pass
