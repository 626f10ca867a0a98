import itertools
from contextlib import ExitStack

import pytest

from scrubjay.client.sync import engine
from tests.support.laptop import Laptop


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    """In the test's own process, no editor is in mid-save."""
    monkeypatch.setattr(engine, "GRACE_SECONDS", 0)


@pytest.fixture
def shared(product):
    """A project that no folder of the server's is bound to."""
    project = product.new_project()
    yield project
    project.remove()


@pytest.fixture
def laptop(tmp_path):
    """Makes another person's laptop for a project."""
    numbers = itertools.count()
    with ExitStack() as cleanup:

        def make(project, url=None, key=None):
            url, key = url or project.product.url, key or project.product.key
            made = Laptop(tmp_path / f"laptop{next(numbers)}", url, key, project.id)
            cleanup.enter_context(made.client)
            return made

        yield make


@pytest.fixture
def ann(laptop, shared):
    return laptop(shared)


@pytest.fixture
def bob(laptop, shared):
    return laptop(shared)
