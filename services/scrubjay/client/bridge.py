"""MCP over stdio: each message goes on to the server's /mcp, so all agents share one model and watcher."""

from __future__ import annotations

import base64
import json
import threading
import traceback
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import BinaryIO
from urllib.parse import quote

from scrubjay.api import headers
from scrubjay.api.errors import Code, Refusal, outcome_unknown
from scrubjay.client.answer import Answer
from scrubjay.client.connection import Unreachable
from scrubjay.client.switchboard import Json, Line, Switchboard, json_object

_PARSE_ERROR, _INVALID_REQUEST, _INVALID_PARAMS, _INTERNAL_ERROR = -32700, -32600, -32602, -32603
_META = "io.modelcontextprotocol/"


class Bridge:
    def __init__(self, switchboard: Switchboard, output: BinaryIO) -> None:
        self._switchboard = switchboard
        # A team server that has gone quiet must not take up the threads that personal projects need.
        self._team_requests = ThreadPoolExecutor(32)
        self._output = output
        self._writing = threading.Lock()
        # The server is stateless, so what the handshake settled is repeated on each request.
        self._settled = {"accept": "application/json, text/event-stream"}

    def run(self, source: BinaryIO) -> None:
        """Returns when the input has ended and every request has been answered."""
        with self._team_requests, ThreadPoolExecutor(32) as requests:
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
        with self._answering(message):
            params = json_object(message.get("params"))
            way = self._switchboard.line_for(str(message["method"]), params)
            if not isinstance(way, Line):
                self._send(_result(message, way()))
                return
            arguments = json_object(params.get("arguments")) if way.arguments is None else way.arguments
            if params.get("name") == "bm_write" and arguments.get("image_path"):
                from scrubjay.client.images import read_image

                way = way._replace(arguments=arguments | read_image(arguments))
            if way.arguments is not None:
                line = json.dumps(message | {"params": params | {"arguments": way.arguments}}).encode()
            if way.is_team:
                self._team_requests.submit(self._forward, message, line, way)
            else:
                self._forward(message, line, way)

    def _forward(self, message: Json, line: bytes, way: Line) -> None:
        params = json_object(message.get("params"))
        request_id = str(json_object(params.get("arguments")).get("request_id") or uuid.uuid4().hex)
        sent = {**self._settled, **_routing(message, params), headers.REQUEST_ID: _escaped(request_id[:200])}
        with self._answering(message):
            try:
                self._send(self._checked(message, way.connection.post("/mcp", line, sent)))
            except Refusal as refusal:
                with suppress(Refusal):
                    if way.spare:
                        self._send(self._checked(message, way.spare.post("/mcp", line, sent)))
                        return
                in_doubt = isinstance(refusal, Unreachable) and refusal.sent and _changes_notes(params)
                raise outcome_unknown(request_id) if in_doubt else refusal from None

    @contextmanager
    def _answering(self, message: Json) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._send(_refused(message, refusal))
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
            reply = json_object(json.loads(answer.body))
        result = json_object(reply.get("result"))
        if "jsonrpc" not in reply or result.get("isError"):
            body = result["content"][0]["text"].encode() if result.get("isError") else answer.body
            refusal = Answer(answer.status, body).refusal()
            raise Unreachable(refusal.message, sent=True) if answer.in_doubt(refusal) else refusal
        if version := result.get("protocolVersion"):
            client = json_object(json_object(message.get("params")).get("clientInfo"))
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
    meta = json_object(params.get("_meta"))
    if f"{_META}protocolVersion" not in meta:
        return {}
    mirrored = {
        "mcp-protocol-version": _escaped(meta[f"{_META}protocolVersion"]),
        "mcp-method": quote(str(message["method"]), errors="replace"),
        headers.AGENT: _escaped(json_object(meta.get(f"{_META}clientInfo")).get("name", "mcp")),
    }
    if name := params.get("name") or params.get("uri"):
        mirrored["mcp-name"] = f"=?base64?{base64.b64encode(str(name).encode(errors='replace')).decode()}?="
    return mirrored


def _changes_notes(params: Json) -> bool:
    from scrubjay.api.operations import TOOLS

    return any(params.get("name") == f"bm_{tool.name}" and not tool.read_only for tool in TOOLS)


def _refused(message: Json, refusal: Refusal) -> bytes:
    if message["method"] != "tools/call":
        code = _INVALID_PARAMS if refusal.code in (Code.INVALID_ARGUMENT, Code.NOT_FOUND) else _INTERNAL_ERROR
        return _error(message.get("id"), code, refusal.message)
    content = [{"type": "text", "text": json.dumps(refusal.as_dict())}]
    return _result(message, {"content": content, "isError": True, "resultType": "complete"})


def _result(message: Json, result: Json) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}).encode()


def _error(request: object, code: int, text: str) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": text}}).encode()


def _escaped(value: object) -> str:
    return quote(str(value)[:200], safe="", errors="replace")
