"""The base of every path, and how the server differs from it. Keys are folded paths."""

from __future__ import annotations

import logging
import sqlite3
from collections.abc import Collection, Iterable

from scrubjay.api.journal import Revision
from scrubjay.client.sync.names import conflict_original, parents
from scrubjay.client.sync.records import Base, Head, Incoming
from scrubjay.client.sync.store import Store
from scrubjay.notes.paths import fold

# A write of ours that went unrecorded is among the first revisions after the base, or the last.
_CHECKSUMS_AT_EACH_END = 32

log = logging.getLogger(__name__)


class State:
    """Held in memory; `save` writes what changed. Read the dicts freely, and change them by method."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.facts, self.bases, self.incoming = store.facts, store.bases, store.incoming
        self.conflict_copies: dict[str, str] = {}
        self._members: dict[str, set[str]] = {}
        self._key_by_id: dict[str, str] = {}
        self._unsaved: dict[str, dict[str, object]] = {}
        for key, base in self.bases.items():
            self._index(key, base)
        self._key_by_id.update({change.head.id: key for key, change in self.incoming.items() if change.head})

    def remote(self, key: str) -> Head | None:
        known = self.incoming.get(key) or self.bases.get(key)
        return known.head if known else None

    def remote_key(self, file_id: str) -> str | None:
        key = self._key_by_id.get(file_id, "")
        head = self.remote(key)
        return key if head and head.id == file_id else None

    def under(self, folder: str) -> Collection[str]:
        """The keys with a base in this folder, at any depth."""
        return self._members.get(folder, ()) if folder else self.bases.keys()

    def arrivals(self, keys: Iterable[str]) -> list[str]:
        """The paths of those keys that have incoming changes, in the order to take them.

        Departures come first: they make room, and a move is followed from its source.
        """
        heads = {key: self.incoming[key].head for key in keys if key in self.incoming}
        departures = [self.bases[key].path for key, head in heads.items() if not head and key in self.bases]
        return departures + [head.path for head in heads.values() if head]

    def agree(self, key: str, base: Base | None) -> None:
        """Both sides now hold `base`, or nothing."""
        self._set_incoming(key, None)
        self.set_base(key, base)

    def set_base(self, key: str, base: Base | None) -> None:
        if base == self.bases.get(key):
            return
        self._unsaved.setdefault("bases", {})[key] = base
        if base:
            self.bases[key] = base
            self._index(key, base)
            return
        del self.bases[key]
        self.conflict_copies.pop(key, None)
        for folder in filter(None, parents(key)):
            self._members[folder].remove(key)
            if not self._members[folder]:
                del self._members[folder]

    def set_fact(self, name: str, value: str) -> None:
        if self.facts.get(name, "") != value:
            self.facts[name] = self._unsaved.setdefault("facts", {})[name] = value

    def learn(self, revision: Revision) -> list[str]:
        """Takes the journal's next revision, and returns the keys that it touched."""
        key = fold(revision.file_path)
        self.set_fact("latest", revision.at)
        former_key = self.remote_key(revision.id) or key
        checksums = list(self.incoming[former_key].checksums) if former_key in self.incoming else []
        if former_key != key and (former := self.remote(former_key)):
            self._note(former_key, None, checksums)
            checksums.append(former.checksum)
        if revision.action == "deleted":
            self._key_by_id.pop(revision.id, None)
            self._note(key, None, checksums)
        else:
            self._key_by_id[revision.id] = key
            head = Head(revision.id, revision.version, revision.file_path, revision.checksum, revision.size)
            self._note(key, head, [*checksums, revision.checksum])
        return [former_key, key]

    def rebase(self, key: str, base: Base | None, newer: Iterable[str] = ()) -> None:
        """Changes the base, and not what the server is known to hold."""
        head, moved_to = self.remote(key), self.remote_key(base.head.id) if base else None
        self.set_base(key, base)
        self._note(key, head, list(newer))
        if base and moved_to:
            self._key_by_id[base.head.id] = moved_to

    def forget_all(self) -> None:
        for key in [*self.bases, *self.incoming]:
            self.agree(key, None)
        self._key_by_id.clear()
        self.set_fact("latest", "")

    def save(self) -> None:
        if not self._unsaved:
            return
        try:
            self._store.save(**self._unsaved)
        except sqlite3.Error as error:
            # Stale state is safe, and these rows go with the next save.
            log.warning("Could not save the sync state: %s", error)
        else:
            self._unsaved = {}

    def close(self) -> None:
        self.save()
        self._store.close()

    def _note(self, key: str, head: Head | None, checksums: list[str]) -> None:
        base = self.bases.get(key)
        if head == (base.head if base else None):
            self._set_incoming(key, None)  # Our own commit, coming back.
        else:
            del checksums[_CHECKSUMS_AT_EACH_END:-_CHECKSUMS_AT_EACH_END]
            self._set_incoming(key, Incoming(head, tuple(checksums)))

    def _set_incoming(self, key: str, change: Incoming | None) -> None:
        if change:
            self.incoming[key] = change
        elif not self.incoming.pop(key, None):
            return
        self._unsaved.setdefault("incoming", {})[key] = change

    def _index(self, key: str, base: Base) -> None:
        if key not in self.incoming or self.remote(key) == base.head:
            self._key_by_id[base.head.id] = key
        if conflict_original(base.path):
            self.conflict_copies[key] = base.path
        for folder in filter(None, parents(key)):
            self._members.setdefault(folder, set()).add(key)
