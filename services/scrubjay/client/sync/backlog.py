"""The paths that wait to be settled: found by comparing a scan with the bases, and taken in batches."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from scrubjay.api.journal import COMMIT_BYTES
from scrubjay.client.sync.files import Found
from scrubjay.client.sync.names import is_within
from scrubjay.client.sync.outbox import COMMIT_FILES
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.scan import Scan
from scrubjay.notes.paths import fold

# More changes than this at once are an import, and wait behind single edits.
HANDFUL = 8


class Task(NamedTuple):
    path: str
    found: Found | None = None
    # Probably unchanged, or known to be stuck.
    recheck: bool = False
    # What the server would send for it.
    incoming_bytes: int = 0


def differences(replica: Replica, scan: Scan) -> list[Task]:
    """Also notes which files are missing, so that a new file can be recognised as one of them."""
    state, missing = replica.state, replica.missing
    tasks: dict[str, Task] = {}
    unreadable = {fold(path) for path in scan.unreadable}
    for scope in scan.scopes:
        for key in (scope, *state.under(scope)):
            base = state.bases.get(key)
            if base and key not in scan.files:
                hidden = bool(unreadable) and is_within(key, unreadable)
                if key not in missing.bases or hidden != (key in missing.hidden):
                    missing.add(key, base, hidden)
                    tasks[key] = Task(base.path)
    for key, found in scan.files.items():
        base = state.bases.get(key)
        if not base or not base.vouches_for(found) or key in scan.clashing or key in missing.bases:
            seen = replica.refused.get(key, ("",))[0], base.stamp if base else ""
            tasks[key] = Task(found.path, found, recheck=found.stamp in seen)
    for key, paths in replica.problems.items():
        if key not in tasks and is_within(key, scan.scopes):
            tasks[key] = Task(next(iter(paths)), recheck=True)
    return list(tasks.values())


class Backlog:
    def __init__(self) -> None:
        self._single: dict[str, Task] = {}
        self._bulk: dict[str, Task] = {}

    def __len__(self) -> int:
        return len(self._single) + len(self._bulk)

    def add(self, tasks: Iterable[Task]) -> None:
        tasks = list(tasks)
        few = sum(not task.recheck for task in tasks) <= HANDFUL
        for task in tasks:
            key = fold(task.path)
            if key in self._single or (few and not task.recheck):
                self._bulk.pop(key, None)
                self._single[key] = task
            else:
                self._bulk[key] = task

    def take(self, at_least: int) -> tuple[list[Task], bool]:
        """The next batch, and whether it is part of an import. Size ends it only after `at_least` files."""
        lane = self._single or self._bulk
        keys, size = [], 0
        for key, task in lane.items():
            keys.append(key)
            size += task.found.size if task.found else task.incoming_bytes
            if len(keys) == COMMIT_FILES or (size > COMMIT_BYTES and len(keys) >= at_least):
                break
        return [lane.pop(key) for key in keys], lane is self._bulk

    def clear(self) -> None:
        self._single.clear()
        self._bulk.clear()
