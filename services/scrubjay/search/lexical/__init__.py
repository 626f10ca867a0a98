"""The keyword index. It matches the tokens that `search.tokens` makes, and never tokenizes itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from scrubjay.search.entries import FileEntries, Within
from scrubjay.search.tokens import Term


@dataclass(frozen=True)
class Matches:
    keys: list[str]
    total: int


class LexicalIndex(Protocol):
    """Thread-safe. An index that cannot be reached raises `Unavailable` within seconds."""

    def generation(self, workspace_id: str) -> str:
        """An id that changes when the workspace's index has been wiped. Creates the index if need be."""

    def replace(self, workspace_id: str, files: Sequence[FileEntries[list[str]]]) -> None:
        """Make these files' entries (each a list of tokens) exactly the given ones.

        They are searchable on return. Meanwhile a file has its old entries, its new ones or both.
        """

    def match(self, within: Within, queries: Sequence[Sequence[Term]], limit: int) -> list[Matches]:
        """For each query, up to `limit` entries that hold all its terms, and how many there are."""

    def remove_project(self, workspace_id: str, project_id: str) -> None: ...

    def remove_workspace(self, workspace_id: str) -> None:
        """Once its projects have been removed."""

    def erase_deleted(self) -> None:
        """Overwrite what removed entries have left on the disk, as far as the store lets us."""

    def discard(self, workspace_ids: Sequence[str]) -> None:
        """Give up the whole index, which holds these workspaces, without relying on what is in it."""

    def close(self) -> None: ...


def open_lexical(url: str | None, file: Path, key: str = "") -> LexicalIndex:
    """Meilisearch at `url`, or SQLite FTS5 in `file` without one."""
    if url:
        from scrubjay.search.lexical.meili import MeiliIndex

        return MeiliIndex(url, key)
    from scrubjay.search.lexical.fts import FtsIndex

    return FtsIndex(file)
