"""Builds the services from settings. The only place that knows them all.

Each is imported only by the process that runs it.
"""

from __future__ import annotations

import gc
import logging
import os
import secrets
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import TypeVar

from filelock import FileLock, Timeout
from grpc import Channel
from tenacity import Retrying, before_sleep_log, retry_if_exception_type, stop_after_delay, wait_fixed

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import migrate
from scrubjay.client.home import Home, ServerRecord
from scrubjay.rpc.v1.backup_pb2_grpc import BackupServiceStub
from scrubjay.rpc.v1.embed_pb2_grpc import EmbedServiceStub
from scrubjay.rpc.v1.ingest_pb2_grpc import IngestServiceStub
from scrubjay.rpc.v1.search_pb2_grpc import SearchServiceStub
from scrubjay.runtime.background import Background
from scrubjay.runtime.blobs import Blobs, open_blobs
from scrubjay.runtime.bus import open_bus
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.grpc_client import Peer, Stub
from scrubjay.runtime.grpc_direct import direct
from scrubjay.runtime.grpc_server import GrpcServer
from scrubjay.runtime.heap import keep_heaps_trimmed, share_heaps
from scrubjay.runtime.logs import start_logging
from scrubjay.runtime.operations_port import operations_port
from scrubjay.runtime.settings import Settings
from scrubjay.runtime.stopping import stop_on_signals, wait_for_stop
from scrubjay.runtime.telemetry import start_tracing
from scrubjay.runtime.vitals import Vitals
from scrubjay.runtime.worker import Pipeline

log = logging.getLogger(__name__)

T = TypeVar("T")

# What a service cannot do without when it runs apart from the others.
_NEEDS = {
    "gateway": ("admin_key", "ingest_address", "search_address"),
    "ingest": ("blobs_url", "bus_url", "grpc_port"),
    "parse": ("blobs_url", "bus_url"),
    "embed": ("bus_url", "grpc_port"),
    "search": ("blobs_url", "bus_url", "lexical_url", "embed_address", "grpc_port"),
}


def run(settings: Settings, home: Home, service: str | None) -> None:
    """Run one service, or all five, until told to stop."""
    # A request changes threads several times, and each time waits this long behind a busy stage.
    sys.setswitchinterval(0.0005)
    share_heaps()
    vitals = Vitals()
    stop_on_signals(vitals.stopping)
    home.create()
    with ExitStack() as cleanup:
        if service is None:
            _take_home(home, cleanup)
            settings = settings.model_copy(
                update={"service_token": settings.service_token or secrets.token_hex()}
            )
        else:
            _require_settings(settings, service)
        start_logging(settings.log_level, service or "embedded")
        cleanup.callback(start_tracing(settings, service))
        if settings.metrics_port:
            cleanup.enter_context(operations_port(settings.metrics_host, settings.metrics_port, vitals))
        process = _Process(settings, home, cleanup, vitals)
        if not process.migrate():
            return
        if service != "gateway":
            process.start_backend([service] if service else ["ingest", "parse", "embed", "search"])
        if service in (None, "gateway"):
            process.run_gateway(embedded=service is None)
        else:
            _start_collecting()
            vitals.started.set()
            wait_for_stop(vitals.stopping)


