"""Calls to another service. They carry the token and the trace, and fail as our own errors."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar, cast

import grpc

from scrubjay.api.errors import Refusal
from scrubjay.runtime.errors import InDoubt, Unavailable
from scrubjay.runtime.metrics import OUTAGES
from scrubjay.runtime.telemetry import trace_headers

TOKEN = "service-token"
REFUSAL = "refusal-bin"

Stub = TypeVar("Stub")
Request = TypeVar("Request")
Response = TypeVar("Response")

# Those of ingest's calls that do no harm when made twice. The gateway repeats changes itself, because it
# has to know whether any attempt may have landed.
_REPEATABLE = (
    *("Locate", "Read", "List", "Recent", "Changes", "Download"),
    *("ListProjects", "SetDefaultProject", "Progress", "Reindex", "ExamineFiles"),
)
_ON_ANOTHER_REPLICA = {
    "name": [
        {"service": "scrubjay.rpc.v1.SearchService"},
        {"service": "scrubjay.rpc.v1.EmbedService"},
        *({"service": "scrubjay.rpc.v1.IngestService", "method": name} for name in _REPEATABLE),
    ],
    "retryPolicy": {
        "maxAttempts": 3,
        "initialBackoff": "0.01s",
        "maxBackoff": "0.05s",
        "backoffMultiplier": 2,
        # A server that is stopping cancels the calls that it had not begun.
        "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],
    },
}
_SILENT_MS = 3000
# A deadline cannot tell a paused peer from a long call. A ping can: gRPC answers it without Python's lock.
_OPTIONS = [
    ("grpc.keepalive_time_ms", 1000),
    ("grpc.keepalive_timeout_ms", _SILENT_MS),
    ("grpc.http2.ping_timeout_ms", _SILENT_MS),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.service_config", json.dumps({"methodConfig": [_ON_ANOTHER_REPLICA]})),
    # In spite of its name, how long a new connection may take.
    ("grpc.min_reconnect_backoff_ms", _SILENT_MS),
    # A replica that has gone makes gRPC look its name up again, by default only every 30 s.
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.max_receive_message_length", -1),
    # A refusal travels in metadata, and may list many long paths.
    ("grpc.max_metadata_size", 1 << 20),
    ("grpc.absolute_max_metadata_size", 1 << 21),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.enable_http_proxy", 0),
]
_NOTHING_DONE = (grpc.StatusCode.ABORTED, grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.UNIMPLEMENTED)
# gRPC has no status for this, only words. Should they change, we only doubt more.
_NEVER_SENT = (
    "connections to all backends failing",
    "failed to connect to all addresses",
    "errors resolving",
)
_NUMERIC_ADDRESS = re.compile(r"ipv[46]:|\[|[\d.]+:")


class Peer(Generic[Stub]):
    def __init__(self, name: str, address: str, token: str, stub: Callable[[grpc.Channel], Stub]) -> None:
        self._name, self._address, self._token, self._new_stub = name, address, token, stub
        self._looking, self._closed = threading.Lock(), False
        self._channel = grpc.insecure_channel(address, _OPTIONS)
        self.stub = stub(self._channel)

    def call(
        self,
        method: grpc.UnaryUnaryMultiCallable[Request, Response],
        request: Request,
        timeout: float = 30,
    ) -> Response:
        with self.calling() as metadata:
            return method(request, timeout=timeout, metadata=metadata)

    def begin(
        self, method: grpc.UnaryUnaryMultiCallable[Request, Response], request: Request, timeout: float
    ) -> Callable[[], Response]:
        """Starts a call, and returns the function that waits for its reply."""
        with self.calling() as metadata:
            running = method.future(request, timeout=timeout, metadata=metadata)

        def reply() -> Response:
            with self.calling():
                return running.result()

        return reply

    @contextmanager
    def calling(self) -> Iterator[tuple[tuple[str, str], ...]]:
        """Yields a call's metadata. Raises `InDoubt` unless the service is known to have done nothing."""
        try:
            yield ((TOKEN, self._token), *trace_headers().items())
        except grpc.RpcError as error:
            trailers = dict(cast(Iterable[tuple[str, bytes]], error.trailing_metadata() or ()))
            if REFUSAL in trailers:
                raise Refusal.from_dict(json.loads(trailers[REFUSAL])) from None
            details = error.details() or ""
            if error.code() in _NOTHING_DONE:
                raise Unavailable(f"The {self._name} service cannot answer: {details}") from None
            OUTAGES.labels(self._name).inc()
            if any(words in details for words in _NEVER_SENT):
                if not _NUMERIC_ADDRESS.match(self._address) and self._looking.acquire(blocking=False):
                    threading.Thread(target=self._look_for_replicas, name="lookup", daemon=True).start()
                raise Unavailable(f"The {self._name} service cannot be reached.") from None
            raise InDoubt(f"The {self._name} service did not answer: {details}") from None

    def close(self) -> None:
        self._closed = True
        self._channel.close()

    def _look_for_replicas(self) -> None:
        """A service with no replica has no name, and then a channel waits up to two minutes between lookups.

        No option shortens that, but a new channel starts afresh.
        """
        try:
            while not self._closed:
                channel = grpc.insecure_channel(self._address, _OPTIONS)
                if _connects(channel) and not self._closed:
                    # The old one closes itself once its last call has ended.
                    self._channel, self.stub = channel, self._new_stub(channel)
                    return
                channel.close()
        finally:
            self._looking.release()


def _connects(channel: grpc.Channel) -> bool:
    check: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary("/grpc.health.v1.Health/Check")
    try:
        check(b"", timeout=_SILENT_MS / 1000, wait_for_ready=True)
    except grpc.RpcError as error:
        return error.code() != grpc.StatusCode.DEADLINE_EXCEEDED
    return True
