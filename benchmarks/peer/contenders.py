"""The three products that are timed, each on scratch state of its own."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.peer.install import installed
from devtools.cluster import Cluster
from devtools.processes import inherited
from devtools.programs import Failure
from scrubjay.client.home import Home

_SCRUBJAY = Path(sys.executable).with_name("scrubjay")
_PEER_SPELLING = {
    "bm_read": ("read_note", {}),
    "bm_search": ("search_notes", {"mode": "search_type"}),
    "bm_context": ("build_context", {"identifier": "url"}),
    "bm_list": ("list_directory", {"path": "dir_name"}),
    "bm_write": ("write_note", {}),
    "bm_edit": ("edit_note", {"command": "operation"}),
}

Call = tuple[str, Mapping[str, object]]


@dataclass(frozen=True)
class Contender:
    program: Path
    env: dict[str, str] = field(repr=False)
    # The ids of the processes that serve it, apart from the one that the agent starts.
    servers: Callable[[], list[int]] = list
    # Makes the next agent's start a cold one. A cluster has none: agents never start it.
    cool: Callable[[], None] | None = None
    # Turns a call of Scrubjay's tools into one of its own.
    spelled: Callable[[Call], Call] = lambda call: call

    def run(self, *arguments: str) -> None:
        done = subprocess.run(
            [self.program, *arguments], env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if done.returncode:
            raise Failure(f"{self.program.name} {arguments[0]} failed.\n{done.stderr or done.stdout}")


@contextmanager
def embedded(scratch: Path) -> Iterator[Contender]:
    home = Home(scratch / "home", scratch / "home/notes")

    def servers() -> list[int]:
        server = home.last_server()
        return [server.pid] if server else []

    def stop() -> None:
        contender.run("stop")

    contender = Contender(_SCRUBJAY, _own_env(home.root), servers, stop)
    contender.run("model", "fetch")
    try:
        yield contender
    finally:
        stop()


@contextmanager
def cluster(scratch: Path) -> Iterator[Contender]:
    (scratch / "cluster").mkdir()
    with Cluster(scratch / "cluster") as running:
        yield Contender(
            _SCRUBJAY,
            _own_env(scratch / "home") | running.client_env,
            lambda: [pid for process in running.processes.values() if (pid := process.pid)],
        )


@contextmanager
def basic_memory(scratch: Path) -> Iterator[Contender]:
    prefix = installed()
    env = {
        "HOME": str(scratch),
        "PATH": "/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "BASIC_MEMORY_CONFIG_DIR": str(scratch / "config"),
        "BASIC_MEMORY_SEMANTIC_EMBEDDING_CACHE_DIR": str(prefix / "models"),
        "BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL": "sentence-transformers/all-MiniLM-L6-v2",
        "BASIC_MEMORY_SEMANTIC_EMBEDDING_DIMENSIONS": "384",
        # Its default suits its default model, whose cosines are higher.
        "BASIC_MEMORY_SEMANTIC_MIN_SIMILARITY": "0.25",
        # The rest keep it off the network.
        "BASIC_MEMORY_AUTO_UPDATE": "false",
        "BASIC_MEMORY_FORCE_LOCAL": "true",
        "BASIC_MEMORY_NO_PROMOS": "1",
        "DO_NOT_TRACK": "1",
        "FASTMCP_CHECK_FOR_UPDATES": "off",
        "HF_HUB_OFFLINE": "1",
        "ORT_DISABLE_TELEMETRY": "1",
    }
    # Its server ends with its agent, so each start is cold already.
    yield Contender(prefix / "bin/bm", env, cool=lambda: None, spelled=_for_the_peer)


def _own_env(home: Path) -> dict[str, str]:
    return inherited("SCRUBJAY_URL", "SCRUBJAY_API_KEY") | {"SCRUBJAY_HOME": str(home)}


def _for_the_peer(call: Call) -> Call:
    tool, renamed = _PEER_SPELLING[call[0]]
    arguments = {renamed.get(name, name): value for name, value in call[1].items()}
    if tool == "build_context":
        arguments["timeframe"] = "365d"  # or it leaves out the neighbours that have not changed lately
    return tool, arguments
