"""One agent of the soak. Its MCP client is bare HTTP, which costs little and retries nothing."""

from __future__ import annotations

import http.client
import json
import random
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks import chatter
from benchmarks.crowd import PROJECT
from scrubjay.api.sign_in import MCP_PATH
from scrubjay.client.sockets import hung_up, socket_to

SEEDED_NOTES = 10
# Every agent of a workspace appends to this one.
_SHARED_NOTE = "log.md"
_MIX = {"search": 35, "read": 25, "recall": 15, "write": 10, "append": 15}
# So that sessions also come and go.
_CALLS_A_SESSION = 20
_PROTOCOL = "2025-06-18"
_PATIENCE_SECONDS = 60


class Call(NamedTuple):
    kind: str
    seconds: float
    error: str


class Failed(Exception):
    pass


class Agent:
    def __init__(self, url: str, key: str, number: int) -> None:
        self.calls: list[Call] = []
        # A path, and a text that the server has said it stored there.
        self.acknowledged: list[tuple[str, str]] = []
        self._key, self._number, self._chance = key, number, random.Random(number)
        self._socket = socket_to(url)
        self._session: dict[str, str] = {}

    def run(self, think: float, stop: threading.Event) -> None:
        self._timed("connect", self._connect)
        while not stop.wait(self._chance.expovariate(1 / think)):
            if self._chance.random() < 1 / _CALLS_A_SESSION:
                self._timed("connect", self._connect)
            [kind] = self._chance.choices([*_MIX], [*_MIX.values()])
            self._timed(kind, getattr(self, f"_{kind}"))
        self._socket.close()

    def _timed(self, kind: str, action: Callable[[], None]) -> None:
        began, error = time.monotonic(), ""
        try:
            action()
        except (Failed, OSError, http.client.HTTPException, ValueError, LookupError) as failure:
            error = f"{type(failure).__name__}: {failure}"[:200]
            self._socket.close()
        self.calls.append(Call(kind, time.monotonic() - began, error))

    def _search(self) -> None:
        if not json.loads(self._tool("search", query=chatter.words(self._chance, 4), output_format="json"))[
            "results"
        ]:
            raise Failed("no results")

    def _recall(self) -> None:
        self._tool("recall", query=chatter.words(self._chance, 6))

    def _read(self) -> None:
        seeded = (f"note-{self._chance.randrange(SEEDED_NOTES)}.md", "")
        path, text = self._chance.choice([seeded, *self.acknowledged[-1:]])
        if text not in self._tool("read", identifier=path):
            raise Failed("its own write is missing")

    def _write(self) -> None:
        path = f"agent-{self._number}/{len(self.calls)}.md"
        text = chatter.note(self._chance, SEEDED_NOTES - 1)
        self._tool("write", identifier=path, content=text)
        self.acknowledged.append((path, text.strip()))

    def _append(self) -> None:
        line = f"- [progress] {chatter.words(self._chance, 8)} by {self._number} at {len(self.calls)}."
        self._tool("edit", identifier=_SHARED_NOTE, command="append", content=line)
        self.acknowledged.append((_SHARED_NOTE, line))

    def _connect(self) -> None:
        self._socket.close()
        self._session = {}
        client = {"name": f"soak-{self._number}", "version": "1"}
        agreed = self._post(
            "initialize", {"protocolVersion": _PROTOCOL, "capabilities": {}, "clientInfo": client}
        )
        self._session["mcp-protocol-version"] = agreed["protocolVersion"]
        self._post("notifications/initialized", {})
        self._post("tools/list", {})

    def _tool(self, name: str, **arguments: str) -> str:
        result = self._post(
            "tools/call", {"name": f"bm_{name}", "arguments": {"project": PROJECT, **arguments}}
        )
        text: str = result["content"][0]["text"]
        if result.get("isError"):
            raise Failed(text)
        return text

    def _post(self, method: str, params: dict[str, Any]) -> Any:
        is_notice = method.startswith("notifications/")
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        message |= {} if is_notice else {"id": self._chance.randbytes(8).hex()}
        if self._socket.sock is None or hung_up(self._socket):
            self._socket.close()
            self._socket.connect()
            self._socket.sock.settimeout(_PATIENCE_SECONDS)
        headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
        headers |= {"authorization": f"Bearer {self._key}", **self._session}
        self._socket.request("POST", MCP_PATH, json.dumps(message).encode(), headers)
        response = self._socket.getresponse()
        body = response.read()
        if session := response.getheader("mcp-session-id"):
            self._session["mcp-session-id"] = session
        if response.status >= 300 or not (is_notice or "result" in (reply := json.loads(body))):
            raise Failed(f"{response.status} {body.decode()}")
        return None if is_notice else reply["result"]
