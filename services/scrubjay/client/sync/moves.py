"""Carries a rename from either side to the other, so that the file keeps its id and its edits."""

from __future__ import annotations

from scrubjay.client.sync.disk import View
from scrubjay.client.sync.files import Local
from scrubjay.client.sync.holds import Holds
from scrubjay.client.sync.inbox import Inbox
from scrubjay.client.sync.names import is_safe
from scrubjay.client.sync.outbox import Outbox
from scrubjay.client.sync.records import Base, Head
from scrubjay.client.sync.replica import Replica
from scrubjay.notes.paths import is_note


class Moves:
    def __init__(self, replica: Replica, view: View, holds: Holds, inbox: Inbox, outbox: Outbox) -> None:
        self._replica, self._state = replica, replica.state
        self._view, self._holds = view, holds
        self._inbox, self._outbox = inbox, outbox

    def follow(self, key: str, local: Local) -> list[str]:
        """Returns the key at the other end of the rename, if this file is part of one."""
        if not self._replica.policy.follows_moves:
            return []
        base = self._state.bases.get(key)
        return self._known_file(key, base, local) if base else self._new_file(key, local)

    def _new_file(self, key: str, local: Local) -> list[str]:
        if self._state.remote(key) or not self._can_send(key):
            return []
        missing = self._replica.missing
        for source in missing.candidates(local):
            base, head = missing.bases[source], self._state.remote(source)
            if (
                head
                and head.id == base.head.id
                and source not in missing.hidden
                and self._became(base, local)
            ):
                missing.discard(source)
                self._outbox.move(source, head, local)
                return [source]
        return []

    def _can_send(self, key: str) -> bool:
        return self._replica.policy.may_send(key) and key not in self._replica.refused

    def _became(self, base: Base, local: Local) -> bool:
        # A note that turns into some other kind of file is usually an editor's backup, in mid-save.
        if (is_note(base.path) and not is_note(local.path)) or self._view.files(base.path):
            return False
        if base.head.checksum == local.checksum:
            return True
        # Only the inode matches, and those are reused at once: most of the lines must match too.
        if local.content is None or base.head.size > 2 * len(local.content):
            return False
        before = set((self._replica.older_version(base.head.checksum) or b"").splitlines()) - {b""}
        return 2 * len(before & set(local.content.splitlines())) > len(before)

    def _known_file(self, key: str, base: Base, local: Local) -> list[str]:
        target = self._state.remote_key(base.head.id)
        if target is None or (head := self._state.remote(target)) is None or local.path == head.path:
            return []
        if head.path == base.head.path:
            if local.path == base.path or not self._can_send(key):
                return []
            self._outbox.move(key, head, local)  # Respelled by hand.
        elif path := self._destination(key, target, head):
            self._inbox.follow_move(key, base, local, head, path)
            # Another file may have taken the old path.
            self._outbox.again += [local.path, path]
        else:
            return []
        return [target]

    def _destination(self, key: str, target: str, head: Head) -> str | None:
        """Where to rename a file that the server moved. None: take it as a deletion and a new file."""
        if not self._replica.policy.writes_folder or not is_safe(head.path):
            return None
        path = head.path if target == key else self._view.place(head.path)
        if self._view.rules.ignores(path):
            return None
        if target == key:
            return None if path in dict(self._view.entries(path)) else path
        taken = target in self._state.bases or self._view.entries(path)
        return None if taken or self._holds.emptied_above(target) is not None else path
