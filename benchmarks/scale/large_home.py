"""Fills a home with a generated corpus, through the API that folder sync uses, and says what that cost."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from typing import Any

import psutil

from benchmarks.scale.corpus import Corpus
from scrubjay.api.health import STATUS, ProjectStatus, Status
from scrubjay.api.journal import COMMIT, COMMIT_CHANGES, Commit, FileChange
from scrubjay.api.projects import each_project
from scrubjay.client.home import Home
from scrubjay.client.launcher import ensure_server
from scrubjay.client.sdk import Client

PROJECT = "large"

_STEPS = 10


def build(home: Home, corpus: Corpus) -> Iterator[str]:
    """A line for each tenth, which shows any growth in a note's cost. A home keeps the steps it has had."""
    record = home.root / "benchmark.json"
    done: dict[str, Any] = {"notes": corpus.size, "steps": []}
    if record.exists():
        done = json.loads(record.read_text())
    if done["notes"] != corpus.size:
        raise SystemExit(f"{home.root} was built with --notes {done['notes']}.")
    for step in range(_STEPS):
        numbers = range(corpus.size * step // _STEPS, corpus.size * (step + 1) // _STEPS)
        if step == len(done["steps"]):
            done["steps"].append(_add(home, corpus, numbers))
            record.write_text(json.dumps(done))
        cost = "interrupted, and so not measured"
        if spent := done["steps"][step]:
            cost = f"{1000 * spent[0] / len(numbers):5.1f} ms of the server's CPU a note, {spent[1]:.0f} s"
        yield f"  up to {numbers.stop:>7,} notes: {cost}"


def server_process(home: Home) -> psutil.Process:
    return psutil.Process(ensure_server(home).pid)


def cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:4]))


def wait_until_indexed(client: Client) -> ProjectStatus:
    while True:
        reply = client.call(STATUS, Status(project=PROJECT, brief=True))
        if reply.unavailable:
            raise SystemExit(reply.as_text())
        if not any(reply.projects[0].pending.values()):
            return reply.projects[0]
        time.sleep(0.5)


def _add(home: Home, corpus: Corpus, numbers: range) -> tuple[float, float] | None:
    """Seconds of the server's CPU and of the clock, unless an earlier run had done a part."""
    server = server_process(home)
    with Client() as client:
        if PROJECT not in (project.name for project in each_project(client.call)):
            client.project("create", name=PROJECT)
        there = wait_until_indexed(client).files - numbers.start
        started, spent = time.monotonic(), cpu_seconds(server)
        for start in range(there, len(numbers), COMMIT_CHANGES):
            changes = [
                FileChange(action="put", path=corpus.path(number), content=corpus.text(number).encode())
                for number in numbers[start : start + COMMIT_CHANGES]
            ]
            client.call(COMMIT, Commit(project=PROJECT, changes=changes, bulk=True))
        if (files := wait_until_indexed(client).files) != numbers.stop:
            raise SystemExit(f"The project has {files:,} files, and should have {numbers.stop:,}.")
    return None if there else (cpu_seconds(server) - spent, time.monotonic() - started)
