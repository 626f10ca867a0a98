"""The SQL that a search and a context run, on a home that a real server has indexed."""

from contextlib import ExitStack, closing

import pytest
from sqlalchemy import select

from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import workspaces
from scrubjay.embed.service import EmbedService
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.rpc.v1.embed_pb2_grpc import EmbedServiceStub
from scrubjay.runtime.background import Background
from scrubjay.runtime.blobs import open_blobs
from scrubjay.runtime.bus import open_bus
from scrubjay.runtime.grpc_client import Peer
from scrubjay.runtime.grpc_server import GrpcServer
from scrubjay.runtime.settings import Settings
from scrubjay.runtime.worker import Pipeline
from scrubjay.search.answering import search
from scrubjay.search.context import context
from scrubjay.search.indexes import Indexes
from scrubjay.search.inquiry import Sources
from tests.support.product import Product
from tests.support.project import write_files
from tests.support.statements import statements

SIZES = {"small": 2, "large": 60}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The search service's parts, in this process. No stage runs."""
    home, settings = tmp_path_factory.mktemp("home"), Settings(service_token="token")
    with closing(Product(home)) as product:
        for name, size in SIZES.items():
            rows = {f"Row {row}.md": f"Water the seedlings of [[Leeks]] at {row}.\n" for row in range(size)}
            vault = write_files(tmp_path_factory.mktemp(name), rows | {"Leeks.md": "Lift in November.\n"})
            product.cli("project", "add", name, vault)
    with ExitStack() as cleanup:
        catalog = cleanup.enter_context(closing(Catalog(None, home / "data/catalog.db")))
        server, pipeline = GrpcServer(settings), Pipeline(catalog, open_bus(None), Background(), settings)
        EmbedService(pipeline).serve(server)
        server.start()
        cleanup.callback(server.stop)
        embed = Peer("embed", f"127.0.0.1:{server.port}", "token", EmbedServiceStub)
        cleanup.callback(embed.close)
        indexes = cleanup.enter_context(closing(Indexes(settings, home / "index", embed)))
        yield Sources(catalog, open_blobs(None, home / "data/blobs", "", ""), indexes, settings, pipeline.bus)


@pytest.fixture(params=SIZES)
def asked(request, sources):
    with sources.catalog.reading() as connection:
        scope = Scope(workspace_id=connection.scalar(select(workspaces.c.id)))
    return {"scope": scope, "project": request.param, "page": 1, "page_size": 10}


@pytest.mark.parametrize(("mode", "count"), [("text", 10), ("hybrid", 11)])
def test_a_search_runs_as_many_however_large_the_project(sources, asked, mode, count):
    request = pb.SearchRequest(**asked, query="water seedlings", mode=mode, items="notes")
    with statements() as seen:
        response = search(sources, request)
    assert len(response.results) >= 2
    assert not response.warnings
    assert len(seen) == count


def test_a_context_runs_as_many_however_many_notes_link_to_it(sources, asked):
    """Each further note whose links have to be followed adds two."""
    request = pb.ContextRequest(**asked, identifier="Leeks", depth=1, max_related=10)
    with statements() as seen:
        [note] = context(sources.catalog, request).results
    assert len(note.related) >= 2
    assert len(seen) == 10
