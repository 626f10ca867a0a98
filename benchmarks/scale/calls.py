"""Times the routine calls on one project, through the SDK, one at a time."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from posixpath import dirname
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks.scale.large_home import cpu_seconds
from scrubjay.client.sdk import Client

_WARM_UP = 3


class Cost(NamedTuple):
    """In milliseconds. `cpu` is the server's mean, with what it does in the background meanwhile."""

    p50: float
    p95: float
    cpu: float


@dataclass(frozen=True)
class Calls:
    """`client` names the project. Each call is made once with each question, path or text."""

    client: Client
    server: psutil.Process
    questions: Sequence[str]
    paths: Sequence[str]
    texts: Sequence[str]

    def costs(self) -> Iterator[tuple[str, Cost]]:
        client = self.client
        yield "hybrid search", self.cost(self._search, self.questions)
        yield "keyword search", self.cost(lambda text: client.search(text, mode="text"), self.questions)
        yield "recall", self.cost(client.recall, self.questions)
        yield "read", self.cost(client.read, self.paths)
        yield "context, depth 2", self.cost(lambda path: client.context(path, depth=2), self.paths)
        yield "list", self.cost(client.list, [dirname(path) for path in self.paths])
        folder = f"written-{uuid.uuid4().hex[:8]}"
        try:
            written = self.cost(
                lambda text: client.write(text, title=uuid.uuid4().hex, directory=folder), self.texts
            )
        finally:
            client.delete(path=folder, recursive=True)
        yield "write", written

    def cost(self, call: Callable[[str], object], arguments: Sequence[str]) -> Cost:
        for argument in arguments[:_WARM_UP]:
            call(argument)
        milliseconds, spent = [], cpu_seconds(self.server)
        for argument in arguments[_WARM_UP:]:
            started = time.perf_counter()
            call(argument)
            milliseconds.append(1000 * (time.perf_counter() - started))
        p50, p95 = np.percentile(milliseconds, [50, 95])
        return Cost(p50, p95, 1000 * (cpu_seconds(self.server) - spent) / len(milliseconds))

    def _search(self, question: str) -> None:
        """Half a search would be quicker."""
        reply = self.client.search(question)
        if lacks := [each for each in reply.warnings if each.startswith(("Searched by", "Indexing is"))]:
            raise SystemExit(lacks[0])
