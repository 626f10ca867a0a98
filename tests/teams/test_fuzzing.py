"""Schemathesis on our own OpenAPI document: whatever it sends, the server has a typed answer."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.product import Product
from tests.teams.team import Team
from tests.teams.walk import OURS

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.parametrize("who", ["owner", "server"])
def test_no_request_causes_a_server_error(request, product, new_home, tmp_path, who):
    if who == "server":
        # It makes workspaces and default projects, which other tests must not meet.
        product = new_home() if product.is_embedded else request.getfixturevalue("own_cluster")
        product.new_project().put(OURS)
    with closing(Team(product)) as team:
        team.project("notes", OURS)
        key = product.key if who == "server" else team.key(manage=True, rate_limit=10**6).key
        options = ["--checks", CHECKS, "--max-examples", "25", "--seed", "1", "--phases", "coverage,fuzzing"]
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{team.url}/openapi.json",
            *options,
        ]
        done = subprocess.run(
            [*command, "--header", f"Authorization: Bearer {key}"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout[-20_000:]
    assert "generated" in done.stdout


@pytest.fixture
def own_cluster(tmp_path_factory):
    from devtools.cluster import Cluster

    with (
        Cluster(tmp_path_factory.mktemp("cluster")) as servers,
        closing(Product(tmp_path_factory.mktemp("home"), servers.client_env)) as product,
    ):
        yield product
