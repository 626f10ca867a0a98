"""An OpenAI-compatible endpoint on loopback that stands in for a model, where one would take hours.

Each word has a fixed random vector, and a text has the sum of its words'. So texts on one topic cluster.
"""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 384

_ROWS = 1 << 16


@cache
def _table() -> NDArray[np.int8]:
    return np.random.default_rng(0).integers(-9, 10, (_ROWS, DIMENSIONS), np.int8)


def encode(text: str) -> NDArray[np.int16]:
    rows = [crc32(word.encode()) % _ROWS for word in {"", *text.lower().split()}]
    return np.asarray(_table()[rows].sum(axis=0, dtype=np.int16))


class _Endpoint(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        data = [{"index": index, "embedding": encode(text).tolist()} for index, text in enumerate(texts)]
        body = json.dumps({"data": data}, separators=(",", ":")).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def synthetic_encoder() -> Iterator[None]:
    """Any embedded server that is started inside uses it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Endpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            with mock.patch.dict(
                os.environ, SCRUBJAY_ENCODER="openai", SCRUBJAY_ENCODER_URL=url, SCRUBJAY_MODEL="synthetic"
            ):
                yield
        finally:
            server.shutdown()
