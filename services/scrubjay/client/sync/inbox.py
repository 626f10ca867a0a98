"""Changes on their way from the server to the folder, merged with any hand edit that they meet."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from scrubjay.api.errors import Refusal
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.files import Changed, Local, chunks_of, explain, open_file, read_open
from scrubjay.client.sync.names import conflict_copy
from scrubjay.client.sync.records import Base, Head
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.writer import Displaced, Writer
from scrubjay.notes.merge import LARGEST_MERGE_BYTES, merge
from scrubjay.notes.paths import fold, is_note

_DISPLACED_SECONDS = 2.0
_MOST_DISPLACED = 64


class Inbox:
    """Methods that leave something on disk for the server to take return its path."""

    def __init__(self, replica: Replica) -> None:
        self._replica = replica
        self.writer = Writer(replica.disk)

    def fetch(self, key: str, head: Head, path: str, replacing: Local | None) -> None:
        found = self.writer.write(path, self._replica.download(head.checksum), replacing)
        self._replica.state.agree(key, Base.of(head, found))

    def remove(self, key: str, local: Local) -> None:
        self.writer.remove(local)
        self._replica.state.agree(key, None)

    def follow_move(self, key: str, base: Base, local: Local, head: Head, path: str) -> None:
        """Renames the file as it is, hand edits and all. Its content is settled afterwards."""
        self.writer.rename(local.path, path)
        if key != fold(path):
            self._replica.state.set_base(key, None)
            if self._replica.state.remote(key) is None:
                self._replica.state.agree(key, None)
        self._replica.state.set_base(fold(path), Base(base.head._replace(path=head.path), path))

    def merge(self, key: str, base: Base, local: Local, head: Head) -> str:
        merged = None
        if max(base.head.size, local.found.size, head.size) <= LARGEST_MERGE_BYTES:
            theirs = b"".join(self._replica.download(head.checksum))
            local = self._in_memory(local)
            merged = self._merged(self._replica.older_version(base.head.checksum), local, theirs)
        if merged is None:
            return self.keep_both(key, local, head)
        if merged != local.content:
            self.writer.write(local.path, [merged], local)
        self._replica.state.agree(key, Base(head, local.path))
        return local.path

    def keep_both(self, key: str, local: Local, head: Head) -> str:
        with open_file(self._replica.disk.full(local.path)) as opened:
            copy = self._write_copy(local, chunks_of(opened))
        self.fetch(key, head, local.path, local)
        return copy

    def rescue(self, everything: bool = False) -> list[str]:
        """Recovers what was written to a file just as, or just after, we replaced it."""
        paths, waiting = [], self.writer.displaced
        for displaced in list(waiting):
            age = time.monotonic() - displaced.since
            last_look = everything or age > _DISPLACED_SECONDS or len(waiting) > _MOST_DISPLACED
            if displaced.checked and not last_look:
                continue
            try:
                paths += self._rescue(displaced)
            except Changed:
                continue
            except OSError as error:
                path = displaced.expected.path
                self._replica.report(fold(path), path, f"A late edit cannot be saved: {explain(error)}.")
                continue
            displaced.checked = True
            if last_look:
                displaced.opened.close()
                waiting.remove(displaced)
        return paths

    def close(self) -> None:
        with suppress(Refusal):
            self.rescue(everything=True)
        for displaced in self.writer.displaced:
            displaced.opened.close()

    def _rescue(self, displaced: Displaced) -> list[str]:
        expected = displaced.expected
        late = read_open(expected.path, displaced.opened)
        if late.checksum == expected.checksum:
            return []
        path = expected.path
        if not (present := View(self._replica.disk).files(path)):
            self.writer.write(path, chunks_of(displaced.opened))
        else:
            current, merged = self._replica.disk.read(present[0].path), None
            if late.content is not None and current.content is not None:
                before = expected.content
                before = self._replica.older_version(expected.checksum) if before is None else before
                merged = self._merged(before, late, current.content)
            if merged is None:
                path = self._write_copy(late, chunks_of(displaced.opened))
            elif merged != current.content:
                self.writer.write(current.path, [merged], current)
        displaced.expected = late
        return [path]

    def _in_memory(self, local: Local) -> Local:
        if local.content is not None:
            return local
        with open_file(self._replica.disk.full(local.path)) as opened:
            return Local(local.found, local.checksum, opened.read())

    def _merged(self, before: bytes | None, local: Local, theirs: bytes) -> bytes | None:
        if before is None or local.content is None:
            return None
        return merge(before, local.content, theirs, prose=is_note(local.path))

    def _write_copy(self, local: Local, chunks: Iterable[bytes]) -> str:
        disk, copy = self._replica.disk, conflict_copy(local.path, local.checksum)
        while os.path.lexists(disk.full(copy)):
            if disk.read(copy).checksum == local.checksum:
                return copy
            copy = conflict_copy(copy, local.checksum)
        self.writer.write(copy, chunks)
        return copy
