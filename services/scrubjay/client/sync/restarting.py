"""Takes up a journal that began again, as after a backup was restored."""

from __future__ import annotations

from collections.abc import Iterable

from scrubjay.api.journal import Revision
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.records import Base, Head
from scrubjay.client.sync.state import State
from scrubjay.notes.paths import fold


def start_over(state: State, view: View, journal: Iterable[Revision]) -> None:
    """A file that both sides hold gets as its base the last version that both histories share.

    So a file that is newer than the backup reads as an edit, and one that the journal lacks is copied.
    Only where the journal has the very version that we hold does its later deletion or move count.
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
        if not shared or not _is_on_disk(view, base):
            continue
        last = shared[-1]
        common = Head(last.id, last.version, last.file_path, last.checksum, last.size)
        newer = (each.checksum for each in history if each.version > last.version)
        # A purged version has lost its name and checksum. Without a base, we would send it again.
        if common == base.head or (last.version == base.head.version and not last.checksum):
            state.rebase(key, base, newer)
        elif head and head.id == last.id and last.action != "deleted" and fold(last.file_path) == key:
            state.rebase(key, Base(common, base.path), newer)


def _is_on_disk(view: View, base: Base) -> bool:
    try:
        return bool(view.files(base.path))
    except OSError:
        return False
