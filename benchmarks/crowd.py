"""What the benchmarks of load share: a server whose processes can be watched, and workspaces on it."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, NoReturn

import psutil

from devtools.cluster import Cluster
from scrubjay.api.accounts import CREATE_WORKSPACE, REMOVE_WORKSPACE
from scrubjay.api.health import STATUS, ProjectStatus
from scrubjay.api.journal import COMMIT, FileChange
from scrubjay.api.keys import CREATE_KEY
from scrubjay.catalog.values import batches
from scrubjay.client.connection import team_server
from scrubjay.client.home import Home
from scrubjay.client.launcher import stop_server
from scrubjay.client.sdk import Client

MB = 1 << 20
MISSED = "MISSED"
PROJECT = "notes"

# As the importers send them.
_NOTES_A_COMMIT = 100
_CLUSTER = Path(__file__).parent.parent / ".cluster"


class Usage(NamedTuple):
    resident: int = 0
    # Without the pages of mapped files, which the system takes back when it needs them.
    private: int = 0
    threads: int = 0
    handles: int = 0


@dataclass(frozen=True)
class Target:
    url: str
    key: str
    # By name. Empty for a server that runs elsewhere.
    services: Mapping[str, psutil.Process]
    is_scratch: bool

    def usage(self) -> dict[str, Usage]:
        return {name: _usage(process) for name, process in self.services.items()}

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.services.values())

    def new_key(self, workspace: str) -> str:
        with Client(self.url, self.key) as admin:
            return admin.call(CREATE_KEY, CREATE_KEY.arguments(workspace=workspace, name=_name())).key

    @contextmanager
    def workspace(self) -> Iterator[str]:
        """A new one, with an empty project."""
        name = _name()
        with Client(self.url, self.key) as admin:
            admin.call(CREATE_WORKSPACE, CREATE_WORKSPACE.arguments(name=name))
            try:
                admin.project("create", name=PROJECT, workspace=name)
                yield name
            finally:
                if not self.is_scratch:
                    admin.call(REMOVE_WORKSPACE, REMOVE_WORKSPACE.arguments(name=name, delete_notes=True))

    @contextmanager
    def member(self) -> Iterator[Client]:
        """The client of an ordinary key, in a workspace of its own."""
        with self.workspace() as name, Client(self.url, self.new_key(name), project=PROJECT) as client:
            yield client


@contextmanager
def target(settings: Mapping[str, str] | None = None) -> Iterator[Target]:
    """The server that SCRUBJAY_URL names, or else an embedded one on a scratch home, with `settings`."""
    if named := team_server():
        yield Target(named.url, named.key, _cluster_services(named.url), is_scratch=False)
        return
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch), Path(scratch, "notes"))
        env = {**os.environ, **(settings or {}), "SCRUBJAY_HOME": scratch}
        try:
            start = [sys.executable, "-m", "scrubjay", "status"]
            subprocess.run(start, env=env, check=True, stdout=subprocess.DEVNULL)
            server = home.last_server()
            assert server
            yield Target(server.url, home.local_key(), {"server": psutil.Process(server.pid)}, True)
        finally:
            stop_server(home)


def status(client: Client, brief: bool = True) -> ProjectStatus:
    return client.call(STATUS, STATUS.arguments(project=PROJECT, brief=brief)).projects[0]


def import_notes(client: Client, texts: Iterable[tuple[str, str]]) -> None:
    """Paths and their texts."""
    for batch in batches(texts, _NOTES_A_COMMIT):
        changes = [FileChange(action="put", path=path, content=text.encode()) for path, text in batch]
        for outcome in client.call(COMMIT, COMMIT.arguments(changes=changes, bulk=True)).outcomes:
            assert not outcome.error, outcome.message


def wait_for(client: Client, *stages: str) -> None:
    """Until those stages, or else all, have nothing left to do."""
    while any(files for stage, files in status(client).pending.items() if stage in stages or not stages):
        time.sleep(0.1)


def spread(seconds: Sequence[float]) -> str:
    ordered = sorted(seconds)
    p50, p95, most = (1000 * ordered[round(share * (len(ordered) - 1))] for share in (0.5, 0.95, 1))
    return f"p50 {p50:6.0f} ms  p95 {p95:6.0f} ms  max {most:6.0f} ms"


def verdict(is_met: bool, claim: str) -> str:
    return f"{'met' if is_met else MISSED}: {claim}"


def print_and_exit(lines: Iterable[str]) -> NoReturn:
    has_missed = False
    for line in lines:
        print(line, flush=True)
        has_missed |= MISSED in line
    sys.exit(has_missed)


def _name() -> str:
    return f"bench-{uuid.uuid4().hex[:8]}"


def _cluster_services(url: str) -> dict[str, psutil.Process]:
    """Those that `make cluster-up` started, if that is the server."""
    if not (_CLUSTER / "env").exists() or (cluster := Cluster(_CLUSTER)).url != url:
        return {}
    return {name: psutil.Process(cluster.processes[name].pid or -1) for name in cluster.metrics_urls}


def _usage(process: psutil.Process) -> Usage:
    with suppress(psutil.NoSuchProcess), process.oneshot():
        memory = process.memory_info()
        private = memory.rss - getattr(memory, "shared", 0)
        return Usage(memory.rss, private, process.num_threads(), process.num_fds())
    return Usage()
