"""Reads and uploads large files before their batch takes its turn, so that no write waits for them."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import INLINE_BYTES
from scrubjay.client.sync.files import Changed, Found
from scrubjay.client.sync.outbox import upload
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.sighting import Staged
from scrubjay.notes.paths import fold


def stage(replica: Replica, files: Iterable[Found]) -> dict[str, Staged]:
    staged = {}
    for found in files:
        key = fold(found.path)
        if found.size <= INLINE_BYTES or replica.refused.get(key, ("",))[0] == found.stamp:
            continue
        base, head = replica.state.bases.get(key), replica.state.remote(key)
        if base and base.vouches_for(found):
            continue
        # Settling meets the same trouble, and reports it.
        with suppress(Changed, OSError):
            if (head and head.size == found.size) or replica.missing.has_inode(found.inode):
                staged[key] = Staged(replica.disk.read(found.path), uploaded=False)
                continue
            try:
                staged[key] = Staged(upload(replica, found.path), uploaded=True)
            except Refusal as refusal:
                if refusal.code != Code.TOO_LARGE:
                    raise
                replica.refused[key] = found.stamp, refusal.message
    return staged
