"""Moves a batch's bytes before it takes its turn: several files at once, and with no write waiting."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import INLINE_BYTES
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.files import Changed, Found
from scrubjay.client.sync.names import is_safe
from scrubjay.client.sync.outbox import upload
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.sighting import Staged
from scrubjay.notes.paths import fold

T = TypeVar("T")
R = TypeVar("R")


def stage(replica: Replica, files: Iterable[Found]) -> dict[str, Staged]:
    """Reads the large files, and uploads those that the server lacks."""
    large = [found for found in files if found.size > INLINE_BYTES]
    staged = _at_once(replica, partial(_stage, replica), large)
    return {fold(each.local.path): each for each in staged if each}


@contextmanager
def spooling(replica: Replica, paths: Iterable[str], folder: Path) -> Iterator[None]:
    """Downloads what these paths are likely to need. Settling fetches the rest, and reports any trouble."""
    wanted = _wanted(replica, paths) if replica.policy.transfers_at_once > 1 else set()
    is_down = threading.Event()

    def fill(checksum: str) -> None:
        if is_down.is_set():
            return
        try:
            for chunk in replica.download(checksum):
                files[checksum].write(chunk)
            replica.spool[checksum] = files[checksum]
        except (Refusal, OSError) as error:
            if not isinstance(error, Refusal) or error.code != Code.NOT_FOUND:
                is_down.set()

    with ExitStack() as cleanup:
        cleanup.callback(replica.spool.clear)
        files: dict[str, IO[bytes]] = {
            checksum: cleanup.enter_context(SpooledTemporaryFile(INLINE_BYTES, dir=str(folder)))
            for checksum in (wanted if len(wanted) > 1 else ())
        }
        _at_once(replica, fill, files)
        yield


def _at_once(replica: Replica, work: Callable[[T], R], items: Collection[T]) -> list[R]:
    threads = min(replica.policy.transfers_at_once, len(items))
    if threads <= 1:
        return list(map(work, items))
    # Unlike an executor's, these threads do not keep an interrupted command waiting for a transfer.
    with ThreadPool(threads) as pool:
        return pool.map(work, items, chunksize=1)


def _stage(replica: Replica, found: Found) -> Staged | None:
    key = fold(found.path)
    base, head = replica.state.bases.get(key), replica.state.remote(key)
    if replica.refused.get(key, ("",))[0] == found.stamp or (base and base.vouches_for(found)):
        return None
    known = [each for each in (head, base.head if base else None) if each and each.size == found.size]
    # Settling meets the same trouble, and reports it.
    with suppress(Changed, OSError):
        if not replica.policy.may_send(key) or replica.missing.has_inode(found.inode):
            return Staged(replica.disk.read(found.path), uploaded=False)
        if known and (local := replica.disk.read(found.path)).checksum in {each.checksum for each in known}:
            return Staged(local, uploaded=False)
        try:
            return Staged(upload(replica, found.path), uploaded=True)
        except Refusal as refusal:
            if refusal.code != Code.TOO_LARGE:
                raise
            replica.refused[key] = found.stamp, refusal.message
    return None


def _wanted(replica: Replica, paths: Iterable[str]) -> set[str]:
    state, view, wanted = replica.state, View(replica.disk), set()
    if not replica.policy.writes_folder:
        return set()
    for path in paths:
        key = fold(path)
        head = state.remote(key) if key in state.incoming else None
        if not head or not is_safe(path) or key in replica.problems or replica.verdict.emptied:
            continue
        with suppress(OSError):
            # With no base, a file of the same size is usually the same file.
            is_here = key not in state.bases and any(each.size == head.size for each in view.files(path))
            if not is_here and not view.rules.ignores(path):
                wanted.add(head.checksum)
    if wanted:
        # What was only renamed is here already.
        wanted -= {state.bases[key].head.checksum for key in state.incoming if key in state.bases}
    return wanted
