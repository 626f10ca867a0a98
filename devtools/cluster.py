"""The cluster profile as local processes on loopback: `python -m devtools.cluster up|down`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Self

import grpc
from filelock import FileLock
from grpc_health.v1 import health_pb2, health_pb2_grpc  # type: ignore[import-untyped, unused-ignore]

from devtools import postgres
from devtools.processes import LOOPBACK, Launch, Process, answers, inherited, start_all, write_private
from devtools.programs import Failure
from devtools.project import CLUSTER
from devtools.state import State
from devtools.stores import Stores

SERVICES = ("gateway", "ingest", "parse", "embed", "search")

_COMMAND = Path(sys.executable).with_name("scrubjay")
# Long enough for a first start, which downloads the model.
_START_SECONDS = 300


class Cluster:
    """The four stores and the five services, with all their state in `folder`.

    `extra_env` goes to every service, and is read again at each start or restart.
    With `replicas`, the processes are named `parse`, `parse-2` and so on. Search always has one, because
    Qdrant Edge allows one process.
    As a context manager it is for tests: leaving it also removes any data that had to lie outside `folder`.
    """

    def __init__(self, folder: Path, extra_env: Mapping[str, str] | None = None, replicas: int = 1) -> None:
        self.folder = folder.absolute()
        self.extra_env = dict(extra_env or {})
        self.stores = Stores(self.folder)
        # The names of each service's processes.
        self.replicas = {
            service: [service, *(f"{service}-{n}" for n in range(2, replicas + 1) if service != "search")]
            for service in SERVICES
        }
        names = [name for each in self.replicas.values() for name in each]
        ports = [*names, *(f"{name}-metrics" for name in names)]
        self._state = State(self.folder / "services.json", ports, ["token", "key"])
        self._services = {name: Process(name, self.folder) for name in names}
        self.processes = self._services | self.stores.processes
        self.logs = {name: process.log for name, process in self.processes.items()}

    @property
    def url(self) -> str:
        return self.urls["gateway"]

    @property
    def urls(self) -> dict[str, str]:
        """Each gateway's URL, by process name."""
        return {name: f"http://{self._address(name)}" for name in self.replicas["gateway"]}

    @property
    def metrics_urls(self) -> dict[str, str]:
        """The base URL of each service process's metrics and probes, by process name."""
        return {name: f"http://{self._address(f'{name}-metrics')}" for name in self._services}

    @property
    def key(self) -> str:
        return self.env["SCRUBJAY_ADMIN_KEY"]

    @property
    def env(self) -> dict[str, str]:
        """The settings that all five services share."""
        return {
            **self.stores.env,
            **{
                f"SCRUBJAY_{name.upper()}_ADDRESS": self._target(name)
                for name in ("ingest", "embed", "search")
            },
            "SCRUBJAY_SERVICE_TOKEN": self._state.secrets["token"],
            "SCRUBJAY_ADMIN_KEY": self._state.secrets["key"],
            **self.extra_env,
        }

    @property
    def client_env(self) -> dict[str, str]:
        return {"SCRUBJAY_URL": self.url, "SCRUBJAY_API_KEY": self.key}

    def start(self) -> None:
        """Start whatever is not running, and return when all is ready. A failure stops what was started."""
        stopped = [process for process in self.processes.values() if not process.pid]
        try:
            self.stores.start()
            if all(process in stopped for process in self._services.values()):
                self._state.give_up_taken_ports()
            start_all(
                {process: self._launch(name) for name, process in self._services.items()}, _START_SECONDS
            )
        except BaseException:
            for process in stopped:
                process.stop()
            raise

    def stop(self) -> None:
        # Services drain into their stores, so those go last.
        self.resume(*self.stores.processes)
        for group in (self._services, self.stores.processes):
            with ThreadPoolExecutor(len(group)) as stoppers:
                list(stoppers.map(Process.stop, group.values()))

    def kill(self, name: str) -> None:
        """SIGKILL a service or a store."""
        self.processes[name].kill()

    def pause(self, *names: str) -> None:
        """SIGSTOP services or stores."""
        for name in names:
            self.processes[name].pause()

    def resume(self, *names: str) -> None:
        for name in names:
            self.processes[name].resume()

    def restart(self, name: str) -> None:
        """Stop a service or store if it runs, start it on the same port, and wait until it is ready."""
        if name not in self._services:
            self.stores.restart(name)
            return
        self._services[name].stop()
        start_all({self._services[name]: self._launch(name)}, _START_SECONDS)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        postgres.remove_data(self.folder)

    def _address(self, name: str) -> str:
        return f"{LOOPBACK}:{self._state.ports[name]}"

    def _target(self, service: str) -> str:
        addresses = [self._address(name) for name in self.replicas[service]]
        return addresses[0] if len(addresses) == 1 else f"ipv4:{','.join(addresses)}"

    def _launch(self, name: str) -> Launch:
        service, home = service_of(name), self.folder / name
        home.mkdir(mode=0o700, exist_ok=True)
        env = inherited() | self.env | {"SCRUBJAY_HOME": str(home)}
        for unwanted in ("SCRUBJAY_URL", "SCRUBJAY_API_KEY", "SCRUBJAY_GRPC_PORT"):
            env.pop(unwanted, None)
        env["SCRUBJAY_PORT" if service == "gateway" else "SCRUBJAY_GRPC_PORT"] = str(self._state.ports[name])
        env["SCRUBJAY_METRICS_PORT"] = str(self._state.ports[f"{name}-metrics"])

        def is_ready() -> bool:
            if service == "gateway":
                return answers(f"{self.urls[name]}/readyz")
            return _is_serving(self._address(name))

        return Launch([_COMMAND, "serve", "--service", service], is_ready, env)


def service_of(process_name: str) -> str:
    return process_name.partition("-")[0]


def _is_serving(address: str) -> bool:
    # A pool of its own, or the channel would inherit the back-off of the last poll.
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    with grpc.insecure_channel(address, options) as channel, suppress(grpc.RpcError):
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=2)  # type: ignore[attr-defined]
        return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)
    return False


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m devtools.cluster", description=__doc__)
    parser.add_argument("action", choices=["up", "down"])
    parser.add_argument("--folder", type=Path, default=CLUSTER)
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        cluster = Cluster(folder)
        if arguments.action == "down":
            cluster.stop()
            print(f"The cluster is stopped. Its data stays in {folder}.")
            return
        cluster.start()
        write_private(
            folder / "env", "".join(f"{name}={value}\n" for name, value in cluster.client_env.items())
        )
        print(f"The cluster is ready at {cluster.url}. Its URL and key are in {folder / 'env'}.")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
