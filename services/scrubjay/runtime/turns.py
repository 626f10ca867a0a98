"""The files that a worker has been told about, handed out a workspace at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

Headers = Mapping[str, str]


@dataclass(frozen=True)
class Turn:
    workspace_id: str
    # The trace headers of the event that named each file, by file id.
    files: dict[str, Headers]


class Turns:
    """However long one workspace's queue is, every other gets its turn after one batch."""

    def __init__(self) -> None:
        self._waiting: dict[str, dict[str, Headers]] = {}

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, workspace_id: str, file_ids: Iterable[str], headers: Headers) -> None:
        for file_id in file_ids:
            queue = self._waiting.setdefault(workspace_id, {})
            # The sweep, which has no trace, may have named the file just before its event did.
            queue[file_id] = queue.get(file_id) or headers

    def take(self, size: int) -> Turn:
        workspace_id = next(iter(self._waiting))
        queue = self._waiting.pop(workspace_id)
        batch = {file_id: queue.pop(file_id) for file_id in list(islice(queue, size))}
        if queue:
            self._waiting[workspace_id] = queue
        return Turn(workspace_id, batch)

    def clear(self) -> None:
        self._waiting.clear()
