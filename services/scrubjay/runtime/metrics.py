"""Every metric, with its meaning. docs/operations.md has the same table, and a test keeps the two in step.

A label's values come from a fixed list in our code, never from a request.
"""

from __future__ import annotations

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from scrubjay import __version__

REGISTRY = CollectorRegistry()
# Memory, CPU time, open files and the start time, where there is a /proc.
ProcessCollector(registry=REGISTRY)
disable_created_metrics()  # type: ignore[no-untyped-call]

_CALL = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_STEP = (0.0001, 0.00025, 0.0005, *_CALL[:-2])
_WAIT = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200)


def _counter(name: str, labels: str, meaning: str) -> Counter:
    return Counter(name, meaning, labels.split(), "scrubjay", registry=REGISTRY)


def _gauge(name: str, labels: str, meaning: str) -> Gauge:
    return Gauge(name, meaning, labels.split(), "scrubjay", registry=REGISTRY)


def _histogram(name: str, labels: str, buckets: tuple[float, ...], meaning: str) -> Histogram:
    return Histogram(name, meaning, labels.split(), "scrubjay", registry=REGISTRY, buckets=buckets)


# The gateway
OPERATIONS = _counter("operations_total", "face operation outcome", "Calls to tools and operations")
OPERATION_SECONDS = _histogram(
    "operation_seconds", "face operation", _CALL, "Time from a call's admission to its answer"
)

# The pipeline
BACKLOG_FILES = _gauge("backlog_files", "stage lane", "Files that a stage has yet to finish, unless parked")
BACKLOG_AGE = _gauge(
    "backlog_age_seconds", "stage lane", "Time since the write of the oldest of those files, or 0"
)
PARKED_FILES = _gauge("parked_files", "stage", "Files set aside because they kept failing")
FINISHED_FILES = _counter("finished_files_total", "stage lane", "Files that a stage has finished")
BATCHES = _counter("batches_total", "stage lane outcome", "Batches of files that a stage has taken")
BATCH_SECONDS = _histogram("batch_seconds", "stage lane", _WAIT, "Time spent on one batch")
SEARCHABLE_SECONDS = _histogram(
    "searchable_seconds", "way lane", _WAIT, "Time from a write until the keyword or meaning index has it"
)
ENCODED_TEXTS = _counter("encoded_texts_total", "kind", "Passages and queries encoded, and passages reranked")
ENCODER_SECONDS = _histogram("encoder_seconds", "kind", _CALL, "Time in the model, for each call to it")

# Search
SEARCHES = _counter("searches_total", "mode confidence", "Searches answered")
SEARCH_SECONDS = _histogram("search_seconds", "mode", _CALL, "Time of a search, inside the search service")
SEARCH_STAGE_SECONDS = _histogram("search_stage_seconds", "stage", _STEP, "Time of each stage of a search")
DEGRADED_SEARCHES = _counter(
    "degraded_searches_total", "missing", "Searches answered without keyword, meaning or the reranker"
)
STALE_SEARCHES = _counter("stale_searches_total", "mode", "Searches that said that they were not fresh")

# Every process
GRPC_CALLS = _counter("grpc_calls_total", "method outcome", "Calls served to other services")
GRPC_SECONDS = _histogram("grpc_seconds", "method", _CALL, "Time to serve one of those calls")
OUTAGES = _counter("outages_total", "dependency", "Failed attempts to use a store or another service")
_gauge("build_info", "version", "Always 1").labels(__version__).set(1)

# Prometheus sees an increase only in a series that it has already seen at zero.
for _dependency in ("catalog", "blobs", "bus", "lexical", "vectors", "ingest", "embed", "search"):
    OUTAGES.labels(_dependency)
