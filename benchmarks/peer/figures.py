"""What a run found, as it is saved, and as a Markdown table."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

SAVED_AT = Path(__file__).parents[2] / ".bench/peer.json"
EMBEDDED, CLUSTER, PEER = "Embedded", "Cluster", "Basic Memory"


class Job(NamedTuple):
    label: str
    # How many times quicker than the peer the embedded profile is meant to be.
    target: int | None = None


JOBS = {
    "index": Job("Index and embed", 7),
    "connect": Job("Connect and first answer", 10),
    "cold start": Job("Cold start and first answer", 3),
    "read": Job("Read", 10),
    "keyword": Job("Keyword search", 6),
    "hybrid": Job("Hybrid search", 10),
    "context": Job("Context, depth 2", 10),
    "list": Job("List"),
    "write": Job("Write", 30),
    "append": Job("Append", 30),
    "burst": Job("Concurrent writes"),
}
_MEMORY = {"server": "Idle server, MB", "with agent": "With one agent's process, MB"}


class Column(BaseModel):
    milliseconds: dict[str, float] = {}
    empty_answers: dict[str, int] = {}
    refused_writes: list[str] = []
    megabytes: dict[str, float] = {}


class Figures(BaseModel):
    hardware: dict[str, str]
    workload: dict[str, str | int]
    fsync_floor: dict[str, float]
    columns: dict[str, Column] = {}

    def times_quicker(self, name: str, job: str) -> float | None:
        own = self.columns[name].milliseconds.get(job)
        return self.columns[PEER].milliseconds[job] / own if own else None

    def table(self) -> Iterator[str]:
        columns, ours = self.columns.values(), [name for name in self.columns if name != PEER]
        heads = [*(f"{name}, ms" for name in self.columns), *(f"{name}, times quicker" for name in ours)]
        yield _row("Job", *heads, "Target")
        yield _row("---", *["--:"] * (len(heads) + 1))
        for job, (label, target) in JOBS.items():
            times = [column.milliseconds.get(job) for column in columns]
            ratios = [self.times_quicker(name, job) for name in ours]
            yield _row(label, *map(rounded, times + ratios), str(target or ""))
        for key, label in _MEMORY.items():
            yield _row(label, *(rounded(column.megabytes[key]) for column in columns), *[""] * len(ours), "")

    def remarks(self) -> Iterator[str]:
        yield from (f"{what}: {cost:.2f} ms" for what, cost in self.fsync_floor.items())
        for name, column in self.columns.items():
            for job, count in column.empty_answers.items():
                yield f"{name}: {count} of the {job} calls found nothing"
            if column.refused_writes:
                yield f"{name}: {len(column.refused_writes)} of the concurrent writes were refused"
        for facts in (self.workload, self.hardware):
            yield "; ".join(f"{name}: {value}" for name, value in facts.items())


def rounded(number: float | None) -> str:
    return "" if number is None else f"{number:,.{1 if number < 100 else 0}f}"


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
