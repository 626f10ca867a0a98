"""Puts one contender through every job."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.peer.agent import PROJECT, Agent, Refused, connected
from benchmarks.peer.contenders import Call, Contender
from benchmarks.peer.figures import Column
from benchmarks.peer.workload import AT_ONCE, Workload
from devtools.programs import Failure

_IDLE_SHARE_OF_A_CORE = 0.15
_SETTLE_SECONDS = 120
_REST_SECONDS = 10


async def measure(contender: Contender, folder: Path, workload: Workload, starts: int) -> Column:
    column, first_call = Column(), workload.single["read"][0]
    contender.run("--help")  # so that no side is timed reading its program from the disk
    began = time.perf_counter()
    contender.run("project", "add", PROJECT, str(folder))
    column.milliseconds["index"] = _since(began)
    column.milliseconds["connect"] = median([await _start(contender, first_call) for _ in range(starts)])
    async with connected(contender) as agent:
        for job, calls in workload.single.items():
            await _settle(agent)
            await _time_singly(agent, job, calls, column)
        await _settle(agent)
        await _time_together(agent, workload.burst, column)
        await _check_writes(agent, workload.written, column.refused_writes)
        await _settle(agent)
        await asyncio.sleep(_REST_SECONDS)
        column.megabytes["server"] = _resident(contender.servers() or [agent.pid])
        column.megabytes["with agent"] = _resident([*contender.servers(), agent.pid])
    if contender.cool:
        cold = [await _start(contender, first_call, contender.cool) for _ in range(starts)]
        column.milliseconds["cold start"] = median(cold)
    return column


async def _start(contender: Contender, call: Call, prepare: Callable[[], None] = lambda: None) -> float:
    prepare()
    began = time.perf_counter()
    async with connected(contender) as agent:
        await agent.ask(call)
        return _since(began)


async def _time_singly(agent: Agent, job: str, calls: list[Call], column: Column) -> None:
    times = []
    for call in calls:
        began = time.perf_counter()
        reply = await agent.ask(call)
        times.append(_since(began))
        if reply.get("results") == []:
            column.empty_answers[job] = column.empty_answers.get(job, 0) + 1
    column.milliseconds[job] = median(times)


async def _time_together(agent: Agent, writes: dict[str, Call], column: Column) -> None:
    waiting = iter(writes.items())

    async def take_turns() -> None:
        for path, call in waiting:
            try:
                await agent.ask(call)
            except Refused:  # as the peer does on a busy machine, when its database stays locked
                column.refused_writes.append(path)

    began = time.perf_counter()
    await asyncio.gather(*(take_turns() for _ in range(AT_ONCE)))
    column.milliseconds["burst"] = _since(began)


async def _check_writes(agent: Agent, written: dict[str, str], refused: list[str]) -> None:
    for path in written.keys() - refused:
        reply = await agent.ask(("bm_read", {"identifier": path}))
        if written[path] not in (reply.get("content") or ""):
            raise Failure(f"{path} lacks {written[path]!r}, though the write was acknowledged")


async def _settle(agent: Agent) -> None:
    """Wait until it stops computing, so that no job pays for the background work of the one before."""
    for _ in range(_SETTLE_SECONDS):
        pids = [*agent.contender.servers(), agent.pid]
        before = _cpu_seconds(pids)
        await asyncio.sleep(1)
        if _cpu_seconds(pids) - before < _IDLE_SHARE_OF_A_CORE:
            return
    raise Failure(f"{agent.contender.program.name} is still busy after {_SETTLE_SECONDS} s without a call")


def _cpu_seconds(pids: list[int]) -> float:
    return _total(pids, lambda process: sum(process.cpu_times()[:2]))


def _resident(pids: list[int]) -> float:
    return _total(pids, lambda process: process.memory_info().rss / 1e6)


def _total(pids: list[int], figure: Callable[[psutil.Process], float]) -> float:
    """Over these processes and all their descendants."""
    parents, total = list(map(psutil.Process, pids)), 0.0
    for process in {*parents, *(child for parent in parents for child in parent.children(recursive=True))}:
        with suppress(psutil.NoSuchProcess):
            total += figure(process)
    return total


def _since(began: float) -> float:
    return (time.perf_counter() - began) * 1000
