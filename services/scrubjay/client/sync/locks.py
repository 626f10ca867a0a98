"""Keeps two processes from syncing one folder at once. The system frees a lock when its holder dies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from scrubjay.api.errors import Code, Refusal

_LOOK_AGAIN_SECONDS = 0.5


@contextmanager
def only_sync(state_file: Path, waiting: Callable[[], None]) -> Iterator[None]:
    """Waits for a sync that will end, calling `waiting` once. Refuses to wait for a watch."""
    state_file.parent.mkdir(parents=True, exist_ok=True)
    lock, has_said = FileLock(state_file.with_suffix(".lock")), False
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(_LOOK_AGAIN_SECONDS)
        if not lock.is_locked:
            _refuse_if_watched(state_file)
            if not has_said:
                waiting()
                has_said = True
    try:
        yield
    finally:
        lock.release()


def watching(state_file: Path) -> FileLock:
    """Held, as well as the other, for as long as a watch runs."""
    return FileLock(state_file.with_suffix(".watch"))


def _refuse_if_watched(state_file: Path) -> None:
    try:
        with watching(state_file).acquire(_LOOK_AGAIN_SECONDS):
            return
    except Timeout:
        raise Refusal(
            Code.LOCKED, "`scrubjay cloud sync --watch` is keeping this folder in step. Stop it first."
        ) from None
