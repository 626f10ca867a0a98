"""What folder sync needs from a server: met over HTTP by `Client`, and in-process by the gateway."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Protocol

from scrubjay.api.base import A, Operation, R
from scrubjay.api.journal import Blob


class Remote(Protocol):
    """Thread-safe. Every failure is a `Refusal`."""

    def call(self, operation: Operation[A, R], arguments: A) -> R: ...

    def upload(self, project: str, chunks: Iterable[bytes]) -> Blob: ...

    def download(self, project: str, checksum: str) -> Iterator[bytes]: ...
