"""Carries faults out, a few at once. It starts a process again, as a supervisor would, and no more."""

from __future__ import annotations

import asyncio
import shutil
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import nats
from nats.js.errors import NotFoundError

from devtools.chaos.indexes import keyword_store, vectors_folder
from devtools.chaos.plan import Fault
from devtools.cluster import Cluster
from devtools.processes import wait_until
from devtools.programs import Failure
from devtools.stores import STORES
from scrubjay.runtime.bus.consumer import STREAM

_AT_ONCE = 3


class Faults:
    def __init__(self, cluster: Cluster) -> None:
        self.done: Counter[str] = Counter()
        self.violations: list[str] = []
        self._cluster = cluster
        self._busy = {name: threading.Lock() for name in cluster.processes}

    def inflict(self, faults: Sequence[Fault]) -> None:
        """Returns once every process is running again."""
        slots, running = threading.Semaphore(_AT_ONCE), []
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for fault in faults:
                slots.acquire()
                time.sleep(fault.delay)
                self._busy[fault.process].acquire()
                running.append(pool.submit(self._inflict, fault))
                running[-1].add_done_callback(lambda _: slots.release())
                self.done[fault.kind] += 1
        for each in running:
            each.result()
        for name in self._cluster.processes:
            self._require_running(name)

    def _inflict(self, fault: Fault) -> None:
        try:
            self._require_running(fault.process)
            self._log(f"{fault.kind}: {fault.process}")
            self._do(fault)
            self._log(f"over: {fault.process}")
        finally:
            self._busy[fault.process].release()

    def _do(self, fault: Fault) -> None:
        cluster, process = self._cluster, self._cluster.processes[fault.process]
        match fault.kind:
            case "pause":
                process.pause()
                time.sleep(fault.seconds)
                process.resume()
            case "kill":
                process.kill()
            case "terminate":
                process.stop()
                if process.exit_code and process.name not in STORES:
                    self.violations.append(f"{process.name} ended with {process.exit_code} after SIGTERM")
            case "delete stream":
                if not wait_until(lambda: asyncio.run(_delete_stream(cluster.env["SCRUBJAY_BUS_URL"])), 60):
                    raise Failure("No service has made the NATS stream again after 60 s.")
            case "wipe keywords":
                process.kill()
                shutil.rmtree(cluster.folder / "meilisearch" / "indexes")
            case "wipe keywords live":
                with keyword_store(cluster) as store:
                    indexes = store.call("GET", "/indexes")["results"]
                    store.finish([store.call("DELETE", f"/indexes/{each['uid']}") for each in indexes])
            case "wipe vectors":
                process.kill()
                shutil.rmtree(vectors_folder(cluster), ignore_errors=True)
            case "wipe vectors live":
                # Search may be making files there meanwhile, and those stay.
                shutil.rmtree(vectors_folder(cluster), ignore_errors=True)
            case _:
                raise ValueError(fault.kind)
        if fault.kind in ("kill", "terminate", "wipe keywords", "wipe vectors"):
            time.sleep(fault.seconds)
            cluster.restart(fault.process)

    def _require_running(self, name: str) -> None:
        if not (process := self._cluster.processes[name]).pid:
            self.violations.append(f"{name} ended by itself, with {process.exit_code}")
            self._cluster.restart(name)

    def _log(self, event: str) -> None:
        with (self._cluster.folder / "faults.log").open("a") as log:
            log.write(f"{datetime.now(UTC).isoformat(timespec='milliseconds')} {event}\n")


async def _delete_stream(url: str) -> bool:
    async with await nats.connect(url, connect_timeout=30) as client:
        with suppress(NotFoundError):
            return await client.jetstream(timeout=30).delete_stream(STREAM)
    return False
