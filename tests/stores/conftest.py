import secrets
from contextlib import contextmanager

import pytest

from devtools.stores import Stores


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    with Stores(tmp_path_factory.mktemp("stores")) as running:
        yield running


@pytest.fixture
def outage(stores):
    """`with outage("nats"):` kills that store, and starts it again afterwards."""

    @contextmanager
    def killed(name):
        stores.kill(name)
        try:
            yield
        finally:
            stores.restart(name)

    return killed


@pytest.fixture
def workspace():
    return secrets.token_hex(8)
