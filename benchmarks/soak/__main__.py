"""Holds many MCP clients over many workspaces, and watches for errors, lost writes and growing memory."""

from __future__ import annotations

import argparse
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache

from benchmarks import chatter
from benchmarks.crowd import (
    MB,
    PROJECT,
    Target,
    Usage,
    import_notes,
    print_and_exit,
    spread,
    target,
    verdict,
    wait_for,
)
from benchmarks.soak.agent import SEEDED_NOTES, Agent, Call
from scrubjay.api.errors import Refusal
from scrubjay.client.sdk import Client

_PERIODS = 5
# From the end of the second period, when pools have filled, to the end. The notes do grow meanwhile.
_MOST_GROWTH = 0.1


def report(
    seconds: float = 300, clients: int = 200, workspaces: int = 50, think: float = 10
) -> Iterator[str]:
    yield f"{clients} MCP clients over {workspaces} workspaces for {seconds:g} s, mean pause {think:g} s"
    with target() as server, ExitStack() as made:
        names = [made.enter_context(server.workspace()) for _ in range(workspaces)]
        owners = [
            made.enter_context(Client(server.url, server.new_key(each), project=PROJECT)) for each in names
        ]
        _seed(owners)
        agents = [Agent(server.url, server.new_key(names[n % workspaces]), n) for n in range(clients)]
        private, cpu_before = [], server.cpu_seconds()
        for period, calls, usage in _periods(server, agents, seconds, think):
            private.append(sum(each.private for each in usage.values()))
            times = spread([call.seconds for call in calls]) if calls else ""
            yield f"{period:4.0f} s {len(calls):6} calls  {times}  {_described(usage)}"
        calls = [call for agent in agents for call in agent.calls]
        if server.services:
            cpu = server.cpu_seconds() - cpu_before
            yield f"The services took {1000 * cpu / len(calls):.1f} ms of CPU a call"
        lost = sum(_lost(owner, agents[n::workspaces]) for n, owner in enumerate(owners))
    for kind, count in Counter(call.kind for call in calls).most_common():
        yield f"{kind:7}{count:6} calls  {spread([call.seconds for call in calls if call.kind == kind])}"
    errors = Counter(f"{call.kind}: {call.error}" for call in calls if call.error)
    yield from (f"{count} times, {error}" for error, count in errors.most_common(5))
    yield verdict(not errors, f"no error ({errors.total()} in {len(calls):,} calls)")
    written = sum(len(agent.acknowledged) for agent in agents)
    yield verdict(
        written > 0 and not lost, f"each acknowledged write is there once ({lost} of {written:,} not)"
    )
    if server.services:
        growth = private[-1] / private[1] - 1
        claim = f"private memory grew by at most {_MOST_GROWTH:.0%} after the second row ({growth:+.1%})"
        yield verdict(growth <= _MOST_GROWTH, claim)


def _seed(owners: Sequence[Client]) -> None:
    chance = random.Random(0)
    for owner in owners:
        import_notes(owner, ((f"note-{n}.md", chatter.note(chance, n)) for n in range(SEEDED_NOTES)))
    for owner in owners:
        wait_for(owner)


def _periods(
    server: Target, agents: Sequence[Agent], seconds: float, think: float
) -> Iterator[tuple[float, list[Call], dict[str, Usage]]]:
    """Runs the agents. As each period ends: the seconds so far, its calls, and what the services hold."""
    stop, began, seen = threading.Event(), time.monotonic(), dict.fromkeys(agents, 0)
    with ThreadPoolExecutor(len(agents)) as threads:
        running = [threads.submit(agent.run, think, stop) for agent in agents]
        try:
            for end in (seconds * (period + 1) / _PERIODS for period in range(_PERIODS)):
                time.sleep(max(0, began + end - time.monotonic()))
                before, seen = seen, {agent: len(agent.calls) for agent in agents}
                calls = [call for agent in agents for call in agent.calls[before[agent] : seen[agent]]]
                yield end, calls, server.usage()
        finally:
            stop.set()
    for each in running:
        each.result()


def _described(usage: dict[str, Usage]) -> str:
    if not usage:
        return "memory not seen"
    total = Usage(*map(sum, zip(*usage.values(), strict=True)))
    parts = "".join(f", {name} {each.private / MB:.0f}" for name, each in usage.items() if len(usage) > 1)
    return (
        f"{total.resident / MB:.0f} MB resident ({total.private / MB:.0f} private{parts}), "
        f"{total.threads} threads, {total.handles} handles"
    )


def _lost(owner: Client, agents: Sequence[Agent]) -> int:
    @cache
    def stored(path: str) -> str:
        try:
            return owner.read(path).content
        except Refusal:
            return ""

    return sum(stored(path).count(text) != 1 for agent in agents for path, text in agent.acknowledged)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--clients", type=int, default=200)
    parser.add_argument("--workspaces", type=int, default=50)
    parser.add_argument("--think", type=float, default=10, help="a client's mean pause, in seconds")
    print_and_exit(report(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
