"""The port for Prometheus and the probes. It has threads of its own, and no answer waits for a store."""

from __future__ import annotations

import logging
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import REGISTRY
from scrubjay.runtime.vitals import Vitals

log = logging.getLogger(__name__)


@contextmanager
def operations_port(host: str, port: int, vitals: Vitals) -> Iterator[None]:
    try:
        server = _Server(host, port, vitals)
    except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
        raise Unavailable(
            f"Cannot listen on {host}:{port}: {getattr(error, 'strerror', error)}. "
            "Choose another SCRUBJAY_METRICS_HOST or SCRUBJAY_METRICS_PORT."
        ) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.2,), name="operations", daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    """Not `HTTPServer`, which asks DNS for its own name before it listens."""

    daemon_threads = True
    # On Windows this would let two servers share the port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, host: str, port: int, vitals: Vitals) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.vitals = vitals
        super().__init__((host, port), _Handler)

    def handle_error(self, request: object, client_address: object) -> None:
        """A probe that hung up is no news, and the default would print lines that are not JSON."""
        if not isinstance(sys.exception(), OSError):
            log.exception("The operations port failed to answer")


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_GET(self) -> None:
        status, text = _answer(self.path.partition("?")[0], self.server.vitals)
        body = text.encode()
        self.send_response_only(status)
        self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_arguments: object) -> None:
        """Probes come every few seconds."""


def _answer(path: str, vitals: Vitals) -> tuple[HTTPStatus, str]:
    match path:
        case "/metrics":
            return HTTPStatus.OK, generate_latest(REGISTRY).decode()
        case "/healthz" if stalled := vitals.stalled():
            return HTTPStatus.SERVICE_UNAVAILABLE, f"stalled: {', '.join(stalled)}\n"
        case "/readyz" if vitals.stopping.is_set():
            return HTTPStatus.SERVICE_UNAVAILABLE, "draining\n"
        case "/readyz" if not vitals.started.is_set():
            return HTTPStatus.SERVICE_UNAVAILABLE, "starting\n"
        case "/healthz" | "/readyz":
            return HTTPStatus.OK, "ok\n"
    return HTTPStatus.NOT_FOUND, "This port serves /metrics, /healthz and /readyz.\n"
