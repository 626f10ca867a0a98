"""A folder and its project on a team server: the engine, opened for one command."""

from __future__ import annotations

import shlex
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from scrubjay.api.accounts import WHOAMI, Whoami
from scrubjay.api.base import InWorkspace
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.projects import Project
from scrubjay.client.home import Home
from scrubjay.client.remote import Remote
from scrubjay.client.sync import policies
from scrubjay.client.sync.bindings import Bindings, require_unbound
from scrubjay.client.sync.disk import disk_of
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.files import FINE_TICK_SECONDS
from scrubjay.client.sync.locks import only_sync
from scrubjay.client.sync.names import printable
from scrubjay.client.sync.records import Done
from scrubjay.client.sync.replica import Policy
from scrubjay.client.sync.report import Change, Report
from scrubjay.client.sync.troubles import hold_reasons, sort_problems


@dataclass
class TeamFolder:
    remote: Remote
    project: Project
    folder: Path
    home: Home
    # Called with the files done and their total.
    progress: Callable[[int, int], None] = lambda *_: None
    # Called if another process is syncing the folder.
    waiting: Callable[[], None] = lambda: None

    @cached_property
    def account(self) -> Whoami:
        account = self.remote.call(WHOAMI, InWorkspace(workspace=self.project.workspace))
        return account.model_copy(update={"read_only": account.read_only or self.project.read_only})

    @property
    def state_file(self) -> Path:
        return Bindings(self.home.sync_state, "team").state_file(self.project.id)

    @contextmanager
    def opened(self, policy: Policy) -> Iterator[Engine]:
        """Binds the folder if need be, and keeps other processes out."""
        self.home.create()
        bindings = Bindings(self.home.sync_state, "team")
        with only_sync(self.state_file, self.waiting):
            require_unbound(self.home, self.folder, self.project.id)
            if bindings.all().get(self.project.id) != self.folder:
                bindings.record(self.project.id, self.folder)
            with closing(self._engine(self.state_file, policy)) as engine:
                yield engine

    @contextmanager
    def borrowed(self, policy: Policy, afresh: bool = False) -> Iterator[Engine]:
        """With a copy of the state, if it is this folder's. Nothing local is bound, locked or written."""
        is_bound = Bindings(self.home.sync_state, "team").all().get(self.project.id) == self.folder
        with TemporaryDirectory() as scratch:
            copy = Path(scratch, "state.sqlite")
            if is_bound and not afresh and self.state_file.exists():
                with (
                    suppress(sqlite3.Error),
                    closing(sqlite3.connect(self.state_file)) as source,
                    closing(sqlite3.connect(copy)) as target,
                ):
                    source.backup(target)
            with closing(self._engine(copy, replace(policy, writes_folder=False))) as engine:
                yield engine

    def sync(self, confirm: Callable[[str], bool]) -> Report:
        """`confirm` is given the reasons, if deletions are held."""
        with self.opened(policies.two_way(self.account)) as engine:
            return self.settle(engine, confirm)

    def settle(self, engine: Engine, confirm: Callable[[str], bool]) -> Report:
        done = self.recording(engine)
        engine.rescan()
        if (reasons := hold_reasons(engine)) and confirm(f"{self.project.name}: {reasons}."):
            engine.replica.confirmed_removals = engine.replica.holds().removals
            engine.rescan(confirm_deletions=True)
            engine.replica.confirmed_removals = set()
        self.vouch(engine)
        return self.report(engine, done).model_copy(update={"held": self.held(engine)})

    def recording(self, engine: Engine) -> list[Done]:
        done: list[Done] = []
        total = 0

        def record(each: Done) -> None:
            nonlocal total
            done.append(each)
            total = max(total, len(done), engine.waiting())
            self.progress(len(done), total)

        engine.replica.announce = record
        return done

    def vouch(self, engine: Engine) -> None:
        """Rereads the files whose stamps were too new to trust, so that the next sync need not."""
        if engine.replica.restarted or not all(base.aged for base in engine.replica.state.bases.values()):
            time.sleep(FINE_TICK_SECONDS)
            engine.rescan()

    def held(self, engine: Engine) -> str | None:
        if not (reasons := hold_reasons(engine)):
            return None
        named, folder = f"--project {shlex.quote(self.project.name)}", shlex.quote(str(self.folder))
        undo = (
            f"`scrubjay cloud upload {named} {folder}` puts them back on the server"
            if engine.replica.holds().removals
            else f"put them back, or download them with `scrubjay cloud pull {named} {folder}`"
        )
        confirm = f"To delete the files on both sides, run `scrubjay cloud sync {named} --confirm-deletions`"
        return printable(f"Sync is holding because {reasons}. {confirm}. Otherwise, {undo}.")

    def report(self, engine: Engine, done: list[Done]) -> Report:
        skipped, failed = sort_problems(engine)
        return Report(
            project=self.project.name,
            folder=printable(str(self.folder)),
            changes=[Change.of(each) for each in done],
            skipped=skipped,
            failed=failed,
        )

    def _engine(self, state_file: Path, policy: Policy) -> Engine:
        disk = disk_of(self.project, self.folder, (self.home.root, self.home.sync_state))
        return Engine(self.remote, self.project.id, disk, state_file, policy)


def require_folder(engine: Engine) -> None:
    if engine.root_trouble:
        raise Refusal(Code.INVALID_ARGUMENT, f"{engine.root_trouble}. Mount it, or give another folder.")
