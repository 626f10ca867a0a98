from contextlib import closing

import pytest

from tests.backup.archives import save, with_history
from tests.teams.team import Team


@pytest.fixture
def team(product):
    with closing(Team(product)) as team:
        yield team


@pytest.fixture(scope="package")
def sample(embedded, tmp_path_factory):
    """A backup of one project of the workspace `default`, which has since been removed."""
    project = with_history(embedded.new_project())
    path = save(embedded, tmp_path_factory.mktemp("sample") / "sample.tar.gz", project=project.id)
    project.remove()
    return path
