"""Servers of this package's own, which report everything that they can."""

from contextlib import closing

import httpx
import pytest

from tests.observe.ports import Port
from tests.support.collector import collecting
from tests.support.product import Product

SETTINGS = {"SCRUBJAY_SWEEP_SECONDS": "0.5", "SCRUBJAY_LOG_LEVEL": "DEBUG"}


@pytest.fixture(scope="package")
def spans():
    return []


@pytest.fixture(scope="package")
def port():
    """The operations port of `embedded`."""
    return Port()


@pytest.fixture(scope="package")
def embedded(tmp_path_factory, port, spans):
    with (
        collecting(spans) as url,
        closing(
            Product(tmp_path_factory.mktemp("home"), SETTINGS | port.env | {"SCRUBJAY_OTLP_ENDPOINT": url})
        ) as product,
    ):
        yield product


@pytest.fixture(scope="package")
def garden(embedded):
    """A project with one note, which both indexes have."""
    project = embedded.new_project()
    project.call("write", title="Beds", content="The herons fish in the pond behind the beds.")
    project.settle()
    return project


@pytest.fixture
def http(embedded):
    key = {"authorization": f"Bearer {embedded.key}", "accept": "application/json, text/event-stream"}
    with httpx.Client(base_url=embedded.url, headers=key, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="package")
def servers(tmp_path_factory):
    from devtools.cluster import Cluster

    with Cluster(tmp_path_factory.mktemp("cluster"), SETTINGS) as cluster:
        yield cluster


@pytest.fixture(scope="package")
def cluster(tmp_path_factory, servers):
    with closing(Product(tmp_path_factory.mktemp("home"), servers.client_env)) as product:
        yield product
