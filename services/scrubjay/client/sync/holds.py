"""Tells a deletion that someone meant from a folder that is unmounted, unreadable or wiped."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from scrubjay.client.sync.disk import View
from scrubjay.client.sync.files import explain
from scrubjay.client.sync.missing import Missing
from scrubjay.client.sync.names import is_safe, parents
from scrubjay.client.sync.scan import Scan
from scrubjay.client.sync.state import State

# A folder that has lost every file counts as emptied if it had this many.
EMPTIED_FILES = 3
# Scattered deletions are held from this many, if they are most of the project...
MANY_FILES = 10
# ...and from this many in any case.
VERY_MANY_FILES = 100

_SPOT_CHECKS = 20


@dataclass
class Verdict:
    """What to make of the missing files."""

    deletable: list[str] = field(default_factory=list)
    # Held because there are so many, although their folders are still there.
    too_many: set[str] = field(default_factory=set)
    emptied: set[str] = field(default_factory=set)
    reasons: list[str] = field(default_factory=list)


class Holds:
    """Judges one look at the folder.

    Nothing in an emptied folder is sent or written. So it stays emptied, across restarts too,
    until its own files return or their deletion is confirmed.

    A mirror follows any loss, as at a branch switch, unless the root is as bare as a mount point.
    """

    def __init__(self, view: View, state: State, missing: Missing, is_shared: bool, mirrors: bool) -> None:
        self._is_shared, self._mirrors = is_shared, mirrors
        self._view = view
        self._state = state
        self._missing = missing
        self._emptied: dict[str, bool] = {}

    def root_trouble(self) -> str | None:
        try:
            os.scandir(self._view.disk.root).close()
        except (FileNotFoundError, NotADirectoryError):
            return f"{self._view.disk.root} is missing"
        except OSError as error:
            return f"{self._view.disk.root} cannot be read ({explain(error)})"
        return None

    def emptied_above(self, key: str) -> str | None:
        """The key of the outermost emptied folder that holds `key`."""
        if self._mirrors:
            return "" if self._has_no_entry else None
        outermost = None
        for folder in parents(key):
            if len(self._state.under(folder)) >= EMPTIED_FILES or (not folder and self._is_bare):
                if not self._is_emptied(folder):
                    break
                outermost = folder
        return outermost

    def spelled(self, folder: str) -> str:
        if not folder:
            return ""
        member = self._state.bases[next(iter(self._state.under(folder)))]
        return "/".join(member.path.split("/")[: folder.count("/") + 1])

    def describe(self, folder: str) -> str:
        place = self._view.disk.root / self.spelled(folder)
        count = len(self._state.under(folder))
        return f"all {count} files of {place} are gone" if count > 1 else f"{place} is empty"

    def judge(self) -> Verdict:
        verdict, emptied = Verdict(), set()
        for key in self._missing.bases.keys() - self._missing.hidden:
            if (folder := self.emptied_above(key)) is None:
                verdict.deletable.append(key)
            else:
                emptied.add(folder)
        verdict.emptied = {self.spelled(folder) for folder in emptied}
        verdict.reasons = [self.describe(folder) for folder in sorted(emptied)]
        if self._missing.hidden:
            verdict.reasons.append(f"{len(self._missing.hidden)} files are in folders that cannot be read")
        count = len(verdict.deletable)
        if not self._mirrors and self._are_too_many(count, "too_many"):
            verdict.too_many, verdict.deletable = set(verdict.deletable), []
            verdict.reasons.append(f"{count} files were deleted at once")
        return verdict

    @cached_property
    def removals(self) -> set[str]:
        """The keys that the server deleted, if they are too many to take out of the folder unasked."""
        state = self._state
        if not self._is_shared:
            return set()
        keys = {
            key
            for key, change in state.incoming.items()
            if not change.head and key in state.bases and not self._stays_in_sight(state.bases[key].head.id)
        }
        everything = len(keys) == len(state.bases) >= EMPTIED_FILES
        was_held = len(keys) >= EMPTIED_FILES and state.facts.get("too_many_removals")
        is_held = everything or was_held or self._are_too_many(len(keys), "too_many_removals")
        state.set_fact("too_many_removals", "yes" if is_held else "")
        return keys if is_held else set()

    def _stays_in_sight(self, file_id: str) -> bool:
        """A move to a path that the folder cannot take removes the file just as a deletion does."""
        head = self._state.remote(self._state.remote_key(file_id) or "")
        try:
            return bool(head and head.id == file_id and is_safe(head.path) and not self._ignores(head.path))
        except OSError:
            return False

    def _ignores(self, path: str) -> bool:
        return self._view.rules.ignores(self._view.place(path))

    def _are_too_many(self, count: int, held_before: str) -> bool:
        # Once held, they stay held: new notes must not make the loss look small.
        most = 2 * count > len(self._state.bases) or bool(self._state.facts.get(held_before))
        return count >= VERY_MANY_FILES or (count >= MANY_FILES and most)

    @cached_property
    def _is_bare(self) -> bool:
        """A shared folder with nothing left in it is asked about, however little it held."""
        had_files = self._is_shared and bool(self._state.bases)
        return had_files and self._is_emptied("") and not Scan(self._view, [""]).files

    @cached_property
    def _has_no_entry(self) -> bool:
        try:
            return not any(self._view.disk.root.iterdir())
        except OSError:
            return True

    def _is_emptied(self, folder: str) -> bool:
        if folder not in self._emptied:
            members = self._state.under(folder)
            self._emptied[folder] = not (
                any(self._is_there(key) for key in islice(members, _SPOT_CHECKS))
                or any(self._is_there(key) for key in members if key not in self._missing.bases)
            )
        return self._emptied[folder]

    def _is_there(self, key: str) -> bool:
        try:
            return bool(self._view.entries(self._state.bases[key].path))
        except OSError:
            return False


def held_message(reasons: list[str], project_id: str) -> str:
    shown = "; ".join(reasons[:3]) + (f"; and {len(reasons) - 3} more folders" if len(reasons) > 3 else "")
    return (
        f"Sync is holding because {shown}. It goes on by itself when the files are back. If they are lost, "
        f"`scrubjay export FOLDER --project {project_id}` writes them again. To remove them "
        f"from the project instead, run `scrubjay project index {project_id} --confirm-deletions`."
    )
