"""Passes a request's body on to a service, a chunk at a time."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import grpc
from starlette.requests import Request

from scrubjay.rpc.v1.backup_pb2 import RestoreProjectRequest
from scrubjay.rpc.v1.ingest_pb2 import UploadRequest
from scrubjay.runtime.grpc_client import Peer

Chunked = TypeVar("Chunked", UploadRequest, RestoreProjectRequest)
Response = TypeVar("Response")


def body_chunks(request: Request) -> Iterator[bytes]:
    """Call it on the event loop, and read the chunks on another thread."""
    loop, body = asyncio.get_running_loop(), request.stream()

    async def next_chunk() -> bytes | None:
        return await anext(body, None)

    return iter(lambda: asyncio.run_coroutine_threadsafe(next_chunk(), loop).result(), None)


def send_stream(
    peer: Peer[Any],
    method: grpc.StreamUnaryMultiCallable[Chunked, Response],
    first: Chunked,
    chunks: Iterable[bytes],
) -> Response:
    failures: list[Exception] = []

    def requests() -> Iterator[Chunked]:
        yield first
        try:
            yield from (type(first)(chunk=chunk) for chunk in chunks)
        except Exception as error:
            # gRPC reads this on its own thread, and reports only that the call was cancelled.
            failures.append(error)
            raise

    try:
        with peer.calling() as metadata:
            return method(requests(), metadata=metadata)
    finally:
        if failures:
            raise failures[0]
