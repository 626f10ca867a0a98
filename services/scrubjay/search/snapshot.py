"""One view of the catalog for a whole search."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from sqlalchemy import Connection


@dataclass(frozen=True)
class Snapshot:
    """Were each step to read afresh, a busy note's passage could be replaced between ranking and citing."""

    connection: Connection

    def reading(self) -> AbstractContextManager[Connection]:
        return nullcontext(self.connection)
