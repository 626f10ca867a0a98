"""One caller's use of the operations. Every face, and embedded folder sync, goes through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

from scrubjay.api.base import A, Operation, R, Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import Blob
from scrubjay.gateway import health, journal, projects, reads, writes
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.runtime.errors import Unavailable

_HANDLERS: dict[str, Callable[[Backend, Caller, Any], Reply]] = {
    "write": writes.write,
    "edit": writes.edit,
    "move": writes.move,
    "delete": writes.delete,
    "read": reads.read,
    "list": reads.list_folder,
    "search": reads.find_passages,
    "find": reads.find_files,
    "chunks": reads.chunks,
    "context": reads.follow_links,
    "project": projects.project,
    "default_project": projects.set_default,
    "bind_folder": projects.bind_folder,
    "remove_project": projects.remove,
    "status": health.status,
    "rescan": health.rescan,
    "reindex": health.reindex,
    "changes": journal.changes,
    "commit": journal.commit,
}


@dataclass(frozen=True)
class Operations:
    backend: Backend
    caller: Caller

    def call(self, operation: Operation[A, R], arguments: A) -> R:
        with _refusing_outages():
            return cast(R, _HANDLERS[operation.name](self.backend, self.caller, arguments))

    def upload(self, project: str, chunks: Iterable[bytes]) -> Blob:
        with _refusing_outages():
            return journal.upload(self.backend, self.caller, project, chunks)

    def download(self, project: str, checksum: str) -> Iterator[bytes]:
        with _refusing_outages():
            yield from journal.download(self.backend, self.caller, project, checksum)


@contextmanager
def _refusing_outages() -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        raise Refusal(Code.UNAVAILABLE, f"{str(error).rstrip('.')}. Try again shortly.") from None
