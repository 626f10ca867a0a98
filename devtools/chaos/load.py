"""Writers and searchers that use every gateway, and put what they are told in the ledger."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any

from devtools.chaos.ledger import Change, Ledger, Place
from scrubjay.api.base import A, Operation, R
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.search import SEARCH
from scrubjay.api.writing import DELETE, EDIT, MOVE, WRITE
from scrubjay.client.sdk import Client

PROJECTS = ("north", "south")

_WRITERS, _SEARCHERS = 6, 3
# Every round ends with a rebuild, which this keeps short.
_MOST_NOTES_EACH = 10
_CROPS = ("leeks", "quinces", "barley", "rhubarb", "damsons", "chard")
# No fault lasts a quarter of this, so a call or a doubt that does is a hang.
_HANG_SECONDS = 90


class Load:
    def __init__(self, ledger: Ledger, clients: Sequence[Client], seed: int) -> None:
        self.searches: Counter[str] = Counter()
        self.violations: list[str] = []
        self.slowest = 0.0
        self._ledger, self._clients, self._random = ledger, clients, Random(seed)
        self._lock = threading.Lock()

    @contextmanager
    def running(self) -> Iterator[None]:
        """On leaving, every change has had a definite answer."""
        stopping = threading.Event()

        def repeat(step: Callable[[Random], None], random: Random) -> None:
            while not stopping.wait(random.uniform(0, 0.3)):
                step(random)

        steps: list[Callable[[Random], None]] = [self._search] * _SEARCHERS
        steps += [partial(self._write, f"w{number}") for number in range(_WRITERS)]
        with ThreadPoolExecutor(len(steps)) as pool:
            callers = [pool.submit(repeat, step, Random(self._random.random())) for step in steps]
            try:
                yield
            finally:
                stopping.set()
        for caller in callers:
            caller.result()

    def send(self, change: Change, random: Random) -> None:
        """After OUTCOME_UNKNOWN only an acknowledgement settles it: a refusal speaks for one attempt."""
        self._ledger.changes.append(change)
        operation, arguments = _request(change, random)
        deadline = time.monotonic() + _HANG_SECONDS
        while isinstance(answer := self._call(random, operation, arguments), Refusal):
            change.was_unknown |= answer.code == Code.OUTCOME_UNKNOWN
            if not change.was_unknown:
                return
            if time.monotonic() > deadline:
                self.violations.append(f"The outcome of {change} is unknown after {_HANG_SECONDS} s")
                return
            time.sleep(0.5)
        self._ledger.acknowledge(change)

    def _write(self, folder: str, random: Random) -> None:
        mine = [place for place in list(self._ledger.notes) if place[1].startswith(f"{folder}/")]
        kind = random.choice(["create", "create", "overwrite", "append", "share", "move", "delete"])
        if kind == "create" and len(mine) >= _MOST_NOTES_EACH:
            kind = "delete"
        project, mark = random.choice(PROJECTS), self._ledger.new_mark()
        new_path = f"{folder}/{random.choice(_CROPS)}/Bed {random.getrandbits(40)}.md"
        if kind == "share":
            change = Change("append", log_of(project), mark)
        elif kind == "create" or not mine:
            change = Change("create", (project, new_path), mark)
        else:
            change = Change(kind, random.choice(mine), "" if kind in ("move", "delete") else mark, new_path)
        self.send(change, random)

    def _search(self, random: Random) -> None:
        """It looks hardest for what has just been written or removed."""
        lately = [*list(self._ledger.removed)[-5:], *(each.mark for each in self._ledger.changes[-5:])]
        arguments: dict[str, Any] = {
            "query": random.choice([*filter(None, lately), *(f"when to sow {crop}" for crop in _CROPS[:3])]),
            "mode": random.choice(["hybrid", "text", "semantic"]),
            "all_projects": True,
        }
        arguments |= random.choice([{}, {"items": "passages"}, {"items": "observations"}, {"lines": 1}])
        asked_at = time.monotonic()
        answer = self._call(random, SEARCH, arguments)
        if isinstance(answer, Refusal):
            outcome = "refused"
            time.sleep(0.5)
        else:
            outcome = "answered with a warning" if answer.warnings else "answered"
            for hit in answer.results:
                self._ledger.saw(f"{hit.text} {hit.excerpt}", asked_at)
        with self._lock:
            self.searches[outcome] += 1

    def _call(self, random: Random, operation: Operation[A, R], arguments: dict[str, Any]) -> R | Refusal:
        began = time.monotonic()
        try:
            return random.choice(self._clients).call(operation, operation.arguments.parse(arguments))
        except Refusal as refusal:
            if refusal.code not in (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN):
                self.violations.append(f"{operation.name} {arguments} got {refusal.code}: {refusal}")
            return refusal
        finally:
            self.slowest = max(self.slowest, took := time.monotonic() - began)
            if took > _HANG_SECONDS:
                self.violations.append(f"A {operation.name} took {took:.0f} s")


def log_of(project: str) -> Place:
    """The note that all writers append to."""
    return project, "Log.md"


def _request(change: Change, random: Random) -> tuple[Operation[Any, Any], dict[str, Any]]:
    project, path = change.place
    common = {"project": project, "identifier": path, "request_id": change.request_id}
    crop = random.choice(_CROPS)
    fact = f"- [sown] {change.mark} is {crop}, in row {random.randrange(99)}"
    match change.kind:
        case "append":
            return EDIT, common | {"command": "append", "content": fact}
        case "move":
            return MOVE, common | {"destination": change.destination}
        case "delete":
            return DELETE, common
    text = f"## Care\n\nWater the {crop} every {random.randrange(2, 9)} days.\n\n## Sowing\n\n{fact}\n"
    return WRITE, common | {"content": text, "overwrite": change.kind == "overwrite"}
