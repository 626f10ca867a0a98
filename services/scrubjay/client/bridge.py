"""MCP over stdio: each message goes on to the server's /mcp, so all agents share one model and watcher."""

from __future__ import annotations

import base64
import json
import threading
import traceback
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, BinaryIO
from urllib.parse import quote

from scrubjay.api import headers
from scrubjay.api.errors import Refusal, outcome_unknown
from scrubjay.client.answer import Answer
from scrubjay.client.connection import Connection, Unreachable

_PARSE_ERROR, _INVALID_REQUEST, _INTERNAL_ERROR = -32700, -32600, -32603
_META = "io.modelcontextprotocol/"

Json = dict[str, Any]


class Bridge:
    def __init__(self, connection: Connection, output: BinaryIO) -> None:
        self._connection = connection
        self._output = output
        self._writing = threading.Lock()
        # The server is stateless, so what the handshake settled is repeated on each request.
        self._settled = {"accept": "application/json, text/event-stream"}

    def run(self, source: BinaryIO) -> None:
        """Returns when the input has ended and every request has been answered."""
        with ThreadPoolExecutor(32) as requests:
            for line in filter(bytes.strip, source):
                try:
                    message = json.loads(line)
                except (ValueError, RecursionError):
                    self._send(_error(None, _PARSE_ERROR, "That line is not JSON."))
                    continue
                if not isinstance(message, dict):
                    self._send(_error(None, _INVALID_REQUEST, "Send one JSON-RPC object on each line."))
                elif message.get("method") == "initialize":
                    self._answer(message, line)
                # A stateless server has no use for notifications.
                elif "id" in message and "method" in message:
                    requests.submit(self._answer, message, line)

    def _answer(self, message: Json, line: bytes) -> None:
        params = _object(message.get("params"))
        request_id = str(_object(params.get("arguments")).get("request_id") or uuid.uuid4().hex)
        sent = {**self._settled, **_routing(message, params), headers.REQUEST_ID: _escaped(request_id[:200])}
        try:
            self._send(self._checked(message, self._connection.post("/mcp", line, sent)))
        except Refusal as refusal:
            in_doubt = isinstance(refusal, Unreachable) and refusal.sent and _changes_notes(params)
            self._send(_refused(message, outcome_unknown(request_id) if in_doubt else refusal))
        except Exception as error:
            # The pool would swallow it, and the host would wait for ever.
            traceback.print_exc()
            self._send(_error(message.get("id"), _INTERNAL_ERROR, f"The bridge failed: {error!r}"))

    def _checked(self, message: Json, answer: Answer) -> bytes:
        """The server's own bytes, unless they are not an answer to this request."""
        if answer.status == 200 and not answer.resent and message["method"] != "initialize":
            return answer.body
        reply: Json = {}
        with suppress(ValueError):
            reply = _object(json.loads(answer.body))
        result = _object(reply.get("result"))
        if "jsonrpc" not in reply or result.get("isError"):
            body = result["content"][0]["text"].encode() if result.get("isError") else answer.body
            refusal = Answer(answer.status, body).refusal()
            raise Unreachable(refusal.message, sent=True) if answer.in_doubt(refusal) else refusal
        if version := result.get("protocolVersion"):
            client = _object(_object(message.get("params")).get("clientInfo"))
            self._settled |= {
                "mcp-protocol-version": version,
                headers.AGENT: _escaped(client.get("name", "mcp")),
            }
        return json.dumps(reply | {"id": message.get("id")}).encode()

    def _send(self, line: bytes) -> None:
        # If the host has gone, its end of the input closes too, and that ends the run.
        with self._writing, suppress(OSError):
            self._output.write(line + b"\n")
            self._output.flush()


def _routing(message: Json, params: Json) -> dict[str, str]:
    """From revision 2026-07-28 there is no handshake, and HTTP headers mirror parts of each request."""
    meta = _object(params.get("_meta"))
    if f"{_META}protocolVersion" not in meta:
        return {}
    mirrored = {
        "mcp-protocol-version": _escaped(meta[f"{_META}protocolVersion"]),
        "mcp-method": quote(str(message["method"]), errors="replace"),
        headers.AGENT: _escaped(_object(meta.get(f"{_META}clientInfo")).get("name", "mcp")),
    }
    if name := params.get("name") or params.get("uri"):
        mirrored["mcp-name"] = f"=?base64?{base64.b64encode(str(name).encode(errors='replace')).decode()}?="
    return mirrored


def _changes_notes(params: Json) -> bool:
    from scrubjay.api.operations import TOOLS

    return any(params.get("name") == f"bm_{tool.name}" and not tool.read_only for tool in TOOLS)


def _refused(message: Json, refusal: Refusal) -> bytes:
    if message["method"] != "tools/call":
        return _error(message.get("id"), _INTERNAL_ERROR, refusal.message)
    content = [{"type": "text", "text": json.dumps(refusal.as_dict())}]
    result = {"content": content, "isError": True, "resultType": "complete"}
    return json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}).encode()


def _error(request: object, code: int, text: str) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": text}}).encode()


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _escaped(value: object) -> str:
    return quote(str(value)[:200], safe="", errors="replace")
