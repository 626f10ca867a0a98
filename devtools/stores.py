"""The cluster profile's four stores, as local processes on loopback."""

from __future__ import annotations

import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from devtools import postgres
from devtools.processes import LOOPBACK, Launch, Process, answers, inherited, start_all, write_private
from devtools.programs import program
from devtools.state import State

STORES = ("postgres", "nats", "minio", "meilisearch")

_ACCESS_KEY = "scrubjay"


class Stores:
    """Data, logs, ports and credentials are kept in `folder`, so a later instance takes over from this one.

    As a context manager it is for tests: leaving it also removes any data that had to lie outside `folder`.
    """

    def __init__(self, folder: Path, names: Sequence[str] = STORES) -> None:
        self.folder = folder.absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._state = State(self.folder / "stores.json", [*STORES, "nats-monitor"], STORES)
        # On SIGTERM, PostgreSQL would wait for its clients to leave.
        self.processes = {
            name: Process(name, self.folder, signal.SIGINT if name == "postgres" else signal.SIGTERM)
            for name in names
        }

    @property
    def env(self) -> dict[str, str]:
        secret = self._state.secrets
        login = f"{postgres.USER}:{secret['postgres']}"
        return {
            "SCRUBJAY_CATALOG_URL": f"postgresql+psycopg://{login}@{self._address('postgres')}/{postgres.DATABASE}",
            "SCRUBJAY_BUS_URL": f"nats://scrubjay:{secret['nats']}@{self._address('nats')}",
            "SCRUBJAY_BLOBS_URL": f"http://{self._address('minio')}/scrubjay",
            "SCRUBJAY_BLOBS_ACCESS_KEY": _ACCESS_KEY,
            "SCRUBJAY_BLOBS_SECRET_KEY": secret["minio"],
            "SCRUBJAY_LEXICAL_URL": f"http://{self._address('meilisearch')}",
            "SCRUBJAY_LEXICAL_KEY": secret["meilisearch"],
        }

    def start(self) -> None:
        """Start the stores that are not running, and return when all are ready."""
        if not any(process.pid for process in self.processes.values()):
            self._state.give_up_taken_ports()
        start_all({process: self._launch(name) for name, process in self.processes.items()})

    def stop(self) -> None:
        for process in self.processes.values():
            process.stop()

    def kill(self, name: str) -> None:
        self.processes[name].kill()

    def restart(self, name: str) -> None:
        """Stop the store if it is running, and start it on the same port with the same data."""
        self.processes[name].stop()
        start_all({self.processes[name]: self._launch(name)})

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

    def _launch(self, name: str) -> Launch:
        if name == "postgres":
            return postgres.launch(self.folder, self._state.ports[name], self._state.secrets[name])
        launcher = {"nats": self._nats, "minio": self._minio, "meilisearch": self._meilisearch}[name]
        data = self.folder / name
        data.mkdir(mode=0o700, exist_ok=True)
        return launcher(data, self._address(name), self._state.secrets[name])

    def _nats(self, data: Path, address: str, secret: str) -> Launch:
        config, monitor = data / "nats.conf", self._address("nats-monitor")
        login = f'authorization {{user: scrubjay, password: "{secret}"}}'
        write_private(config, f'listen: "{address}"\nhttp: "{monitor}"\n{login}\n')
        return Launch(
            [program("nats-server"), "--config", config, "--jetstream", "--store_dir", data],
            lambda: answers(f"http://{monitor}/healthz"),
        )

    def _minio(self, data: Path, address: str, secret: str) -> Launch:
        settings = {
            "MINIO_ROOT_USER": _ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": secret,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_CALLHOME_ENABLE": "off",
        }
        return Launch(
            [
                program("minio"),
                "server",
                "--quiet",
                "--address",
                address,
                "--certs-dir",
                data / "certs",
                data / "drive",
            ],
            lambda: answers(f"http://{address}/minio/health/cluster"),
            inherited("MINIO_") | settings | {"HOME": str(data)},
        )

    def _meilisearch(self, data: Path, address: str, secret: str) -> Launch:
        settings = {
            "MEILI_MASTER_KEY": secret,
            "MEILI_ENV": "production",
            "MEILI_LOG_LEVEL": "WARN",
            "MEILI_DB_PATH": str(data / "indexes"),
            "MEILI_DUMP_DIR": str(data / "dumps"),
        }
        return Launch(
            [program("meilisearch"), "--no-analytics", "--http-addr", address],
            lambda: answers(f"http://{address}/health"),
            inherited("MEILI_") | settings,
        )
