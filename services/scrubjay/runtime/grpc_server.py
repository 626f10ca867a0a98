"""The gRPC server of a process. Each call is checked for the service token, traced, and refused alike."""

from __future__ import annotations

import hmac
import json
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from grpc_health.v1 import health, health_pb2_grpc

from scrubjay.api.errors import Refusal
from scrubjay.runtime.errors import InDoubt, Unavailable, refusing_bad_notes
from scrubjay.runtime.grpc_client import REFUSAL, TOKEN
from scrubjay.runtime.grpc_direct import Reply
from scrubjay.runtime.measuring import Meter
from scrubjay.runtime.metrics import GRPC_CALLS, GRPC_SECONDS
from scrubjay.runtime.settings import Settings
from scrubjay.runtime.telemetry import continued_span

log = logging.getLogger(__name__)

Handler = Callable[[Any], Any]

_METER = Meter(GRPC_CALLS, GRPC_SECONDS, hang_ups=(grpc.RpcError,))
CONNECTION_AGE_SECONDS = 30.0
_DRAIN_SECONDS = 15


class GrpcServer:
    def __init__(self, settings: Settings) -> None:
        self._token = settings.service_token.encode()
        # For `grpc_direct`.
        self.replies: dict[str, Reply] = {}
        options = [
            ("grpc.max_receive_message_length", settings.max_message_bytes),
            ("grpc.so_reuseport", 0),
            # A client looks for new replicas only when a connection ends. Calls in flight run on.
            ("grpc.max_connection_age_ms", int(CONNECTION_AGE_SECONDS * 1000)),
            # Clients ping every second while they wait.
            ("grpc.http2.max_ping_strikes", 0),
            # Or a client that went quiet in the middle of a stream would keep its thread.
            ("grpc.keepalive_time_ms", 20_000),
        ]
        self._server = grpc.server(ThreadPoolExecutor(128, "grpc"), options=options)
        health_pb2_grpc.add_HealthServicer_to_server(health.HealthServicer(), self._server)
        address = f"{settings.grpc_host}:{settings.grpc_port}"
        try:
            self.port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise Unavailable(
                f"Cannot listen on {address}. Choose another SCRUBJAY_GRPC_HOST or SCRUBJAY_GRPC_PORT."
            ) from None

    def add(self, service: ServiceDescriptor, **handlers: Handler) -> None:
        """Serve each of the service's methods with the function of that name."""
        methods = {method.name: self._method(method, handlers[method.name]) for method in service.methods}
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, methods)]
        )

    def start(self) -> None:
        self._server.start()

    def stop(self) -> None:
        self._server.stop(grace=_DRAIN_SECONDS).wait()

    def _method(self, method: MethodDescriptor, handler: Handler) -> grpc.RpcMethodHandler[Any, Any]:
        def reply(request: Any, context: grpc.ServicerContext) -> Any:
            with self._call(method, context):
                return handler(request)

        def stream(request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
            with self._call(method, context):
                yield from handler(request)

        read = message_factory.GetMessageClass(method.input_type).FromString
        write = message_factory.GetMessageClass(method.output_type).SerializeToString
        path = f"/{method.containing_service.full_name}/{method.name}"
        if method.server_streaming:
            self.replies[path] = stream
            return grpc.unary_stream_rpc_method_handler(stream, read, write)
        if method.client_streaming:
            return grpc.stream_unary_rpc_method_handler(reply, read, write)
        self.replies[path] = reply
        return grpc.unary_unary_rpc_method_handler(reply, read, write)

    @contextmanager
    def _call(self, method: MethodDescriptor, context: grpc.ServicerContext) -> Iterator[None]:
        metadata = {key: str(value) for key, value in context.invocation_metadata()}
        if not hmac.compare_digest(metadata.get(TOKEN, "").encode(), self._token):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "it was given another service token")
        name = f"{method.containing_service.name}/{method.name}"
        with continued_span(name, metadata):
            try:
                with _METER.measure(name), refusing_bad_notes():
                    yield
            except Refusal as refusal:
                context.set_trailing_metadata(((REFUSAL, json.dumps(refusal.as_dict()).encode()),))
                context.abort(grpc.StatusCode.FAILED_PRECONDITION, refusal.code)
            except InDoubt as error:
                context.abort(grpc.StatusCode.UNAVAILABLE, str(error))
            except Unavailable as error:
                context.abort(grpc.StatusCode.ABORTED, str(error))
            except Exception as error:
                log.exception("%s failed", name)
                context.abort(grpc.StatusCode.INTERNAL, f"{type(error).__name__}; its log has the details")
