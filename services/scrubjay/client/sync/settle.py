"""Brings a batch of paths into step, by what the disk and the journal say right now."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.sync.decide import Step
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.files import Changed, explain
from scrubjay.client.sync.holds import held_message
from scrubjay.client.sync.inbox import Inbox
from scrubjay.client.sync.moves import Moves
from scrubjay.client.sync.outbox import Outbox
from scrubjay.client.sync.records import Base, Head
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.sighting import Sighting, Staged, sight, step_for
from scrubjay.notes.paths import fold

# A move, then a merge, then its commit take a round each; the rest are for races lost.
_ROUNDS = 6
# Refusals that are about one file. Any other stops the batch.
_ABOUT_THE_FILE = {Code.TOO_LARGE, Code.INVALID_ARGUMENT, Code.NOT_FOUND}
NO_RIGHT_TO_SEND = "Not sent: this key may not write there."


@dataclass(frozen=True)
class Terms:
    bulk: bool = False
    # The caller has just read the journal.
    pulled: bool = False
    # Missing files have had their time to turn up again.
    due: bool = False
    # Someone has confirmed the deletions, so no hold applies.
    confirmed: bool = False
    staged: Mapping[str, Staged] = field(default_factory=dict)


def settle(replica: Replica, inbox: Inbox, paths: Iterable[str], terms: Terms) -> dict[str, str]:
    """Returns, by key, the reason for each path that a hold kept as it is."""
    held: dict[str, str] = {}
    pulled = terms.pulled
    waiting = {fold(path): path for path in paths}
    try:
        for _ in range(_ROUNDS):
            if not waiting:
                break
            attempt = _Round(replica, inbox, terms, held)
            with replica.reconsidering(waiting):
                again = attempt.run(waiting, pulled) + inbox.rescue()
            if attempt.outbox.committed:
                replica.pull()
                pulled = True
            waiting = {fold(path): path for path in again}
    finally:
        replica.postponed.update(waiting)
        replica.state.save()
    return held


class _Round:
    def __init__(self, replica: Replica, inbox: Inbox, terms: Terms, held: dict[str, str]) -> None:
        self._replica, self._state, self._inbox = replica, replica.state, inbox
        self._terms, self._held = terms, held
        self._view = View(replica.disk)
        self._holds = replica.holds(self._view)
        self.outbox = Outbox(replica, terms.bulk)
        self._moves = Moves(replica, self._view, self._holds, inbox, self.outbox)
        self._again = self.outbox.again

    def run(self, paths: Mapping[str, str], pulled: bool) -> list[str]:
        """Returns the paths that need another round."""
        sightings = []
        for key, path in paths.items():
            self._replica.postponed.pop(key, None)
            with self._minding(key, path, "read"):
                sighting = sight(self._replica, self._view, path, self._terms.staged)
                if sighting and not self._can_wait(sighting):
                    sightings.append(sighting)
        removes_ignored = self._replica.policy.removes_ignored
        if not pulled and any(removes_ignored or not sighting.ignored for sighting in sightings):
            self._replica.pull()
        # Departures first, as in `State.arrivals`.
        sightings.sort(key=lambda sighting: self._state.remote(sighting.key) is not None)
        moved: set[str] = set()
        for sighting in sightings:
            if sighting.key not in moved:
                with self._minding(sighting.key, sighting.path, "written"):
                    moved.update(self._settle(sighting))
        self.outbox.flush()
        return self._again

    def _can_wait(self, sighting: Sighting) -> bool:
        key = sighting.key
        return (
            key in self._replica.missing.bases and not self._terms.due and self._state.remote(key) is not None
        )

    def _settle(self, sighting: Sighting) -> list[str]:
        """Returns the other keys that a move involved, whose sightings are now out of date."""
        key, local = sighting.key, sighting.local
        base, head = self._state.bases.get(key), self._state.remote(key)
        if sighting.ignored:
            self._drop_ignored(sighting, base, head)
        elif local and (moved := self._moves.follow(key, local)):
            return moved
        elif (base and local) or not self._is_held(sighting):
            self._take_step(sighting, base, head)
        return []

    def _take_step(self, sighting: Sighting, base: Base | None, head: Head | None) -> None:
        key, local, policy = sighting.key, sighting.local, self._replica.policy
        step = step_for(self._state, sighting)
        step = policy.instead.get(step, step)
        if step is Step.LEAVE or (step is Step.REMOVE and self._is_removal_held(key)):
            return
        if step is Step.AGREE:
            self._state.agree(key, Base.of(head, local.found) if head and local else None)
        elif step is Step.REPORT_CLASH:
            self._replica.report(key, sighting.path, "It has just changed on both sides.")
        elif step in (Step.SEND, Step.SEND_COPY) and not policy.may_send(key):
            self._replica.report(key, sighting.path, NO_RIGHT_TO_SEND)
        elif step is Step.SEND_COPY and local:
            self.outbox.put_copy(local, sighting.uploaded)
        elif step is Step.SEND and local:
            if key not in self._replica.refused:
                self.outbox.put(key, local, head, sighting.uploaded)
        elif step is Step.SEND_DELETION and head:
            if policy.sends_deletions:
                self.outbox.delete(key, head)
            return
        elif not policy.writes_folder:
            if step in (Step.MERGE, Step.KEEP_BOTH):
                self._replica.report(key, sighting.path, "Not sent: the server has a different version.")
        elif step is Step.FETCH and head:
            self._inbox.fetch(key, head, sighting.path, local)
        elif step is Step.REMOVE and local:
            self._inbox.remove(key, local)
        elif step is Step.MERGE and base and local and head:
            self._again.append(self._inbox.merge(key, base, local, head))
        elif local and head:
            self._again.append(self._inbox.keep_both(key, local, head))
        self._replica.missing.discard(key)

    def _is_removal_held(self, key: str) -> bool:
        return key not in self._replica.confirmed_removals and key in self._holds.removals

    def _is_held(self, sighting: Sighting) -> bool:
        if self._terms.confirmed:
            return False
        key = sighting.key
        if sighting.hidden:
            reason = f"the folder of {sighting.path} cannot be read"
        elif key in self._replica.verdict.too_many and key in self._replica.missing.bases:
            reason = f"{len(self._replica.verdict.too_many)} files were deleted at once"
        elif self._replica.policy.sends_deletions and (folder := self._holds.emptied_above(key)) is not None:
            reason = self._holds.describe(folder)
        else:
            return False
        self._held[key] = held_message([reason], self._replica.project_id)
        if sighting.local:
            self._replica.postponed[key] = sighting.path
        return True

    def _drop_ignored(self, sighting: Sighting, base: Base | None, head: Head | None) -> None:
        key = sighting.key
        if head is None:
            self._state.agree(key, None)
        elif not self._replica.policy.removes_ignored:
            # Deleting an ignored file only frees space here. When the rule goes, the file comes back.
            if base and not self._view.entries(sighting.path):
                self._state.rebase(key, None)
        elif (base and base.head.checksum == head.checksum) or self._is_on_disk(sighting.path, head):
            self.outbox.delete(key, head)
        else:
            reason = "Its path is ignored, but the project has a version that the folder lacks."
            self._replica.report(key, head.path, f"{reason} Move or delete it.")

    def _is_on_disk(self, path: str, head: Head) -> bool:
        sizes = {spelling: status.st_size for spelling, status in self._view.entries(path)}
        return sizes.get(path) == head.size and self._replica.disk.read(path).checksum == head.checksum

    @contextmanager
    def _minding(self, key: str, path: str, verb: str) -> Iterator[None]:
        """One file's trouble is named in status, and stops no other."""
        try:
            yield
        except Changed:
            self._again.append(path)
        except OSError as error:
            self._replica.report(key, path, f"It cannot be {verb}: {explain(error)}.")
        except Refusal as refusal:
            if refusal.code not in _ABOUT_THE_FILE:
                raise
            self._replica.report(key, path, refusal.message)
