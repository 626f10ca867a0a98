"""Starts the search service's stages, checks and calls."""

from __future__ import annotations

from functools import partial

from scrubjay.catalog.backlog import Stage
from scrubjay.rpc.v1.search_pb2 import DESCRIPTOR
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.grpc_server import GrpcServer
from scrubjay.runtime.worker import Pipeline
from scrubjay.search.answering import search
from scrubjay.search.chunks import chunks
from scrubjay.search.conflicts import conflicts
from scrubjay.search.context import context
from scrubjay.search.dropping import drop_indexes
from scrubjay.search.examining import examine, queue_strays
from scrubjay.search.finding import find
from scrubjay.search.forgetting import forget_unused
from scrubjay.search.graph_export import graph, orphans
from scrubjay.search.indexes import Indexes
from scrubjay.search.indexing import Indexer
from scrubjay.search.inquiry import Sources
from scrubjay.search.masking import masked
from scrubjay.search.recall import recall
from scrubjay.search.similar import similar
from scrubjay.search.statistics import statistics
from scrubjay.search.tidying.report import plan_tidy, tidy
from scrubjay.search.trail import expect_searches

# Until an index has a write, searches read it from the catalog.
_LINGER = 0.1


def serve(server: GrpcServer, pipeline: Pipeline, blobs: Blobs, indexes: Indexes) -> None:
    expect_searches()
    sources = Sources(pipeline.catalog, blobs, indexes, pipeline.settings, pipeline.bus)
    server.add(
        DESCRIPTOR.services_by_name["SearchService"],
        Search=masked(partial(search, sources)),
        Recall=masked(partial(recall, sources)),
        Conflicts=masked(partial(conflicts, sources)),
        Find=masked(partial(find, pipeline.catalog, pipeline.settings)),
        Similar=masked(partial(similar, pipeline.catalog, indexes)),
        Chunks=masked(partial(chunks, pipeline.catalog)),
        Graph=masked(partial(graph, pipeline.catalog, pipeline.settings)),
        Orphans=masked(partial(orphans, pipeline.catalog, pipeline.settings)),
        Statistics=partial(statistics, pipeline.catalog),
        Tidy=masked(partial(tidy, pipeline.catalog, blobs, pipeline.settings)),
        PlanTidy=partial(plan_tidy, pipeline.catalog, blobs, pipeline.settings),
        ExamineIndexes=partial(examine, pipeline.catalog, indexes),
        QueueStrays=partial(queue_strays, pipeline.catalog, indexes),
        ForgetUnused=partial(forget_unused, pipeline.catalog, indexes),
        DropIndexes=partial(drop_indexes, pipeline.catalog, indexes),
        Context=masked(partial(context, pipeline.catalog)),
    )
    indexer = Indexer(pipeline.catalog, indexes)
    pipeline.run(Stage.LEXICAL, indexer.index_words, batch_size=300, linger=_LINGER)
    # Embed has made batches of the writes already.
    pipeline.run(Stage.VECTORS, indexer.index_vectors, batch_size=50)
    for check in (indexer.check_words, indexer.check_vectors, indexer.forget_removed):
        pipeline.background.repeat(check.__name__, check, pipeline.settings.sweep_seconds)
