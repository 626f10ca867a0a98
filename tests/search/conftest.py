import pytest

from tests.conftest import PROFILES
from tests.search.library import NOTES


@pytest.fixture(scope="package", params=PROFILES)
def library(request):
    """One indexed project for every test that changes nothing."""
    project = request.getfixturevalue(request.param).new_project()
    project.put(NOTES)
    assert project.settle().problems == []
    yield project
    project.remove()
