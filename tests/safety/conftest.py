"""Servers of this package's own, so that its tests may break them."""

from contextlib import closing, contextmanager

import pytest

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.search import SEARCH
from scrubjay.catalog.database import Catalog
from tests.support.collector import collecting
from tests.support.product import Product
from tests.support.waiting import wait_until

SETTINGS = {"SCRUBJAY_LEASE_SECONDS": "3", "SCRUBJAY_SWEEP_SECONDS": "0.5", "SCRUBJAY_LOG_LEVEL": "DEBUG"}


@pytest.fixture(scope="package")
def spans():
    """Each span that the cluster has exported, with the name of its service."""
    return []


@pytest.fixture(scope="package")
def servers(tmp_path_factory, spans):
    from devtools.cluster import Cluster

    with (
        collecting(spans) as url,
        Cluster(tmp_path_factory.mktemp("cluster"), SETTINGS | {"SCRUBJAY_OTLP_ENDPOINT": url}) as cluster,
    ):
        yield cluster


@pytest.fixture(scope="package")
def cluster(tmp_path_factory, servers):
    with closing(Product(tmp_path_factory.mktemp("home"), servers.client_env)) as product:
        yield product


@pytest.fixture(scope="package")
def embedded(tmp_path_factory):
    with closing(Product(tmp_path_factory.mktemp("home"), SETTINGS)) as product:
        yield product


@pytest.fixture
def team_project(cluster):
    project = cluster.new_project()
    yield project
    project.remove()


@pytest.fixture
def catalog(request, product, project):
    """The catalog that holds `project`."""
    url = None if product.is_embedded else request.getfixturevalue("servers").env["SCRUBJAY_CATALOG_URL"]
    with closing(Catalog(url, product.home / "data" / "catalog.db")) as catalog:
        yield catalog


def reaches_search(product):
    """The gateway takes up to half a second to try a lost service again."""
    try:
        product.rest(SEARCH, all_projects=True)
    except Refusal as refusal:
        return refusal.code != Code.UNAVAILABLE
    return True


@pytest.fixture
def without(servers, cluster):
    """`with without("embed"):` kills those services or stores, and starts them again afterwards."""

    @contextmanager
    def killed(*names):
        for name in names:
            servers.kill(name)
        try:
            yield
        finally:
            servers.start()
            wait_until(lambda: reaches_search(cluster))

    return killed
