"""Schemathesis on our own OpenAPI document: whatever it sends, the server has a typed answer."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from scrubjay.api import headers
from tests.support.product import Product
from tests.teams.team import Team
from tests.teams.walk import OURS

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

# Not the local key, with which a random path would become a folder on this disk.
ADMIN_KEY = "the-administrator-of-this-test"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


# An owner reaches the most code, and so meets the stricter database. Each run takes minutes.
@pytest.mark.parametrize(
    ("who", "profile"),
    [
        pytest.param("owner", "cluster", marks=pytest.mark.cluster),
        ("agent", "embedded"),
        ("server", "embedded"),
    ],
)
def test_no_request_causes_a_server_error(request, new_home, tmp_path, profile, who):
    product = (
        new_home(env={"SCRUBJAY_ADMIN_KEY": ADMIN_KEY})
        if profile == "embedded"
        else request.getfixturevalue("own_cluster")
    )
    with closing(Team(product)) as team:
        team.project("notes", OURS)
        limits = {"manage": True} if who == "owner" else {"folders": ["team"]}
        key = ADMIN_KEY if who == "server" else team.key(rate_limit=10**6, **limits).key
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{team.url}/openapi.json"]
        command += ["--checks", CHECKS, "--max-examples", "15", "--seed", "1", "--phases", "coverage,fuzzing"]
        command += [
            "--header",
            f"Authorization: Bearer {key}",
            "--header",
            f"{headers.WORKSPACE}: {team.name}",
        ]
        env = os.environ | {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("fuzzing_hooks.py"))}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20_000:]
    assert "generated" in done.stdout


@pytest.fixture(scope="module")
def own_cluster(tmp_path_factory):
    """The fuzzer makes workspaces and default projects, which other tests must not meet."""
    from devtools.cluster import Cluster

    with (
        Cluster(tmp_path_factory.mktemp("cluster"), {"SCRUBJAY_ADMIN_KEY": ADMIN_KEY}) as servers,
        closing(Product(tmp_path_factory.mktemp("home"), servers.client_env)) as product,
    ):
        yield product
