from contextlib import closing

import pytest

from tests.teams.team import Team


@pytest.fixture
def team(product):
    """A workspace with one empty project, `notes`."""
    with closing(Team(product)) as team:
        team.project("notes")
        yield team
