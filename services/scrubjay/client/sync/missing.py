"""Files that have left the disk but not the project. Each may turn up under another name."""

from __future__ import annotations

import time
from collections.abc import Iterator

from scrubjay.client.sync.files import Local
from scrubjay.client.sync.records import Base


class Missing:
    def __init__(self) -> None:
        self.bases: dict[str, Base] = {}
        # Those that may well be there, in a folder that we cannot read.
        self.hidden: set[str] = set()
        self.changed = False
        self._since: dict[str, float] = {}
        self._by_inode: dict[str, str] = {}
        self._by_checksum: dict[str, dict[str, None]] = {}

    def add(self, key: str, base: Base, hidden: bool = False) -> None:
        if self.bases.get(key) == base and hidden == (key in self.hidden):
            return
        self.discard(key)
        self.bases[key] = base
        self._since[key] = time.monotonic()
        self._by_inode[base.inode] = key
        self._by_checksum.setdefault(base.head.checksum, {})[key] = None
        if hidden:
            self.hidden.add(key)
        self.changed = True

    def discard(self, key: str) -> None:
        if base := self.bases.pop(key, None):
            del self._since[key]
            self._by_inode.pop(base.inode, None)
            del self._by_checksum[base.head.checksum][key]
            if not self._by_checksum[base.head.checksum]:
                del self._by_checksum[base.head.checksum]
            self.hidden.discard(key)
            self.changed = True

    def quiet_for(self) -> float:
        """Seconds since the last of them went."""
        return time.monotonic() - next(reversed(self._since.values()), 0.0)

    def has_inode(self, inode: int) -> bool:
        return str(inode) in self._by_inode

    def candidates(self, local: Local) -> Iterator[str]:
        """Those that `local` could be, likeliest first."""
        if local.found.inode and (key := self._by_inode.get(str(local.found.inode))):
            yield key
        yield from self._by_checksum.get(local.checksum, ())
