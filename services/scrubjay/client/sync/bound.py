"""The embedded server's bound folders."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import cast

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import FolderStatus, Problem, Rescanned
from scrubjay.api.projects import PROJECT, Project, Projects
from scrubjay.client.remote import Remote
from scrubjay.client.sync import gate
from scrubjay.client.sync.bindings import Bindings, is_inside, overlap, require_no_team_folder
from scrubjay.client.sync.comparing import differences
from scrubjay.client.sync.disk import Disk
from scrubjay.client.sync.dry_run import plan
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.files import explain
from scrubjay.client.sync.ignore import Selection
from scrubjay.client.sync.names import printable
from scrubjay.client.sync.replica import MIRROR, Policy
from scrubjay.client.sync.stale import is_stale
from scrubjay.client.sync.worker import Worker


class BoundFolders:
    """Thread-safe. For a project with no folder, every method but `bind` does nothing."""

    def __init__(self, remote: Remote, state_dir: Path, home: Path) -> None:
        self._remote = remote
        self._state_dir = state_dir
        self._home = home
        self._bindings = Bindings(state_dir, "embedded")
        self._lock = threading.RLock()
        self._projects: dict[str, Project] = {}
        self._workers = {project: self._worker(project, at) for project, at in self._bindings.all().items()}

    def start(self) -> None:
        """Returns at once: loading, scanning and watching all happen in the background."""
        with self._lock:
            for worker in self._workers.values():
                worker.start()

    def stop(self) -> None:
        with self._lock:
            for worker in self._workers.values():
                worker.stop()

    def check(self, folder: str) -> Path:
        """The folder's real path, or a Refusal that says why it cannot be bound."""
        try:
            given = Path(folder).expanduser()
            if not given.is_absolute():
                raise _refuse(folder, "is not an absolute path. Give one that starts at the root, or with ~")
            path = given.resolve()
            nearest = next(place for place in (path, *path.parents) if place.exists())
            if not nearest.is_dir():
                raise _refuse(nearest, "is a file. Give a folder")
            os.scandir(nearest).close()
        except (OSError, RuntimeError, ValueError, StopIteration) as error:
            cause = explain(error) if isinstance(error, OSError) else error
            raise _refuse(folder, f"cannot be used ({cause}). Give another folder") from None
        notes = self._home / "notes"
        if is_inside(path, self._state_dir) or (is_inside(path, self._home) and not is_inside(path, notes)):
            raise _refuse(path, f"holds Scrubjay's own data. Give another folder, such as {notes}")
        self._refuse_overlap(path)
        return path

    def bind(self, project_id: str, folder: Path) -> None:
        with self._lock:
            self._refuse_overlap(folder, but_for=project_id)
            absent = [place for place in (folder, *folder.parents) if not os.path.lexists(place)]
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                for place in absent:
                    with suppress(OSError):
                        place.rmdir()
                raise _refuse(folder, f"cannot be created ({explain(error)}). Give another folder") from None
            self.unbind(project_id)
            self._bindings.record(project_id, folder)
            self._workers[project_id] = worker = self._worker(project_id, folder)
            worker.start()

    def unbind(self, project_id: str) -> None:
        """Forgets the folder and leaves its files as they are."""
        with self._lock:
            if worker := self._workers.pop(project_id, None):
                worker.stop()
            self._bindings.drop(project_id)
            self._projects.pop(project_id, None)

    @contextmanager
    def unbinding(self, project_id: str) -> Iterator[None]:
        """Sync stops while the project is removed, and goes on where it was if that fails."""
        with self._lock:
            if worker := self._workers.pop(project_id, None):
                worker.stop()
            try:
                yield
            except BaseException:
                if worker:
                    self._workers[project_id] = resumed = self._worker(project_id, worker.folder)
                    resumed.start()
                raise
            self.unbind(project_id)

    def folder_of(self, project_id: str) -> Path | None:
        worker = self._workers.get(project_id)
        return worker.folder if worker else None

    def writing(self, project_id: str, paths: Sequence[str]) -> AbstractContextManager[list[str]]:
        """Wraps a write to `paths`: hand edits reach the project before it, and it reaches the disk after.

        One write runs at a time in each project, so do not nest this or rescan inside it.
        The list that it yields holds any warnings once the block has ended.
        """
        worker = self._workers.get(project_id)
        # Ingest refuses a write to a read-only project, whatever its path.
        is_open = worker and not self.is_read_only(project_id)
        return gate.writing(worker.engine(), paths) if worker and is_open else nullcontext([])

    def receive(self, project_id: str, paths: Sequence[str]) -> None:
        """Returns when what was just committed at `paths` is on disk, or cannot be put there."""
        if worker := self._workers.get(project_id):
            worker.engine().receive(paths)

    def rescan(self, project_id: str, confirm_deletions: bool = False) -> None:
        """Compares the whole folder now, and returns when it is in step or held."""
        if worker := self._workers.get(project_id):
            if confirm_deletions and self.is_read_only(project_id) and not worker.folder.is_dir():
                advice = "Use `scrubjay project move` or `scrubjay project remove`"
                raise _refuse(worker.folder, f"is missing, and a read-only folder is never made. {advice}")
            worker.rescan(confirm_deletions)

    def plan(self, project_id: str, confirm_deletions: bool) -> Rescanned:
        """What `rescan` would do. The project must have a folder."""
        return plan(self._workers[project_id].engine(), confirm_deletions)

    def is_read_only(self, project_id: str) -> bool:
        return project_id in self._workers and self._project(project_id).read_only

    def is_stale(self, project_id: str, path: str, checksum: str) -> bool:
        """Whether the file on disk is no longer the one with that checksum."""
        worker = self._workers.get(project_id)
        if not (worker and is_stale(worker.engine().replica, path, checksum)):
            return False
        # The change may have raised no event.
        worker.notice([path])
        return True

    def status(self, project_id: str) -> FolderStatus | None:
        worker = self._workers.get(project_id)
        return worker.status() if worker else None

    def compare(self, project_id: str, checksums: Mapping[str, str]) -> list[Problem]:
        """Where the folder differs from these checksums, by path. It only reads."""
        folder = self.folder_of(project_id)
        return list(differences(self._disk(project_id, folder), checksums)) if folder else []

    def _project(self, project_id: str) -> Project:
        """For what is fixed when a project is made: its globs, and whether it is read-only."""
        if (project := self._projects.get(project_id)) is None:
            [found] = self._remote.call(PROJECT, Projects(command="list", project=project_id)).results
            self._projects[project_id] = project = cast(Project, found)
        return project

    def _disk(self, project_id: str, folder: Path) -> Disk:
        project = self._project(project_id)
        selection = Selection(project.include, project.exclude, project.read_only)
        return Disk(folder, (self._home, self._state_dir), selection)

    def _worker(self, project_id: str, folder: Path) -> Worker:
        def open_engine() -> Engine:
            disk = self._disk(project_id, folder)
            policy = MIRROR if self._project(project_id).read_only else Policy()
            return Engine(self._remote, project_id, disk, self._bindings.state_file(project_id), policy)

        return Worker(folder, open_engine)

    def _refuse_overlap(self, folder: Path, but_for: str | None = None) -> None:
        for project_id, worker in self._workers.copy().items():
            other = worker.folder
            if project_id != but_for and overlap(folder, other, self._home):
                raise _refuse(folder, f"overlaps {other}, which another project has. Give a separate folder")
        require_no_team_folder(self._state_dir, self._home, folder)


def _refuse(folder: object, cause: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, printable(f"{folder} {cause}."))
