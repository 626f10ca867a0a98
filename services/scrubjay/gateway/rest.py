"""The REST face: `POST /api/v1/<operation>` for each operation, and two routes that stream files."""

from __future__ import annotations

import itertools
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from scrubjay.api.base import InProject, Operation
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import Blob
from scrubjay.api.operations import OPERATIONS
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.bodies import parse_json, read_body
from scrubjay.gateway.meter import METER
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.streams import body_chunks
from scrubjay.gateway.threads import in_thread


def rest_routes(backend: Backend) -> APIRouter:
    router = APIRouter(prefix="/api/v1")
    for operation in OPERATIONS:
        router.add_route(f"{router.prefix}/{operation.name}", _endpoint(backend, operation), ["POST"])

    @router.put("/blobs", operation_id="upload")
    async def upload(request: Request, project: str) -> Blob:
        """Store a file's bytes, to be named in a commit by their checksum."""
        chunks = body_chunks(request)
        with METER.measure("rest", "upload"):
            _require_declared_fit(request, backend.settings.max_file_bytes)
            return await in_thread(Operations(backend, request.state.caller).upload, _named(project), chunks)

    @router.get("/blobs/{checksum}", operation_id="download", response_class=StreamingResponse)
    async def download(request: Request, project: str, checksum: str) -> Response:
        """The bytes of any revision."""
        with METER.measure("rest", "download"):
            chunks = Operations(backend, request.state.caller).download(_named(project), checksum)
            # A refusal must come before the status line does.
            first = await in_thread(next, chunks, b"")
        return StreamingResponse(itertools.chain([first], chunks), media_type="application/octet-stream")

    return router


def _endpoint(backend: Backend, operation: Operation[Any, Any]) -> Callable[[Request], Awaitable[Response]]:
    """Arguments are read as MCP reads them, so both faces forgive and refuse the same things."""

    def call(operations: Operations, body: bytes) -> str:
        given = parse_json(body or b"{}", allow_inf_nan=False)
        return str(operations.call(operation, operation.arguments.parse(given)).model_dump_json())

    async def endpoint(request: Request) -> Response:
        with METER.measure("rest", operation.name):
            body = await read_body(request, backend.settings.max_message_bytes)
            reply = await in_thread(call, Operations(backend, request.state.caller), body)
        return Response(reply, media_type="application/json")

    return endpoint


def _require_declared_fit(request: Request, limit: int) -> None:
    """Ingest counts the bytes too, but can refuse only once that many have come."""
    if int(request.headers.get("content-length", 0)) > limit:
        message = f"A file may have {limit:,} bytes. Split it, or raise SCRUBJAY_MAX_FILE_BYTES."
        raise Refusal(Code.TOO_LARGE, message)


def _named(project: str) -> str:
    return InProject.parse({"project": project}).project or ""
