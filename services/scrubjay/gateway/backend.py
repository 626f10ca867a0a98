"""What the gateway's operations work with: the other services, and the embedded server's folders."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

import grpc
from tenacity import Retrying, retry_if_exception_type, wait_exponential

from scrubjay.api.base import Mutation
from scrubjay.api.errors import outcome_unknown
from scrubjay.api.health import FolderStatus, Problem, Rescanned
from scrubjay.catalog.database import Catalog
from scrubjay.gateway.access import Caller
from scrubjay.gateway.gate import Gate
from scrubjay.gateway.search_times import SearchTimes
from scrubjay.rpc.v1.backup_pb2_grpc import BackupServiceStub
from scrubjay.rpc.v1.ingest_pb2_grpc import IngestServiceStub
from scrubjay.rpc.v1.search_pb2_grpc import SearchServiceStub
from scrubjay.runtime.errors import InDoubt, Unavailable
from scrubjay.runtime.grpc_client import Peer
from scrubjay.runtime.settings import Settings

Request = TypeVar("Request")
Response = TypeVar("Response")

# How long a write waits for ingest to come back.
_RETRY_SECONDS = 3
# For a large move. A replica that has gone quiet is given up much sooner, when it misses a ping.
_ATTEMPT_SECONDS = 120


class Folders(Protocol):
    """The hook into folder sync. It is a client of this gateway, which therefore cannot import it."""

    def check(self, folder: str) -> Path: ...
    def bind(self, project_id: str, folder: Path) -> None: ...
    def unbinding(self, project_id: str) -> AbstractContextManager[None]: ...
    def folder_of(self, project_id: str) -> Path | None: ...
    def writing(self, project_id: str, paths: Sequence[str]) -> AbstractContextManager[list[str]]: ...
    def receive(self, project_id: str, paths: Sequence[str]) -> None: ...
    def rescan(self, project_id: str, confirm_deletions: bool = False) -> None: ...
    def plan(self, project_id: str, confirm_deletions: bool) -> Rescanned: ...
    def is_read_only(self, project_id: str) -> bool: ...
    def is_stale(self, project_id: str, path: str, checksum: str) -> bool: ...
    def status(self, project_id: str) -> FolderStatus | None: ...
    def compare(self, project_id: str, checksums: Mapping[str, str]) -> list[Problem]: ...


@dataclass
class Backend:
    settings: Settings
    catalog: Catalog
    gate: Gate
    ingest: Peer[IngestServiceStub]
    search: Peer[SearchServiceStub]
    # Ingest serves this too.
    backups: Peer[BackupServiceStub]
    folders: Folders | None = None
    # Where the first agent's project goes, while the server has none.
    first_folder: Path | None = None
    # The embedded server's home, if a command has to be told where it is.
    chosen_home: Path | None = None
    first_project_lock: threading.Lock = field(default_factory=threading.Lock)
    stopping: threading.Event = field(default_factory=threading.Event)
    search_times: SearchTimes = field(default_factory=SearchTimes)

    def mutate(
        self, method: grpc.UnaryUnaryMultiCallable[Request, Response], request: Request, request_id: str
    ) -> Response:
        """Repeat a change until ingest says what became of it. Once in doubt, it is never called refused."""
        in_doubt, deadline = False, time.monotonic() + _RETRY_SECONDS

        def attempt() -> Response:
            nonlocal in_doubt, deadline
            try:
                return self.ingest.call(method, request, _ATTEMPT_SECONDS)
            except InDoubt:
                if not in_doubt:
                    # Finding out may have used up the wait, and another replica can settle the matter.
                    in_doubt, deadline = True, time.monotonic() + _RETRY_SECONDS
                raise

        retrying = Retrying(
            retry=retry_if_exception_type(Unavailable),
            stop=lambda _: time.monotonic() > deadline,
            wait=wait_exponential(0.05, max=0.5),
            reraise=True,
        )
        try:
            return retrying(attempt)
        except Unavailable:
            if in_doubt:
                raise outcome_unknown(request_id) from None
            raise

    def across(self, caller: Caller, is_narrowed: object) -> list[Caller]:
        """For a call that covers all of the caller's workspaces, unless it names one or a project."""
        return [caller] if is_narrowed or caller.only_project else self.gate.everywhere(caller)


def request_id(caller: Caller, arguments: Mutation) -> str:
    return arguments.request_id or caller.request_id or uuid.uuid4().hex
