import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest

from scrubjay.client.sdk import Client
from tests.folders.helpers import heads

# For what only the client decides, whichever profile serves it.
one_profile = pytest.mark.parametrize("product", ["embedded"], indirect=True)


def on_server(project):
    with Client(project.product.url, project.product.key) as client:
        return {
            path: b"".join(client.download(project.id, head.checksum)).decode(errors="replace")
            for path, head in heads(project).items()
        }


class Line:
    """The network between a laptop and its server. `on_answer` is called as each answer begins."""

    def __init__(self):
        self.url, self.is_up, self.requests, self.on_answer = "", True, [], lambda: None


@contextmanager
def relayed(url):
    line, server = Line(), urlsplit(url)

    def pump(source, target, look):
        with suppress(OSError):
            while (data := source.recv(65536)) and line.is_up:
                look(data)
                target.sendall(data)
        for each in (source, target):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def note_request(data):
        if data.startswith((b"POST /", b"GET /", b"PUT /")):
            line.requests.append(data.split()[1].decode().removeprefix("/api/v1/"))

    def note_answer(data):
        if data.startswith(b"HTTP/1.1 "):
            line.on_answer()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((server.hostname, server.port)) as upstream:
                for each in (upstream, self.request):
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                back = threading.Thread(target=pump, args=(upstream, self.request, note_answer), daemon=True)
                back.start()
                pump(self.request, upstream, note_request)
                back.join()

    class Relays(socketserver.ThreadingTCPServer):
        daemon_threads, request_queue_size = True, 64

    with Relays(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        line.url = f"http://127.0.0.1:{relay.server_address[1]}"
        try:
            yield line
        finally:
            relay.shutdown()
