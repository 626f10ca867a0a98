"""Looks at one path on disk, and tells whether it needs settling."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from scrubjay.client.sync.decide import Step, decide
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.files import Found, Local, explain
from scrubjay.client.sync.names import is_safe
from scrubjay.client.sync.records import Base
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.state import State
from scrubjay.notes.paths import fold

TWIN_ADVICE = "Rename one of them."


class Staged(NamedTuple):
    """A large file that was read before its turn, so that no write waits for it."""

    local: Local
    uploaded: bool


class Sighting(NamedTuple):
    key: str
    # Where the file is, or would go.
    path: str
    local: Local | None = None
    uploaded: bool = False
    ignored: bool = False
    # Its folder cannot be read.
    hidden: bool = False


def sight(replica: Replica, view: View, path: str, staged: Mapping[str, Staged]) -> Sighting | None:
    """None when the path is in step, or nothing can be done about it."""
    key, state = fold(path), replica.state
    base = state.bases.get(key)
    if not is_safe(path):
        replica.report(key, path, "This system cannot hold a file of that name inside the folder.")
        return None
    try:
        files = view.files(path)
        if not files:
            path = view.place(base.path if base else path)
            return _absent(replica, Sighting(key, path, ignored=view.rules.ignores(path)))
    except OSError as error:
        with suppress(OSError):
            if view.rules.ignores(path):
                return _absent(replica, Sighting(key, path, ignored=True))
        if key in state.incoming:
            replica.report(key, path, f"It cannot be written: {explain(error)}.")
        return _absent(replica, Sighting(key, path, hidden=True))

    replica.missing.discard(key)
    found = _choose(replica, key, files)
    stamp, reason = replica.refused.get(key, ("", ""))
    if stamp == found.stamp:
        replica.report(key, found.path, reason)
        if key not in state.incoming:
            return None
    else:
        replica.refused.pop(key, None)

    uploaded = False
    if base and base.vouches_for(found):
        local = Local(found, base.head.checksum)
    elif key in staged and staged[key].local.found.stamp == found.stamp:
        local, uploaded = staged[key]
    else:
        local = replica.disk.read(found.path)
    if base and (base.path, base.head.checksum) == (local.path, local.checksum) and key not in state.incoming:
        state.set_base(key, Base.of(base.head, local.found))
        return None
    return Sighting(key, local.path, local, uploaded)


def step_for(state: State, sighting: Sighting) -> Step:
    key, local = sighting.key, sighting.local
    base, head, incoming = state.bases.get(key), state.remote(key), state.incoming.get(key)
    return decide(
        base.head.checksum if base else None,
        local.checksum if local else None,
        head.checksum if head else None,
        incoming.checksums if incoming else (),
    )


def _absent(replica: Replica, sighting: Sighting) -> Sighting | None:
    key = sighting.key
    base = replica.state.bases.get(key)
    replica.refused.pop(key, None)
    if base and not sighting.ignored:
        replica.missing.add(key, base, sighting.hidden)
    else:
        replica.missing.discard(key)
    return sighting if base or key in replica.state.incoming else None


def _choose(replica: Replica, key: str, files: list[Found]) -> Found:
    """Of files whose names differ only in case or Unicode form, the project can hold one."""
    base, head = replica.state.bases.get(key), replica.state.remote(key)
    known = base.path if base else head.path if head else None
    chosen, *others = sorted(files, key=lambda found: (found.path != known, found.path))
    for other in others:
        reason = f"Its name differs from {chosen.path} only in case or Unicode form. {TWIN_ADVICE}"
        replica.report(key, other.path, reason)
    return chosen
