"""Changes on their way from the folder to the server."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

from scrubjay.api.errors import Code
from scrubjay.api.journal import COMMIT, COMMIT_BYTES, Commit, FileChange, Outcome
from scrubjay.client.sync.files import Chunks, Found, Local, open_file
from scrubjay.client.sync.names import conflict_copy
from scrubjay.client.sync.records import Base, Done, Head
from scrubjay.client.sync.replica import Replica
from scrubjay.notes.paths import fold

COMMIT_FILES = 100
# The server got there first. Reading the journal shows what it did.
_OVERTAKEN = {Code.REVISION_CONFLICT, Code.ALREADY_EXISTS, Code.NOT_FOUND}


class _Parcel(NamedTuple):
    change: FileChange
    stamp: str
    record: Callable[[Outcome], None]


class Outbox:
    """Collects changes, commits them together, and records the new base of each that lands."""

    def __init__(self, replica: Replica, bulk: bool) -> None:
        self._replica = replica
        self._bulk = bulk
        self._parcels: list[_Parcel] = []
        self._bytes = 0
        self.committed = False
        # Paths to settle once more.
        self.again: list[str] = []

    def put(self, key: str, local: Local, over: Head | None, uploaded: bool = False) -> None:
        replica, local = self._replica, self._sendable(local, uploaded)
        size = local.found.size if local.content is None else len(local.content)

        def record(outcome: Outcome) -> None:
            head = Head(outcome.id or "", outcome.version, outcome.file_path, local.checksum, size)
            replica.state.agree(key, Base.of(head, local.found))
            replica.announce(Done("upload", local.path))

        self._add(_Parcel(_put(local.path, local, over), local.found.stamp, record))

    def put_copy(self, local: Local, uploaded: bool) -> None:
        """Stores the file beside the server's version, as a conflict copy that the folder lacks."""
        local = self._sendable(local, uploaded)
        copy = conflict_copy(local.path, local.checksum)
        done = Done("conflict", local.path, copy)
        self._add(_Parcel(_put(copy, local, None), "", lambda _: self._replica.announce(done)))

    def move(self, source_key: str, head: Head, local: Local) -> None:
        """Moves only the name. Whatever either side changed in the file is settled afterwards."""
        state = self._replica.state
        old = state.bases[source_key].head

        def record(outcome: Outcome) -> None:
            version = outcome.version if outcome.checksum == old.checksum else old.version
            moved = old._replace(path=outcome.file_path, version=version)
            base = Base.of(moved, local.found) if local.checksum == old.checksum else Base(moved, local.path)
            if source_key != fold(local.path):
                state.agree(source_key, None)
            state.set_base(fold(local.path), base)
            self.again.append(local.path)
            self._replica.announce(Done("move-cloud", head.path, local.path))

        change = FileChange(action="move", source=head.path, path=local.path, base_checksum=head.checksum)
        self._add(_Parcel(change, local.found.stamp, record))

    def delete(self, key: str, head: Head) -> None:
        def record(_: Outcome) -> None:
            self._replica.state.agree(key, None)
            self._replica.missing.discard(key)
            self._replica.announce(Done("delete-cloud", head.path))

        self._add(
            _Parcel(FileChange(action="delete", path=head.path, base_checksum=head.checksum), "", record)
        )

    def flush(self) -> None:
        parcels, self._parcels, self._bytes = self._parcels, [], 0
        if not parcels:
            return
        commit = Commit(
            project=self._replica.project_id,
            request_id=uuid4().hex,
            changes=[parcel.change for parcel in parcels],
            bulk=self._bulk,
            mirror=self._replica.policy.mirrors,
        )
        self.committed = True
        outcomes = self._replica.remote.call(COMMIT, commit).outcomes
        for (change, stamp, record), outcome in zip(parcels, outcomes, strict=True):
            if not outcome.error:
                record(outcome)
                continue
            key, reason = fold(change.path), outcome.message or outcome.error
            self._replica.report(key, change.path, reason)
            if outcome.error in _OVERTAKEN:
                self.again.append(change.path)
            else:
                self._replica.refused[key] = stamp, reason
            if change.source:
                self.again.append(change.source)

    def _sendable(self, local: Local, uploaded: bool) -> Local:
        return upload(self._replica, local.path) if local.content is None and not uploaded else local

    def _add(self, parcel: _Parcel) -> None:
        size = len(parcel.change.content or b"")
        # Half the limit leaves room for base64.
        if len(self._parcels) >= COMMIT_FILES or self._bytes + size > COMMIT_BYTES // 2:
            self.flush()
        self._parcels.append(parcel)
        self._bytes += size


def _put(path: str, local: Local, over: Head | None) -> FileChange:
    return FileChange(
        action="put",
        path=path,
        base_checksum=over.checksum if over else None,
        content=local.content,
        checksum=local.checksum if local.content is None else None,
    )


def upload(replica: Replica, path: str) -> Local:
    """Streams a large file to the server, for a commit to name by its checksum."""
    with open_file(replica.disk.full(path)) as opened:
        found = Found.of(path, os.fstat(opened.fileno()))
        blob = replica.remote.upload(replica.project_id, Chunks(opened))
    return Local(replace(found, size=blob.size), blob.checksum)
