from contextlib import closing

import pytest

from tests.teams.team import Team


@pytest.fixture
def team(product):
    with closing(Team(product)) as team:
        yield team
