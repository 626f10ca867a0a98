"""What the cluster's processes report while a store or a service is away."""

from contextlib import contextmanager, suppress

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.writing import WRITE
from tests.observe.ports import Port
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.full, pytest.mark.cluster]

OUTAGES = "scrubjay_outages_total"


@pytest.fixture
def ports(servers):
    return {name: Port(url) for name, url in servers.metrics_urls.items()}


@pytest.fixture(scope="module")
def pond(cluster):
    project = cluster.new_project()
    project.call("write", title="Pond", content="The herons fish here.")
    project.settle()
    return project


@contextmanager
def killed(servers, name):
    servers.kill(name)
    try:
        yield
    finally:
        servers.start()


def try_to_write(project, title):
    with suppress(Refusal):
        return project.product.rest(WRITE, project=project.id, title=title, content=title, overwrite=True)


@pytest.mark.parametrize("fault", ["kill", "pause"])
def test_without_the_catalog_every_process_is_alive_and_ready_and_says_so(servers, ports, pond, fault):
    workers = [ports[name] for name in ("parse", "embed", "search")]
    wait_until(lambda: all(port.total("scrubjay_backlog_files") == 0 for port in workers))
    outages = [port.watch(OUTAGES, dependency="catalog") for port in workers]
    failed = [
        ports["gateway"].watch("scrubjay_operations_total", outcome=outcome)
        for outcome in ("UNAVAILABLE", "OUTCOME_UNKNOWN")
    ]
    getattr(servers, fault)("postgres")
    try:
        assert not try_to_write(pond, "Lost")
        assert sum(each() for each in failed) >= 1
        wait_until(lambda: all(each() for each in outages))
        wait_until(lambda: all(port.total("scrubjay_backlog_files") is None for port in workers))
        probes = {port.probe(path) for port in ports.values() for path in ("/healthz", "/readyz")}
        assert probes == {(200, "ok")}
    finally:
        servers.resume("postgres")
        servers.start()
    wait_until(lambda: try_to_write(pond, "Found"))
    wait_until(lambda: all(port.total("scrubjay_backlog_files") == 0 for port in workers))


@pytest.mark.parametrize(("store", "dependency"), [("minio", "blobs"), ("nats", "bus")])
def test_a_lost_store_is_named(servers, ports, pond, store, dependency):
    outages = ports["ingest"].watch(OUTAGES, dependency=dependency)
    with killed(servers, store):
        try_to_write(pond, f"Without {store}")
        wait_until(outages)
    wait_until(lambda: try_to_write(pond, f"With {store}"))


@pytest.mark.parametrize(
    ("lost", "dependency", "missing"), [("meilisearch", "lexical", "keyword"), ("embed", "embed", "meaning")]
)
def test_a_degraded_search_is_counted_with_its_cause(servers, ports, pond, lost, dependency, missing):
    search = ports["search"]
    pond.settle()
    outages = search.watch(OUTAGES, dependency=dependency)
    degraded = search.watch("scrubjay_degraded_searches_total", missing=missing)
    stale = search.watch("scrubjay_stale_searches_total")
    with killed(servers, lost):
        assert try_to_write(pond, f"Without {lost}")
        reply = pond.call("search", query="herons")
        assert (degraded(), stale(), outages() > 0) == (1, not reply["fresh"], True)
        if lost == "embed":
            assert stale() == 1
        else:
            wait_until(lambda: search.total("scrubjay_backlog_age_seconds", stage="lexical", lane="single"))
            wait_until(lambda: search.total("scrubjay_backlog_files", stage="lexical", lane="single") == 1)
            wait_until(lambda: search.total("scrubjay_batches_total", stage="lexical", outcome="UNAVAILABLE"))
    pond.settle()
