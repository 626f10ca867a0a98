"""Takes many files back to earlier states in one commit, whatever paths they have traded since."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from posixpath import join, splitext
from typing import Any, NamedTuple

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File, file_at, files_with_ids
from scrubjay.ingest import folders
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content, describe
from scrubjay.rpc.v1.history_pb2 import Reversal
from scrubjay.runtime.blobs import MissingBlob

_MOST_LISTED = 1000


class State(NamedTuple):
    path: str
    checksum: str
    size: int
    # Merged bytes, which no revision has had.
    merged: bytes | None = None


class Rewind:
    """`displaces`: a newer file at a wanted path steps aside. Otherwise the older one goes beside it."""

    def __init__(self, changes: Changeset, displaces: bool) -> None:
        self._changes, self._displaces = changes, displaces
        self._done: list[Reversal] = []

    def note(self, action: str, path: str, detail: str = "") -> None:
        project = self._changes.project.name
        self._done.append(Reversal(action=action, file_path=path, detail=detail, project=project))

    def report(self) -> dict[str, Any]:
        """What needs a person's attention comes first, so it is never what gets cut."""
        ordered = sorted(
            self._done, key=lambda each: (each.action != "skipped", each.action == "kept", each.file_path)
        )
        return {"results": ordered[:_MOST_LISTED], "counts": Counter(each.action for each in ordered)}

    def apply(self, wanted: Mapping[str, State | None]) -> None:
        """By file id. None deletes the file."""
        before = files_with_ids(self._changes.connection, wanted)
        waiting: dict[str, State] = {}
        for file_id, state in wanted.items():
            file = before.get(file_id)
            if state is None and file:
                self._changes.delete(file)
                self.note("deleted", file.path)
            elif state and not (file and (file.path, file.checksum) == state[:2]):
                waiting[file_id] = state
        self._place_all(waiting, before)
        # Those that are left may have traded paths, and then all make way at once.
        for file in files_with_ids(self._changes.connection, waiting).values():
            self._move(file, beside(self._changes, f"{file.id}{splitext(file.path)[1]}", "waiting"))
        self._place_all(waiting, before)
        for file_id, state in waiting.items():
            if file_id not in before and self._has_twin(state):
                self.note("skipped", state.path, "someone has put the same bytes there again")
            else:
                self._place(file_id, self._cleared(state), before.get(file_id))

    def _place_all(self, waiting: dict[str, State], before: Mapping[str, File]) -> None:
        """A file that is placed may free the path of another."""
        while placed := [
            each for each, state in waiting.items() if self._place(each, state, before.get(each))
        ]:
            for file_id in placed:
                del waiting[file_id]

    def _place(self, file_id: str, state: State, before: File | None) -> bool:
        """False while something is in the way."""
        changes = self._changes
        file = files_with_ids(changes.connection, [file_id]).get(file_id)
        try:
            content = self._content(state)
            changes.update(file, content) if file else changes.revive(file_id, content)
        except MissingBlob:
            self.note("skipped", state.path, "its stored bytes are missing; see `scrubjay doctor`")
        except Refusal as refusal:
            if refusal.code == Code.ALREADY_EXISTS:
                return False
            self.note("skipped", state.path, refusal.message)
        else:
            if before is None:
                self.note("restored", state.path)
            else:
                action = "moved" if before.checksum == state.checksum else "reverted"
                self.note(action, state.path, f"was {before.path}" if before.path != state.path else "")
        return True

    def _content(self, state: State) -> Content:
        if state.merged is None:
            return self._changes.stored(state.path, state.checksum, state.size)
        return describe(state.path, state.merged, self._changes.settings)

    def _has_twin(self, state: State) -> bool:
        """Going beside it would only double the file."""
        other = file_at(self._changes.connection, self._changes.project, state.path)
        return not self._displaces and other is not None and other.checksum == state.checksum

    def _cleared(self, state: State) -> State:
        changes = self._changes
        other = file_at(changes.connection, changes.project, state.path)
        if other is None or other.locked or not self._displaces:
            return state._replace(path=beside(changes, state.path, "restored"))
        aside = beside(changes, other.path, "displaced")
        self._move(other, aside)
        self.note("displaced", aside, f"was {other.path}")
        return state

    def _move(self, file: File, path: str) -> None:
        self._changes.update(file, self._changes.stored(path, file.checksum, file.size))


def beside(changes: Changeset, path: str, word: str) -> str:
    """`path` while it is free. Otherwise the name that is in the way is marked with `word`."""
    connection, project, free = changes.connection, changes.project, ""
    *parents, name = path.split("/")
    for parent in parents:
        choices = (join(free, each) for each in _marked(parent, "", word))
        free = next(each for each in choices if not file_at(connection, project, each))
    choices = (join(free, each) for each in _marked(*splitext(name), word))
    return next(
        each
        for each in choices
        if not file_at(connection, project, each) and not folders.folder_at(connection, project, each)
    )


def _marked(stem: str, extension: str, word: str) -> Iterator[str]:
    yield stem + extension
    # A name holds 255 bytes on most disks.
    short = stem.encode()[: 230 - len(extension.encode())].decode(errors="ignore")
    yield f"{short} ({word}){extension}"
    yield from (f"{short} ({word} {number}){extension}" for number in itertools.count(2))
