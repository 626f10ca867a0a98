"""An agent's side of the work: MCP on a server's standard input and output.

The official client computes for about 1 ms a call, six times as long as this, and that is a large part of
the quickest calls.
"""

from __future__ import annotations

import asyncio
import itertools
import json
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from benchmarks.peer.contenders import Call, Contender
from devtools.programs import Failure

PROJECT = "bench"

_HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "scrubjay-benchmark", "version": "0"},
}
_PATIENCE_SECONDS = 300
_LONGEST_LINE = 1 << 28


class Refused(Failure):
    """A tool said no."""


class Agent:
    def __init__(self, contender: Contender, process: Process) -> None:
        assert process.stdin
        assert process.stdout
        self.contender = contender
        # Scrubjay's bridge, or the whole of Basic Memory.
        self.pid = process.pid
        self._input, self._output = process.stdin, process.stdout
        self._ids = itertools.count(1)
        self._arrived: dict[int, dict[str, Any]] = {}
        self._reading = asyncio.Lock()

    async def greet(self) -> None:
        await self._request("initialize", _HANDSHAKE)
        self._write(method="notifications/initialized")

    async def ask(self, call: Call) -> dict[str, Any]:
        tool, given = self.contender.spelled(call)
        arguments = {**given, "project": PROJECT, "output_format": "json"}
        result = await self._request("tools/call", {"name": tool, "arguments": arguments})
        text = "".join(part["text"] for part in result["content"])
        reply: dict[str, Any] = json.loads(text) if text.startswith("{") else {"error": True}
        if result.get("isError") or reply.get("error"):
            raise Refused(f"{tool} {given} was refused: {text[:500]}")
        return reply

    async def _request(self, method: str, params: object) -> Any:
        own = next(self._ids)
        self._write(id=own, method=method, params=params)
        while own not in self._arrived:
            # Replies come in any order. Callers take turns to read one, whoever it is for.
            async with self._reading:
                if own not in self._arrived:
                    await self._read()
        reply = self._arrived.pop(own)
        if "error" in reply:
            raise Failure(f"{method} was refused: {reply['error']}")
        return reply["result"]

    async def _read(self) -> None:
        line = b""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                line = await self._output.readline()
        if not line:
            raise Failure(f"`{self.contender.program} mcp` has ended, or does not answer")
        if "method" not in (message := json.loads(line)):
            self._arrived[message["id"]] = message

    def _write(self, **message: object) -> None:
        self._input.write(json.dumps(message | {"jsonrpc": "2.0"}).encode() + b"\n")


@asynccontextmanager
async def connected(contender: Contender) -> AsyncIterator[Agent]:
    process = await asyncio.create_subprocess_exec(
        contender.program,
        "mcp",
        env=contender.env,
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,
        limit=_LONGEST_LINE,
    )
    try:
        agent = Agent(contender, process)
        await agent.greet()
        yield agent
    finally:
        assert process.stdin
        process.stdin.close()
        try:
            await asyncio.wait_for(process.wait(), 30)
        except TimeoutError:
            process.kill()
            await process.wait()
