"""Whether a file on disk is still the one that was indexed."""

from __future__ import annotations

import os

from scrubjay.client.sync.files import Changed, Found
from scrubjay.client.sync.replica import Replica
from scrubjay.notes.paths import fold


def is_stale(replica: Replica, path: str, checksum: str) -> bool:
    """Takes no turn, and reads the file only if its stamp has changed and its size has not."""
    base = replica.state.bases.get(fold(path))
    path = base.path if base else path
    try:
        found = Found.of(path, os.lstat(replica.disk.full(path)))
        if base and base.vouches_for(found):
            return base.head.checksum != checksum
        if base and base.head.checksum == checksum and base.head.size != found.size:
            return True
        return replica.disk.read(path).checksum != checksum
    except (OSError, Changed):
        return True
