"""Replicas that come and go."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from devtools.processes import answers, free_ports
from tests.support.product import Product
from tests.support.waiting import wait_until
from tests.teams.sse import Session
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


@pytest.mark.full
def test_an_sse_message_may_land_on_any_replica(servers, cluster, second_gateway):
    with closing(Team(cluster)) as team:
        team.project("notes", {"Plan.md": "Harvest early.\n"})
        elsewhere, stranger = Holder(second_gateway, team.owner.key), Holder(second_gateway, team.key().key)
        read = {"name": "bm_read", "arguments": {"identifier": "Plan"}}
        with closing(elsewhere.http), closing(stranger.http), Session(team.owner) as session:
            assert stranger.send(session.path, "tools/call", **read).status_code == 404
            assert elsewhere.send(session.path, "tools/call", **read).status_code == 202
            assert "Harvest early" in str(session.next())
            # The stream ends with its replica. The new one has the same address, and no such session.
            servers.restart("gateway")
            assert session.next() is None
            assert elsewhere.send(session.path, "ping").json()["error"] == "NOT_FOUND"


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


@pytest.mark.full
def test_sigterm_stops_a_service_whichever_thread_gets_it(servers):
    """Just after a pause, the kernel may choose any. Linux prefers the thread whose id it is given."""
    process = servers.processes["parse"]
    try:
        os.kill(psutil.Process(process.pid).threads()[1].id, signal.SIGTERM)
        wait_until(lambda: process.exit_code is not None, 30)
        assert process.exit_code == 0
    finally:
        servers.restart("parse")
