"""Runs a call to this process's own gRPC server on the caller's thread.

Through the socket a call changes threads four times, which takes as long as a read. The handler, its checks
and its errors are the same. There is no deadline, so use it only for handlers that bound their own waits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextvars import copy_context
from copy import copy
from typing import Any, NoReturn, cast

import grpc

Metadata = tuple[tuple[str, Any], ...]
Reply = Callable[[Any, grpc.ServicerContext], Any]


def direct(channel: grpc.Channel, replies: Mapping[str, Reply]) -> grpc.Channel:
    """`replies` are by method path. A stream of requests still goes through `channel`."""
    return cast(grpc.Channel, _Channel(channel, replies))


class _Channel:
    def __init__(self, channel: grpc.Channel, replies: Mapping[str, Reply]) -> None:
        self._replies = replies
        self.stream_unary = channel.stream_unary

    def unary_unary(self, path: str, *_serialisers: object, **_options: object) -> Callable[..., Any]:
        def call(request: Any, timeout: float, metadata: Metadata) -> Any:
            # A handler may change its request, which the caller may send again.
            return self._replies[path](copy(request), cast(grpc.ServicerContext, _Context(metadata)))

        return call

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
