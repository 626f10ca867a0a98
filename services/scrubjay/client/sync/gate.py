"""Settles the paths of a tool's write just before it, and brings the folder up to date just after."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.sync.backlog import HANDFUL, Task, differences
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.files import explain, is_folder, is_link
from scrubjay.client.sync.holds import held_message
from scrubjay.client.sync.names import is_safe, parents
from scrubjay.client.sync.outbox import COMMIT_FILES
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.scan import Scan
from scrubjay.client.sync.settle import Terms, settle
from scrubjay.notes.paths import fold

# Long enough for an editor to finish saving a file that is missing, or for the watcher to find its new name.
_PAUSE_SECONDS = 0.2

log = logging.getLogger(__name__)


@contextmanager
def writing(engine: Engine, given: Sequence[str]) -> Iterator[list[str]]:
    cleaned = ("/".join(name for name in path.split("/") if name not in ("", ".")) for path in given)
    paths = [path for path in cleaned if path]
    warnings: list[str] = []
    for may_pause in (True, False):
        with engine.turns:
            if _before(engine, paths, may_pause):
                try:
                    yield warnings
                except Refusal as refusal:
                    if refusal.code == Code.OUTCOME_UNKNOWN:
                        warnings += _after(engine, paths)
                    raise
                warnings += _after(engine, paths)
                return
        time.sleep(_PAUSE_SECONDS)


def _before(engine: Engine, paths: list[str], may_pause: bool) -> bool:
    """False asks for a pause and another try."""
    replica, view = engine.replica, View(engine.replica.disk)
    for path in paths:
        with suppress(OSError):
            _admit(replica, view, path)
    if not engine.is_ready():
        return True
    try:
        if not replica.caught_up:
            replica.pull()
        scan = Scan(view, filter(is_safe, paths))
        tasks = differences(replica, scan)
        _notice_renames(replica, tasks)
        _settle(engine, [task.path for task in tasks])
        gone = {key for scope in scan.scopes for key in (scope, *replica.state.under(scope))}
        if gone := {key for key in gone if key in replica.missing.bases}:
            due = gone.intersection(replica.holds().judge().deletable)
            if due and may_pause:
                return False
            _settle(engine, [replica.missing.bases[key].path for key in due], due=True)
    except Refusal as refusal:
        # Whatever became of our own commit, the caller's write has not begun.
        cause = f"A hand edit could not be synced first ({refusal.code}). Try again."
        raise Refusal(Code.UNAVAILABLE, cause) if refusal.code == Code.OUTCOME_UNKNOWN else refusal from None
    return True


def _admit(replica: Replica, view: View, path: str) -> None:
    if ".." in path.split("/"):
        raise Refusal(Code.OUTSIDE_PROJECT, f"{path} leaves the project. Give a path without '..'.")
    if not is_safe(path):
        return
    for part in reversed([path, *parents(path)][:-1]):
        entries = view.entries(part)
        if entries and is_link(entries[0][1]):
            raise _through_link(replica.disk.root, entries[0][0])
    # What does not exist yet is taken for a file if it has an extension.
    spelling = entries[0][0] if entries else view.place(path)
    folder = is_folder(entries[0][1]) if entries else not PurePosixPath(path).suffix
    # A file that only the project has must stay within reach, to be moved or deleted.
    if view.rules.ignores(spelling, folder) and fold(path) not in replica.state.incoming:
        raise Refusal(
            Code.INVALID_ARGUMENT,
            f"{path} is ignored in the project's folder, so a note there would vanish. "
            "Choose a path within the project's globs, if it has any (`scrubjay project info`), "
            "or allow this one with a '!' line in .scrubjayignore.",
        )


def _through_link(root: Path, link: str) -> Refusal:
    target, inside = Path(os.path.realpath(root / link)), root.resolve()
    if not target.is_relative_to(inside):
        message = f"{link} is a symbolic link that leads out of the project's folder. Choose another path."
        return Refusal(Code.OUTSIDE_PROJECT, message)
    real = target.relative_to(inside).as_posix()
    return Refusal(Code.INVALID_ARGUMENT, f"{link} is a symbolic link. Use the path it points to, {real}.")


def _notice_renames(replica: Replica, tasks: list[Task]) -> None:
    """A file that is new here may have been renamed a moment ago, from a path that nobody has looked at."""
    bases = replica.state.bases
    if inodes := {str(task.found.inode) for task in tasks if task.found and fold(task.path) not in bases}:
        for key, base in bases.items():
            if base.inode in inodes and not os.path.lexists(replica.disk.full(base.path)):
                replica.missing.add(key, base)


def _after(engine: Engine, paths: list[str]) -> list[str]:
    """Never raises: the write has landed, and the folder can catch up later."""
    replica, state = engine.replica, engine.replica.state
    copies = set(state.conflict_copies)
    try:
        if engine.closed:
            return [_behind("Sync has stopped.")]
        if not engine.is_ready():
            return [_behind(held_message([engine.root_trouble or ""], replica.project_id))]
        keys = replica.pull() | {fold(path) for path in paths}
        held = _settle(engine, state.arrivals(keys), due=True, pulled=True)
    except Refusal as refusal:
        return [_behind(refusal.message)]
    except Exception as error:
        log.exception("Could not bring %s up to date", replica.disk.root)
        return [_behind(explain(error) if isinstance(error, OSError) else repr(error))]

    warnings = [
        f"A hand edit clashed with this write, and was kept as {path}."
        for key, path in state.conflict_copies.items()
        if key not in copies and key not in keys
    ]
    if behind := sorted(key for key in keys if key in state.incoming):
        causes = [held[key] for key in behind if key in held]
        causes += [f"{path}: {why}" for key in behind for path, why in replica.problems.get(key, {}).items()]
        warnings.append(_behind(causes[0] if causes else "The file keeps changing on disk."))
    return warnings


def _behind(cause: str) -> str:
    return f"Saved in the project, but the folder is behind and will catch up when it can. {cause}"


def _settle(engine: Engine, paths: list[str], due: bool = False, pulled: bool = False) -> dict[str, str]:
    held: dict[str, str] = {}
    terms = Terms(bulk=len(paths) > HANDFUL, pulled=pulled, due=due)
    for start in range(0, len(paths), COMMIT_FILES):
        held |= settle(engine.replica, engine.inbox, paths[start : start + COMMIT_FILES], terms)
    return held
