"""Reports the paths that change in a folder.

On Linux, a recursive watch would follow symbolic links out of the folder and spend a watch on every
ignored one, so each synced folder is watched by itself. A watch cannot be extended, only replaced;
new folders therefore join a second, small one.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from scrubjay.client.sync.names import TEMPORARY_PREFIX, is_within, name_of
from scrubjay.client.sync.scan import Identity

_RECURSIVE = sys.platform != "linux"
_QUIET_MS, _LONGEST_WAIT_MS, _IDLE_MS = 25, 100, 100
_SMALL_WATCH = 64
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 0.1, 30.0


class Watcher:
    """Calls `changed` from its own threads. A newly watched folder is reported too, to close the gap."""

    def __init__(self, root: Path, changed: Callable[[Collection[str]], None]) -> None:
        self._root = root
        self._changed = changed
        self._lock = threading.Lock()
        self._known: dict[str, Identity] = {}
        self._wanted: set[str] = set()
        self._streams: list[_Stream] = []
        self._wake = threading.Event()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sync-watch", daemon=True)
        # Why edits are not being reported.
        self.failure: str | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._wake.set()
        self._thread.join()

    def cover(self, folders: Mapping[str, Identity]) -> None:
        with self._lock:
            for folder, identity in folders.items():
                if self._known.get(folder) != identity and not (_RECURSIVE and folder):
                    self._known[folder] = identity
                    self._wanted.add(folder)
                    self._wake.set()

    def root_was_replaced(self) -> bool:
        try:
            status = self._root.stat()
        except OSError:
            return False
        return self._known.get("") != (status.st_dev, status.st_ino)

    def _run(self) -> None:
        retry = _FIRST_RETRY_SECONDS
        while self._wake.wait() and not self._stopped.is_set():
            with self._lock:
                self._wake.clear()
                wanted, self._wanted = self._wanted, set()
            error = self._watch(wanted)
            if error is None:
                self.failure, retry = None, _FIRST_RETRY_SECONDS
                self._changed(wanted)
                continue
            # The first failure is usually a folder that has just gone.
            if retry > _FIRST_RETRY_SECONDS:
                self.failure = str(error) or repr(error)
            self._want(wanted)
            self._stopped.wait(retry)
            retry = min(2 * retry, _LAST_RETRY_SECONDS)
        for stream in self._streams:
            stream.retire()

    def _watch(self, wanted: set[str]) -> Exception | None:
        kept, replaced = self._streams[:1], self._streams[1:]
        folders = wanted.union(*(stream.folders for stream in replaced))
        if kept and ("" in wanted or len(folders) > max(_SMALL_WATCH, len(kept[0].folders) // 4)):
            kept, replaced, folders = [], self._streams, folders | kept[0].folders
        usable = {folder for folder in folders if os.access(f"{self._root}/{folder}/.", os.R_OK)}
        with self._lock:
            for folder in folders - usable:
                self._known.pop(folder, None)
            usable &= self._known.keys()
        if usable:
            stream = _Stream(self._root.resolve(), usable, self._report, self._want)
            if error := stream.start():
                return error
            kept.append(stream)
        self._streams = kept
        for old in replaced:
            old.retire()
        return None

    def _want(self, folders: set[str]) -> None:
        with self._lock:
            self._wanted |= folders
            self._wake.set()

    def _report(self, paths: set[str], came_or_went: set[str]) -> None:
        with self._lock:
            # A watch follows the inode, so another folder at the same path needs a new one.
            if stale := self._known.keys() & came_or_went:
                self._known = {path: was for path, was in self._known.items() if not is_within(path, stale)}
        self._changed(paths)


class _Stream:
    def __init__(
        self,
        root: Path,
        folders: set[str],
        report: Callable[[set[str], set[str]], None],
        lost: Callable[[set[str]], None],
    ) -> None:
        self.folders = folders
        self._root, self._report, self._lost = root, report, lost
        self._ready = threading.Event()
        self._retiring = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="sync-events", daemon=True)

    def start(self) -> Exception | None:
        """Returns once events are being collected, or with the reason that they cannot be."""
        self._thread.start()
        self._ready.wait()
        return self._error

    def retire(self) -> None:
        """Returns once the events collected so far are delivered."""
        self._retiring = True
        self._thread.join()

    def _run(self) -> None:
        try:
            from watchfiles import Change, watch  # Slow to import, and not needed to start serving.

            for events in watch(
                *(self._root / folder for folder in self.folders),
                watch_filter=None,
                recursive=_RECURSIVE,
                step=_QUIET_MS,
                debounce=_LONGEST_WAIT_MS,
                rust_timeout=_IDLE_MS,
                yield_on_timeout=True,
                raise_interrupt=False,
                ignore_permission_denied=False,
            ):
                self._ready.set()
                changes = [
                    (kind, path) for kind, file in events if (path := self._relative(file)) is not None
                ]
                if changes:
                    came_or_went = {path for kind, path in changes if kind != Change.modified}
                    self._report({path for _, path in changes}, came_or_went)
                if self._retiring:
                    return
        except Exception as error:  # The library's errors have no common base.
            self._error = error
            if self._ready.is_set():
                self._lost(self.folders)
        finally:
            self._ready.set()

    def _relative(self, file: str) -> str | None:
        full, root = file.replace(os.sep, "/") + "/", self._root.as_posix().rstrip("/") + "/"
        path = full.removeprefix(root).rstrip("/")
        return path if full.startswith(root) and not name_of(path).startswith(TEMPORARY_PREFIX) else None
