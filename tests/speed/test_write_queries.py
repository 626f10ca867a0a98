"""The SQL that a read, a write and an append run themselves, from the gateway's handler to the folder."""

from contextlib import ExitStack, closing

import pytest

from scrubjay.api.health import RESCAN
from scrubjay.api.projects import PROJECT
from scrubjay.api.reading import READ
from scrubjay.api.writing import EDIT, WRITE
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import migrate
from scrubjay.client.sync.bound import BoundFolders
from scrubjay.gateway import gate
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.teams.workspaces import ensure_default
from scrubjay.ingest import service as ingest
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1.backup_pb2_grpc import BackupServiceStub
from scrubjay.rpc.v1.ingest_pb2_grpc import IngestServiceStub
from scrubjay.rpc.v1.search_pb2 import SimilarResponse
from scrubjay.rpc.v1.search_pb2_grpc import SearchServiceStub
from scrubjay.runtime.background import Background
from scrubjay.runtime.blobs import open_blobs
from scrubjay.runtime.bus import open_bus
from scrubjay.runtime.grpc_client import Peer
from scrubjay.runtime.grpc_direct import direct
from scrubjay.runtime.grpc_server import GrpcServer
from scrubjay.runtime.settings import Settings
from tests.support.project import write_files
from tests.support.statements import statements


@pytest.fixture
def call(tmp_path, monkeypatch):
    """The embedded gateway and ingest, in this process. Search works on other threads, so it is left out."""
    # Or whichever call came as a project's workspace was forgotten would run one more.
    monkeypatch.setattr(gate, "_REMEMBERED_SECONDS", 3600)
    settings = Settings(service_token="token")
    with ExitStack() as cleanup:
        catalog = cleanup.enter_context(closing(Catalog(None, tmp_path / "catalog.db")))
        migrate(catalog)
        server, blobs = GrpcServer(settings), open_blobs(None, tmp_path / "blobs", "", "")
        ingest.serve(server, Background(), Store(catalog, blobs, open_bus(None), settings))
        server.replies["/scrubjay.rpc.v1.SearchService/Similar"] = lambda *_: SimilarResponse()
        server.start()
        cleanup.callback(server.stop)

        def peer(stub):
            def on_this_thread(channel):
                return stub(direct(channel, server.replies, deadlines=False))

            return Peer("ingest", f"127.0.0.1:{server.port}", "token", on_this_thread)

        stubs = IngestServiceStub, SearchServiceStub, BackupServiceStub
        peers = [cleanup.enter_context(closing(peer(stub))) for stub in stubs]
        door = gate.Gate(catalog, settings, ensure_default(catalog), "key", None)
        backend = Backend(settings, catalog, door, *peers)
        operations = Operations(backend, door.folder_sync())
        backend.folders = BoundFolders(operations, tmp_path / "home/sync", tmp_path / "home")
        cleanup.callback(backend.folders.stop)
        yield lambda operation, **given: operations.call(operation, operation.arguments.parse(given))


def test_the_count_is_fixed_however_large_the_project(call, tmp_path):
    def count(operation, **given):
        with statements() as seen:
            call(operation, project="garden", **given)
        return len(seen)

    vault = write_files(tmp_path / "vault", {"beds/Leeks.md": "Lift in November.\n"})
    call(PROJECT, command="create", name="garden", path=str(vault))
    for size in (1, 60):
        write_files(vault, {f"beds/Row {row}.md": f"[[Leeks]] [[Plan {size}]]\n" for row in range(size)})
        call(RESCAN, project="garden")
        path, text = f"beds/Plan {size}.md", "- [task] Sow\n- follows [[Leeks]]\n" * size
        assert {
            "write": count(WRITE, title=f"Plan {size}", directory="beds", content=text),
            "append": count(EDIT, identifier=path, command="append", content="- [task] Water"),
            "read": count(READ, identifier=path),
        } == {"write": 29, "append": 22, "read": 2}
        assert (vault / path).read_text().endswith("- [task] Water\n")
