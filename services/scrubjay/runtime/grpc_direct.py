"""Runs a call to this process's own gRPC server without the socket.

Through the socket a call changes threads four times, which takes as long as a read. The handler, its checks
and its errors are the same.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from copy import copy
from typing import Any, NamedTuple, NoReturn, cast

import grpc

Metadata = tuple[tuple[str, Any], ...]
Reply = Callable[[Any, grpc.ServicerContext], Any]

_THREADS = ThreadPoolExecutor(128, "direct call")


def direct(channel: grpc.Channel, replies: Mapping[str, Reply], deadlines: bool) -> grpc.Channel:
    """`replies` are by method path. A stream of requests still goes through `channel`.

    Without `deadlines` a call runs on the caller's thread, which suits handlers that bound their own waits.
    """
    return cast(grpc.Channel, _Channel(channel, replies, deadlines))


class _Channel:
    def __init__(self, channel: grpc.Channel, replies: Mapping[str, Reply], deadlines: bool) -> None:
        self._replies, self._deadlines = replies, deadlines
        self.stream_unary = channel.stream_unary

    def unary_unary(self, path: str, *_serialisers: object, **_options: object) -> _Method:
        return _Method(self._replies, path, self._deadlines)

    def unary_stream(self, path: str, *_serialisers: object, **_options: object) -> Callable[..., Any]:
        def call(request: Any, metadata: Metadata) -> Iterator[Any]:
            stream = self._replies[path](copy(request), cast(grpc.ServicerContext, _Context(metadata)))
            # The handler's span must neither leak to the reader nor be lost when the reader changes threads.
            own = copy_context()
            try:
                while (response := own.run(next, stream, None)) is not None:
                    yield response
            finally:
                own.run(stream.close)

        return call


class _Method(NamedTuple):
    replies: Mapping[str, Reply]
    path: str
    has_deadline: bool

    def __call__(self, request: Any, timeout: float, metadata: Metadata) -> Any:
        if self.has_deadline:
            return self.future(request, timeout, metadata).result()
        return self._run(request, metadata)

    def future(self, request: Any, timeout: float, metadata: Metadata) -> _Running:
        return _Running(_THREADS.submit(self._run, request, metadata), time.monotonic() + timeout)

    def _run(self, request: Any, metadata: Metadata) -> Any:
        # A handler may change its request, which the caller may send again.
        return self.replies[self.path](copy(request), cast(grpc.ServicerContext, _Context(metadata)))


class _Running(NamedTuple):
    reply: Future[Any]
    deadline: float

    def result(self) -> Any:
        try:
            return self.reply.result(max(0, self.deadline - time.monotonic()))
        except TimeoutError:
            self.reply.cancel()
            raise _Aborted(grpc.StatusCode.DEADLINE_EXCEEDED, "Deadline Exceeded", ()) from None


class _Context:
    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self._trailers: Metadata = ()

    def invocation_metadata(self) -> Metadata:
        return self._metadata

    def set_trailing_metadata(self, trailers: Metadata) -> None:
        self._trailers = trailers

    def abort(self, code: grpc.StatusCode, details: str) -> NoReturn:
        raise _Aborted(code, details, self._trailers) from None


class _Aborted(grpc.RpcError):
    def __init__(self, code: grpc.StatusCode, details: str, trailers: Metadata) -> None:
        super().__init__(code)
        self._code, self._details, self._trailers = code, details, trailers

    def code(self) -> grpc.StatusCode:
        return self._code

    def details(self) -> str:
        return self._details

    def trailing_metadata(self) -> Any:
        return self._trailers
