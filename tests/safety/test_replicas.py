"""Two gateways over one catalog."""

import socket
import subprocess
import sys
from contextlib import closing

import pytest

from devtools.processes import answers, free_ports
from tests.support.product import Product
from tests.support.waiting import wait_until
from tests.teams.team import Holder, Team

pytestmark = pytest.mark.cluster


@pytest.fixture
def second_gateway(servers, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    replica = Product(tmp_path, servers.env)
    with subprocess.Popen(
        [*replica.command, "serve", "--service", "gateway", "--port", str(port)], env=replica.env
    ) as process:
        try:
            wait_until(lambda: answers(f"http://127.0.0.1:{port}/readyz"))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_a_change_of_access_reaches_the_other_replica(cluster, second_gateway):
    with closing(Team(cluster)) as team:
        elsewhere = Holder(second_gateway, team.key(by=team.person("ann", "editor")).key)
        assert elsewhere.call("whoami")["role"] == "editor"
        team.owner.call("add_member", name="ann", role="viewer")
        wait_until(lambda: elsewhere.call("whoami")["read_only"], 10)
        team.owner.call("revoke_key", key="agent")
        wait_until(lambda: elsewhere.post("whoami").status_code == 401, 10)
        elsewhere.http.close()


# The catalog goes away for a moment between the migration and the gateway's first use of it.
UNLUCKY = """
from scrubjay.cli import main
from scrubjay.gateway.teams import workspaces
from scrubjay.runtime.errors import Unavailable

def ensure_default(catalog, real=workspaces.ensure_default, outages=[Unavailable("The catalog is down.")]):
    if outages:
        raise outages.pop()
    return real(catalog)

workspaces.ensure_default = ensure_default
main()
"""


@pytest.mark.full
def test_a_gateway_outlasts_an_outage_late_in_its_start(servers, tmp_path):
    port = free_ports(["gateway"])["gateway"]
    command = [sys.executable, "-c", UNLUCKY, "serve", "--service", "gateway", "--port", str(port)]
    with subprocess.Popen(command, env=Product(tmp_path, servers.env).env) as process:
        try:
            wait_until(lambda: process.poll() is not None or answers(f"http://127.0.0.1:{port}/readyz"))
            assert process.poll() is None
        finally:
            process.terminate()
