"""The embedded server, which clients start by themselves and share."""

import shutil
import subprocess
import sys

from scrubjay.client.home import Home
from scrubjay.client.launcher import running_server
from tests.support.waiting import wait_until

OLDER_SERVER = "import scrubjay; scrubjay.__version__ = '0.0.0'; from scrubjay.cli import main; main()"


def test_the_first_agent_gets_main_and_outlives_a_stop(new_home):
    product = new_home()
    assert product.cli("stop") == "No server was running.\n"
    assert product.json("project", "list")["results"] == []
    product.agent.call("write", title="Hello", content="The first note.")
    assert "The first note." in (product.home / "notes" / "Hello.md").read_text()
    first = product.server

    assert product.cli("stop") == "Stopped.\n"
    assert running_server(Home(product.home, product.home)) is None
    assert product.agent.call("read", identifier="Hello")["project"] == "main"
    assert product.server.pid != first.pid


def test_two_homes_never_share_a_server_or_a_port(embedded, new_home):
    first, other = embedded.server, new_home()
    # As in a copy of the home, made while its server ran.
    shutil.copy(embedded.home / "server.json", other.home)
    assert other.json("stop") == {"stopped": False, "message": "No server was running."}
    second = other.server
    assert (second.pid != first.pid, second.port != first.port, other.key != embedded.key) == (True,) * 3
    assert embedded.server == first


def test_only_its_owner_can_read_the_local_key(embedded):
    assert len(embedded.key) >= 32
    assert (embedded.home / "local.key").stat().st_mode & 0o777 == 0o600


def test_an_older_server_is_replaced(new_home):
    product = new_home()
    with subprocess.Popen([sys.executable, "-c", OLDER_SERVER, "serve"], env=product.env) as older:
        try:
            _, version = wait_until(lambda: running_server(Home(product.home, product.home)))
            assert version == "0.0.0"
            assert f"scrubjay {product.json('status')['version']}\n" == product.cli("--version")
            assert older.wait(60) == 0
        finally:
            older.kill()
