"""Real servers for the end-to-end tests. A test that takes `product` or `project` runs on both profiles."""

import signal
from contextlib import ExitStack, closing

import pytest

from tests.support.product import Product

PROFILES = ["embedded", pytest.param("cluster", marks=pytest.mark.cluster)]


def pytest_configure():
    """A background job ignores Ctrl-C, and the commands that tests interrupt would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests stay with one worker, since they share the servers that it starts for them."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with closing(Product(tmp_path_factory.mktemp("home"))) as product:
        yield product


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    from devtools.cluster import Cluster

    with (
        Cluster(tmp_path_factory.mktemp("cluster")) as servers,
        closing(Product(tmp_path_factory.mktemp("home"), servers.client_env)) as product,
    ):
        yield product


@pytest.fixture(params=PROFILES)
def product(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def project(product, tmp_path):
    """A new, empty project. On the embedded profile it is bound to a folder."""
    project = product.new_project(tmp_path / "vault" if product.is_embedded else None)
    yield project
    project.remove()


@pytest.fixture
def bound(embedded, tmp_path):
    """Binds a folder, by default a new one, to a new project on the shared embedded server."""
    with ExitStack() as cleanup:

        def bind(folder=None):
            project = embedded.new_project(folder or tmp_path / "vault")
            cleanup.callback(project.remove)
            return project

        yield bind


@pytest.fixture
def new_home(tmp_path_factory):
    """Makes an embedded profile of the test's own, to kill or to give other settings."""
    with ExitStack() as cleanup:
        yield lambda **options: cleanup.enter_context(
            closing(Product(tmp_path_factory.mktemp("home"), **options))
        )
