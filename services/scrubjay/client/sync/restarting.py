"""Takes up a journal that began again, as after a backup was restored. Nothing is deleted for it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from scrubjay.api.journal import Revision
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.records import Base, Head
from scrubjay.client.sync.state import State
from scrubjay.notes.paths import fold


def start_over(state: State, view: View, journal: Iterable[Revision]) -> None:
    """A file that both sides hold gets as its base the last version that both histories share.

    So a file that is newer than the backup reads as an edit. Any other has no base, and is copied.
    """
    bases, latest = dict(state.bases), state.facts.get("latest", "")
    state.forget_all()
    histories: dict[str, list[Revision]] = {}
    for revision in journal:
        state.learn(revision)
        histories.setdefault(revision.id, []).append(revision)
    for key, base in bases.items():
        head, history = state.remote(key), histories.get(base.head.id, [])
        # Version numbers are used again after a restore, but those revisions are later than any we read.
        shared = [each for each in history if each.version <= base.head.version and each.at <= latest]
        if not (head and head.id == base.head.id and shared):
            continue
        last = shared[-1]
        with suppress(OSError):
            if last.action != "deleted" and fold(last.file_path) == key and view.files(base.path):
                common = Head(last.id, last.version, last.file_path, last.checksum, last.size)
                newer = (each.checksum for each in history if each.version > last.version)
                state.rebase(key, base if common == base.head else Base(common, base.path), newer)
