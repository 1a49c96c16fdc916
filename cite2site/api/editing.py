"""What an editor or a browser asks."""

from .base import Base


class Editing(Base):
    pass
