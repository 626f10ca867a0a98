"""Syncs one folder with one project, a batch at a time.

`survey` finds the paths that may differ, `step` settles a batch of them, and `review` deals with
the files that stayed missing. A survey only suggests: settling looks at the disk again.
The engine starts no threads, and any thread may call it.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from scrubjay.api.health import FolderStatus, Problem
from scrubjay.client.remote import Remote
from scrubjay.client.sync.backlog import HANDFUL, Backlog, Task, differences
from scrubjay.client.sync.disk import Disk, View
from scrubjay.client.sync.holds import held_message
from scrubjay.client.sync.inbox import Inbox
from scrubjay.client.sync.names import conflict_original, is_within, printable
from scrubjay.client.sync.outbox import COMMIT_FILES
from scrubjay.client.sync.replica import Policy, Replica
from scrubjay.client.sync.scan import VANISHED, Scan
from scrubjay.client.sync.settle import Terms, settle
from scrubjay.client.sync.staging import spooling, stage
from scrubjay.client.sync.state import State
from scrubjay.client.sync.store import Store
from scrubjay.client.sync.turns import Turns
from scrubjay.notes.paths import fold

# How long a missing file has to come back, or to turn up under another name.
GRACE_SECONDS = 0.5


class Engine:
    def __init__(self, remote: Remote, project_id: str, disk: Disk, state_file: Path, policy: Policy) -> None:
        self.replica = Replica(remote, project_id, disk, State(Store(state_file, disk.root)), policy)
        self._spool_folder = state_file.parent
        self.inbox = Inbox(self.replica)
        # Guards the replica and the folder. Never held for more than a batch.
        self.turns = Turns()
        self.root_trouble: str | None = None
        # The root has been missing or unreadable since the last whole survey.
        self.was_away = False
        self.closed = False
        self._backlog = Backlog()
        self._stepping = Turns()
        self._in_hand = 0
        self._scan_problems: dict[str, str] = {}
        self.unreadable: set[str] = set()

    def is_ready(self) -> bool:
        """Whether the folder is there to be synced. Call it with the turn held."""
        self.root_trouble = self.replica.holds().root_trouble()
        self.was_away |= self.root_trouble is not None
        return not self.root_trouble and not self.closed

    def survey(self, scopes: Iterable[str]) -> Scan:
        """Queues whatever may differ at or under these paths. "" is the whole folder."""
        scan = Scan(View(self.replica.disk), scopes)
        whole = "" in scan.scopes
        with self.turns:
            if not self.is_ready():
                return scan
            self._backlog.add(differences(self.replica, scan))
            if whole:
                self.replica.disk.forget_listings()
                self.replica.restarted = False
            if whole and self.was_away:
                self.replica.pull()
                self._queue_leftovers()
                self.was_away = False
            self._scan_problems = {
                path: reason
                for path, reason in self._scan_problems.items()
                if not is_within(fold(path), scan.scopes)
                or (reason == VANISHED and not whole and fold(path) not in scan.files)
            } | scan.problems
            self.unreadable = (self.unreadable | scan.unreadable) & self._scan_problems.keys()
        for path in scan.litter if self.replica.policy.writes_folder else ():
            with suppress(OSError):
                (self.replica.disk.root / path).unlink()
        return scan

    def troubled_folders(self) -> set[str]:
        """Those that may come back with no event to say so."""
        return {""} if self.replica.restarted else self.unreadable | self.replica.verdict.emptied

    def poll(self) -> None:
        """Queues what others committed, and whatever could not be settled before."""
        with self.turns:
            if self.is_ready():
                self.replica.pull()
                self._queue_leftovers()
                self._backlog.add(Task(path) for path in self.inbox.rescue())
                self.replica.state.save()

    def receive(self, paths: Iterable[str]) -> None:
        """Brings to the folder what was just committed at these paths, without waiting for a poll."""
        with self.turns:
            if not self.is_ready():
                return
            self.replica.pull()
            arrivals = self.replica.state.arrivals(map(fold, paths))
        self._settle_all(arrivals, Terms(bulk=len(arrivals) > HANDFUL))

    def step(self) -> bool:
        """Settles one batch. False if there was none."""
        with self._stepping:
            with self.turns:
                if self._backlog and not self.is_ready():
                    self._backlog.clear()
                self._in_hand = min(len(self._backlog), COMMIT_FILES)
                tasks, bulk = self._backlog.take(self.replica.policy.transfers_at_once)
            if not tasks:
                return False
            try:
                staged = stage(self.replica, (task.found for task in tasks if task.found))
                paths = [task.path for task in tasks]
                with spooling(self.replica, paths, self._spool_folder):
                    self._settle(paths, Terms(bulk=bulk, staged=staged))
            except BaseException:
                with self.turns:
                    self._backlog.add(tasks)
                raise
            finally:
                self._in_hand = 0
            self._note_vanished(tasks)
            return True

    def review(self, confirmed: bool = False) -> float | None:
        """Sends the deletions that are due and not held. Returns how soon to step and review again."""
        replica = self.replica
        with self._stepping:
            with self.turns:
                if not (replica.missing.changed or confirmed) or not self.is_ready():
                    return None
                wait = GRACE_SECONDS - replica.missing.quiet_for()
                if not confirmed and (self._backlog or wait > 0):
                    return max(wait, 0.0)
                replica.verdict = replica.holds().judge()
                replica.state.set_fact("too_many", "yes" if replica.verdict.too_many else "")
                keys = list(replica.missing.bases) if confirmed else replica.verdict.deletable
                paths = [replica.missing.bases[key].path for key in keys]
                self._in_hand, replica.missing.changed = len(paths), False
            terms = Terms(bulk=len(paths) > HANDFUL, due=True, confirmed=confirmed)
            try:
                self._settle_all(paths, terms)
            except BaseException:
                replica.missing.changed = True
                raise
            finally:
                self._in_hand = 0
            with self.turns:
                self._queue_leftovers()
                replica.state.save()
        return 0.0

    def rescan(self, confirm_deletions: bool = False) -> Scan:
        """Compares everything, and returns when all that can be settled has been."""
        if confirm_deletions and self.replica.policy.writes_folder:
            with suppress(OSError):
                self.replica.disk.root.mkdir(parents=True, exist_ok=True)
        self.poll()
        scan = self.survey([""])
        wait: float | None = 0.0
        while wait is not None:
            time.sleep(wait)
            while self.step():
                pass
            wait, confirm_deletions = self.review(confirm_deletions), False
        return scan

    def waiting(self) -> int:
        return len(self._backlog) + self._in_hand

    def status(self) -> FolderStatus:
        """Takes no turn: it only copies, which other threads cannot interrupt."""
        replica = self.replica
        problems = dict(self._scan_problems)
        for paths in replica.problems.copy().values():
            problems.update(paths)
        for copy in replica.state.conflict_copies.copy().values():
            advice = "Take what you need from it, then delete it."
            problems[copy] = f"A conflict copy: this version clashed with {conflict_original(copy)}. {advice}"
        reasons = [self.root_trouble] if self.root_trouble else replica.verdict.reasons
        return FolderStatus(
            path=printable(str(replica.disk.root)),
            syncing=not self.root_trouble
            and (self.was_away or self.waiting() > 0 or replica.missing.changed),
            files_to_send=self.waiting(),
            held=held_message(reasons, replica.project_id) if reasons else None,
            problems=[Problem(file_path=printable(p) or ".", reason=problems[p]) for p in sorted(problems)],
        )

    def close(self) -> None:
        self.closed = True
        with self._stepping, self.turns:
            try:
                self.inbox.close()
            finally:
                self.replica.state.close()

    def _settle(self, paths: list[str], terms: Terms) -> None:
        with self.turns:
            if self.is_ready():
                settle(self.replica, self.inbox, paths, terms)

    def _settle_all(self, paths: list[str], terms: Terms) -> None:
        for start in range(0, len(paths), COMMIT_FILES):
            self._settle(paths[start : start + COMMIT_FILES], terms)

    def _queue_leftovers(self) -> None:
        state = self.replica.state
        arrivals = state.arrivals(state.incoming) if self.replica.policy.writes_folder else []
        heads = {path: state.remote(fold(path)) for path in (*arrivals, *self.replica.postponed.values())}
        self._backlog.add(Task(path, None, True, head.size if head else 0) for path, head in heads.items())

    def _note_vanished(self, tasks: list[Task]) -> None:
        new = (task.path for task in tasks if task.found and fold(task.path) not in self.replica.state.bases)
        gone = [path for path in new if not os.path.lexists(self.replica.disk.full(path))]
        if gone:
            with self.turns:
                self._scan_problems = self._scan_problems | dict.fromkeys(gone, VANISHED)
