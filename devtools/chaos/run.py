"""A run: rounds of faults under load, and every check after each round."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

from sqlalchemy import select

from devtools.chaos import indexes
from devtools.chaos.faults import Faults
from devtools.chaos.ledger import Change, Ledger, Place
from devtools.chaos.load import PROJECTS, Load, log_of
from devtools.chaos.plan import Fault, plan
from devtools.cluster import Cluster
from devtools.programs import Failure
from scrubjay.api.base import A, Operation, R
from scrubjay.api.errors import Refusal
from scrubjay.api.health import REINDEX
from scrubjay.api.projects import PROJECT
from scrubjay.api.search import SEARCH
from scrubjay.catalog import tables
from scrubjay.catalog.backlog import is_parked
from scrubjay.catalog.database import Catalog
from scrubjay.client.sdk import Client

# Short, so that most pauses and restarts outlast a lease.
_SETTINGS = {"SCRUBJAY_LEASE_SECONDS": "3", "SCRUBJAY_SWEEP_SECONDS": "1"}
_RECOVERY_SECONDS = 180


def new_cluster(folder: Path) -> Cluster:
    return Cluster(folder, _SETTINGS, replicas=2)


class Run:
    def __init__(self, cluster: Cluster, seed: int) -> None:
        self.cluster, self.ledger, self.faults = cluster, Ledger(), Faults(cluster)
        self.catalog = Catalog(cluster.env["SCRUBJAY_CATALOG_URL"], cluster.folder)
        self._clients = [Client(url, cluster.key, "chaos") for url in cluster.urls.values()]
        self.load = Load(self.ledger, self._clients, seed)
        self.compared: Counter[str] = Counter()
        self._seed, self._began, self._slowest_recovery = seed, time.monotonic(), 0.0
        for name in PROJECTS:
            self.call(PROJECT, command="create", name=name)

    def complete(self, count: int, report: Callable[[str], None]) -> list[str]:
        """Returns the violations. It stops after the first round that has any."""
        for number, faults in enumerate(plan(self._seed, count, self.cluster.replicas), 1):
            self.round(faults)
            violations = self.stuck_gateways() + self.check()
            report(f"Round {number}: {self.faults.done.total()} faults, {len(self.ledger.changes)} changes")
            if violations:
                return violations
        return []

    def round(self, faults: Sequence[Fault]) -> None:
        # Or they would grow for the whole run, and each rebuild with them.
        for log in self.ledger.notes.keys() & set(map(log_of, PROJECTS)):
            self.load.send(Change("delete", log), Random(self._seed))
        with self.load.running():
            self.faults.inflict(faults)

    def check(self) -> list[str]:
        """It ends with a rebuild, so the next round starts from clean indexes."""
        began = time.monotonic()
        found = self.settled_entries()
        self._slowest_recovery = max(self._slowest_recovery, time.monotonic() - began)
        with self.catalog.reading() as connection:
            revisions = Counter(connection.scalars(select(tables.revisions.c.request_id)))
            parked = connection.execute(select(tables.backlog).where(is_parked())).all()
        violations = [
            *self.ledger.check_journal(revisions),
            *self.ledger.check_notes(dict(self._stored())),
            *self.ledger.check_searches(),
            *(f"The file {row.file_id} is parked at {row.stage}: {row.error}" for row in parked),
        ]
        indexes.erase(self.cluster, self.catalog)
        self.call(REINDEX)
        rebuilt = self.settled_entries()
        self.compared.update({store: len(entries) for store, entries in rebuilt.items()})
        violations += indexes.differences(found, rebuilt)
        return [*violations, *self.faults.violations, *self.load.violations, *self._logged_errors()]

    def stuck_gateways(self, seconds: float = _RECOVERY_SECONDS) -> list[str]:
        """With the faults over, each must take a write, and answer a search with nothing missing."""
        deadline, stuck = time.monotonic() + seconds, []
        for name, client in zip(self.cluster.urls, self._clients, strict=True):
            while (trouble := self._trouble(client)) and time.monotonic() < deadline:
                time.sleep(0.25)
            stuck += [f"{name} has not recovered: {trouble}"] if trouble else []
        return stuck

    def _trouble(self, client: Client) -> str:
        try:
            if warnings := client.call(
                SEARCH, SEARCH.arguments(query="when to sow", all_projects=True)
            ).warnings:
                return warnings[0]
        except Refusal as refusal:
            return refusal.message
        change = Change("append", log_of(PROJECTS[0]), self.ledger.new_mark())
        Load(self.ledger, [client], self._seed).send(change, Random(self._seed))
        return "" if change.acknowledged else "it refuses a write"

    def settled_entries(self) -> indexes.Entries:
        """Only looks. An empty backlog is not enough, since a wipe may not have been noticed yet."""
        deadline, backlog = time.monotonic() + _RECOVERY_SECONDS, tables.backlog

        def state() -> tuple[list[str], set[str]]:
            with self.catalog.reading() as connection:
                waiting = connection.scalars(select(backlog.c.stage).where(~is_parked())).all()
                return list(waiting), set(connection.scalars(select(tables.generations.c.generation)))

        while time.monotonic() < deadline:
            if not (before := state())[0]:
                entries, generations = indexes.read_entries(self.cluster, self.catalog)
                if len(generations) == 2 and before == state() == ([], generations):
                    return entries
            time.sleep(0.25)
        cause = _counts(Counter(state()[0])) or "an index has not been set up again"
        raise Failure(f"The indexes have not converged after {_RECOVERY_SECONDS} s. Waiting: {cause}.")

    def call(self, operation: Operation[A, R], **arguments: object) -> R:
        return self._clients[0].call(operation, operation.arguments.parse(arguments))

    def summary(self) -> list[str]:
        changes = self.ledger.changes
        done = Counter(change.kind for change in changes if change.acknowledged)
        unknown = sum(change.was_unknown for change in changes)
        return [
            f"Faults: {self.faults.done.total()} ({_counts(self.faults.done)})",
            f"Changes acknowledged: {done.total()} ({_counts(done)})",
            f"  of unknown outcome until they were retried: {unknown}",
            f"Changes refused: {len(changes) - done.total()}",
            f"Searches: {self.load.searches.total()} ({_counts(self.load.searches)})",
            f"Entries compared with a rebuild: {self.compared.total()} ({_counts(self.compared)})",
            f"Slowest call: {self.load.slowest:.1f} s. Slowest convergence: {self._slowest_recovery:.1f} s",
            f"Time: {time.monotonic() - self._began:.0f} s",
        ]

    def close(self) -> None:
        self.catalog.close()
        for client in self._clients:
            client.close()

    def _stored(self) -> Iterator[tuple[Place, str]]:
        files = select(tables.projects.c.name, tables.files.c.path, tables.files.c.checksum)
        with self.catalog.reading() as connection:
            rows = connection.execute(files.join_from(tables.files, tables.projects)).all()
        for project, path, checksum in rows:
            try:
                yield (project, path), b"".join(self._clients[0].download(project, checksum)).decode()
            except Refusal as refusal:
                self.load.violations.append(f"{project}/{path} cannot be read: {refusal}")

    def _logged_errors(self) -> Iterator[str]:
        """An outage is a warning. An error is an exception that nothing expected, or a drain cut short."""
        for name in self.cluster.metrics_urls:
            for line in self.cluster.logs[name].read_text(errors="replace").splitlines():
                if '"level": "ERROR"' in line or "Work was still unfinished" in line:
                    yield f"{name} logged: {json.loads(line)['message']}"


def _counts(counter: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(counter.items()))