class _Process:
    def __init__(self, settings: Settings, home: Home, cleanup: ExitStack, vitals: Vitals) -> None:
        self._settings, self._home, self._cleanup, self._vitals = settings, home, cleanup, vitals
        self._data = home.root / "data"
        self._data.mkdir(mode=0o700, exist_ok=True)
        self._catalog = Catalog(settings.catalog_url, self._data / "catalog.db")
        cleanup.callback(self._catalog.close)

    def migrate(self) -> bool:
        """False if the process was told to stop meanwhile."""
        self._once_catalog_answers(migrate)
        return not self._vitals.stopping.is_set()

    def _once_catalog_answers(self, step: Callable[[Catalog], T]) -> T | None:
        """For each use of the catalog while starting. None if the process was told to stop meanwhile."""
        stopping = self._vitals.stopping
        return Retrying(
            retry=retry_if_exception_type(Unavailable),
            # A database server may still be starting.
            stop=stop_after_delay(60 if self._settings.catalog_url else 0),
            wait=wait_fixed(1),
            before_sleep=before_sleep_log(log, logging.WARNING),
            reraise=True,
        )(lambda: None if stopping.is_set() else step(self._catalog))

    @cached_property
    def _blobs(self) -> Blobs:
        settings = self._settings
        return open_blobs(
            settings.blobs_url, self._data / "blobs", settings.blobs_access_key, settings.blobs_secret_key
        )

    @cached_property
    def _grpc(self) -> GrpcServer:
        return GrpcServer(self._settings)

    def _peer(self, name: str, address: str, stub: Callable[[Channel], Stub]) -> Peer[Stub]:
        def without_socket(channel: Channel) -> Stub:
            # A model can hang, and only a deadline gets a search past it.
            return stub(direct(channel, self._grpc.replies, deadlines=name == "embed"))

        token = self._settings.service_token
        peer = Peer(
            name, address or f"127.0.0.1:{self._grpc.port}", token, stub if address else without_socket
        )
        self._cleanup.callback(peer.close)
        return peer

    def start_backend(self, services: list[str]) -> None:
        settings = self._settings
        # An idle stage's step is one wait for events, as long as a sweep.
        background = Background(self._vitals, settings.stall_seconds + settings.sweep_seconds)
        pipeline = Pipeline(self._catalog, open_bus(settings.bus_url), background, settings)
        keep_heaps_trimmed(background)
        if "ingest" in services:
            from scrubjay.ingest import service as ingest
            from scrubjay.ingest.store import Store

            ingest.serve(self._grpc, background, Store(self._catalog, self._blobs, pipeline.bus, settings))
        if "parse" in services:
            from scrubjay.parse import service as parse

            parse.serve(pipeline, self._blobs)
        if "embed" in services:
            from scrubjay.embed.service import EmbedService

            images = None
            if settings.image_model:
                from scrubjay.embed.images import ImageEmbedder

                images = ImageEmbedder(pipeline, self._blobs)
            EmbedService(pipeline, images).serve(self._grpc)
        if "search" in services:
            from scrubjay.search import service as search
            from scrubjay.search.indexes import Indexes

            embed = self._peer("embed", settings.embed_address, EmbedServiceStub)
            indexes = Indexes(settings, self._home.index, embed)
            self._cleanup.callback(indexes.close)
            search.serve(self._grpc, pipeline, self._blobs, indexes)
        # Run last to first: finish the calls, then the stages.
        self._cleanup.callback(background.join, timeout=10)
        self._cleanup.callback(pipeline.bus.close)
        self._cleanup.callback(self._grpc.stop)
        self._cleanup.callback(background.stopping.set)
        self._grpc.start()
        background.start()
        log.info("%s listening for gRPC on port %s", ", ".join(services), self._grpc.port)

    def run_gateway(self, embedded: bool) -> None:
        from scrubjay.gateway.app import build_app
        from scrubjay.gateway.backend import Backend
        from scrubjay.gateway.gate import Gate
        from scrubjay.gateway.http_server import listen, serve_http, url_of
        from scrubjay.gateway.operations import Operations
        from scrubjay.gateway.sign_in.tokens import signing_in
        from scrubjay.gateway.teams.workspaces import ensure_default

        if not (administrator := self._once_catalog_answers(ensure_default)):
            return
        settings, home = self._settings, self._home
        last = home.last_server()
        listener = self._cleanup.enter_context(listen(settings.host, settings.port, last.port if last else 0))
        record = ServerRecord(url_of(listener), listener.getsockname()[1], os.getpid(), secrets.token_hex(8))
        local_key = home.ensure_local_key() if embedded else ""
        sign_in = signing_in(self._catalog, settings)
        gate = Gate(self._catalog, settings, administrator, local_key, sign_in)
        ingest = self._peer("ingest", settings.ingest_address, IngestServiceStub)
        search = self._peer("search", settings.search_address, SearchServiceStub)
        backups = self._peer("ingest", settings.ingest_address, BackupServiceStub)
        backend = Backend(
            settings, self._catalog, gate, ingest, search, backups, stopping=self._vitals.stopping
        )
        if embedded:
            from scrubjay.client.sync.bound import BoundFolders

            backend.folders = folders = BoundFolders(
                Operations(backend, gate.folder_sync()), home.sync_state, home.root
            )
            backend.first_folder = home.first_folder
            backend.chosen_home = home.root if os.environ.get("SCRUBJAY_HOME") else None
            self._cleanup.callback(folders.stop)
            folders.start()
            home.record_server(record)
        log.info("Serving MCP at %s/mcp and REST at %s/api/v1", record.url, record.url)
        app = build_app(backend, record.instance, self._vitals.stopping.set if embedded else None)
        _start_collecting()
        serve_http(listener, app, self._vitals)


def _start_collecting() -> None:
    """What was imported and built stays for good, so the collector need not walk it again and again."""
    gc.freeze()
    # A search makes thousands of objects, which are gone when it ends.
    gc.set_threshold(20_000)
    gc.enable()


def _take_home(home: Home, cleanup: ExitStack) -> None:
    try:
        # The last server may still be stopping.
        cleanup.enter_context(FileLock(home.server_lock, timeout=25))
    except Timeout:
        raise Refusal(
            Code.ALREADY_EXISTS, f"Another server is using {home.root}. Run `scrubjay stop`."
        ) from None


def _require_settings(settings: Settings, service: str) -> None:
    needed = ("catalog_url", "service_token", *_NEEDS[service])
    if service == "embed" and settings.image_model:
        needed += ("blobs_url",)
    if missing := [f"SCRUBJAY_{name.upper()}" for name in needed if not getattr(settings, name)]:
        raise Refusal(Code.INVALID_ARGUMENT, f"To run {service} by itself, set {', '.join(missing)}.")
