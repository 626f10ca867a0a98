"""Tries each stated limit, at it and just past it, under caps on memory and time."""

from __future__ import annotations

import argparse
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

import psutil

from benchmarks.crowd import MB, MISSED, Target, print_and_exit, target, verdict
from benchmarks.limits import files, notes, requests
from benchmarks.limits.trials import REFUSAL, Trial
from scrubjay.client.connection import team_server
from scrubjay.client.sdk import Client

TRIALS = (*notes.TRIALS, *files.TRIALS, *requests.TRIALS)

_REFUSAL_SECONDS = 5
_SAMPLE_SECONDS = 0.02


@dataclass
class _Outcome:
    seconds: dict[str, float] = field(default_factory=dict)
    peak: int = 0
    fault: str = ""


def report(only: str = "", megabytes: int = 2048, seconds: float = 300) -> Iterator[str]:
    """`megabytes` caps the resident memory of each service, and `seconds` each step of a trial."""
    yield f"Limits, under {megabytes:,} MB a process, {seconds:g} s a step and {_REFUSAL_SECONDS} s a refusal"
    faults = []
    for trial in (each for each in TRIALS if only in each.name):
        if trial.settings and team_server():
            yield f"{trial.name:34} not tried: it needs a server with other settings"
            continue
        # A new embedded server each time, so that no peak is an earlier trial's.
        with target(trial.settings) as server, server.member() as client:
            outcome = _watch(server, _begin(trial, server, client), megabytes * MB, seconds)
        peak = f"{outcome.peak / MB:5.0f} MB" if server.services else "memory not seen"
        steps = ", ".join(f"{step} {taken:.2f} s" for step, taken in outcome.seconds.items())
        yield f"{trial.name:34} {peak}  {steps}" + (f"  {MISSED}: {outcome.fault}" if outcome.fault else "")
        faults.append(outcome.fault)
    yield verdict(bool(faults) and not any(faults), f"{faults.count('')} of {len(faults)} trials held")


def _begin(trial: Trial, server: Target, client: Client) -> SimpleQueue[str | Exception | None]:
    """Each step's name as it ends, then None or the failure. A call that hangs is left behind."""
    ended: SimpleQueue[str | Exception | None] = SimpleQueue()

    def run() -> None:
        try:
            for step in trial.steps(server, client):
                ended.put(step)
            ended.put(None)
        except Exception as error:
            ended.put(error)

    threading.Thread(target=run, daemon=True).start()
    return ended


def _watch(server: Target, ended: SimpleQueue[str | Exception | None], most: int, seconds: float) -> _Outcome:
    outcome, began = _Outcome(), time.monotonic()
    while not outcome.fault:
        outcome.peak = max([outcome.peak, *(each.resident for each in server.usage().values())])
        if outcome.peak > most:
            outcome.fault = "over the cap on memory"
        elif time.monotonic() - began > seconds:
            outcome.fault = "the next step ran out of time"
        try:
            step = ended.get(timeout=_SAMPLE_SECONDS)
        except Empty:
            continue
        if step is None:
            break
        if isinstance(step, Exception):
            outcome.fault = f"{type(step).__name__}: {step}"[:300]
            break
        outcome.seconds[step], began = time.monotonic() - began, time.monotonic()
        if step.startswith(REFUSAL) and outcome.seconds[step] > _REFUSAL_SECONDS:
            outcome.fault = "the refusal was slow"
    if server.is_scratch:
        # As a container's cap would. Nor is there a reason to wait for what it still indexes.
        with suppress(psutil.NoSuchProcess):
            server.services["server"].kill()
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.limits", description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="only the trials whose names hold this")
    parser.add_argument("--megabytes", type=int, default=2048, help="the cap on each service's memory")
    parser.add_argument("--seconds", type=float, default=300, help="the cap on each step's time")
    print_and_exit(report(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
