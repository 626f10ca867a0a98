import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from scrubjay.client.home import Home
from scrubjay.client.launcher import running_server
from tests.support.waiting import wait_until


@contextmanager
def foreground(product, *flags):
    command = [*product.command, "serve", *flags]
    with subprocess.Popen(command, env=product.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_serves_in_the_foreground_until_a_signal(new_home, refusal, number):
    product = new_home()
    with foreground(product) as process:
        record, _ = wait_until(lambda: running_server(Home(product.home, product.home)))
        assert record.pid == process.pid
        assert record.url in refusal(product, "serve")
        process.send_signal(number)
        log = process.communicate(timeout=60)[1]
    assert (process.returncode, f"{record.url}/mcp" in log, "Traceback" in log) == (0, True, False)


def test_the_collector_that_rests_during_the_start_runs_afterwards(new_home):
    product = new_home()
    code = "import atexit, gc; atexit.register(lambda: print(gc.isenabled())); import scrubjay.__main__"
    command = [sys.executable, "-c", code, "serve"]
    with subprocess.Popen(command, env=product.env, stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: running_server(Home(product.home, product.home)))
        finally:
            process.terminate()
        assert process.communicate(timeout=60)[0] == "True\n"


def test_a_signal_during_the_start_is_not_lost(new_home):
    with foreground(new_home()) as process:
        next(line for line in process.stderr if "listening for gRPC" in line)
        process.terminate()
        assert process.wait(60) == 0


def test_a_port_in_use_is_named(new_home, refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1:{port}" in refusal(new_home(), "serve", "--port", port)
        assert "SCRUBJAY_GRPC_PORT" in refusal(new_home(env={"SCRUBJAY_GRPC_PORT": str(port)}), "serve")


def test_a_service_names_the_settings_it_lacks(new_home, refusal):
    message = refusal(new_home(env={"SCRUBJAY_SERVICE_TOKEN": "t"}), "serve", "--service", "parse")
    assert "set SCRUBJAY_CATALOG_URL, SCRUBJAY_BLOBS_URL, SCRUBJAY_BUS_URL." in message


def test_a_background_server_that_cannot_start_says_why(new_home, refusal):
    product = new_home()
    (product.home / "data").mkdir()
    (product.home / "data" / "catalog.db").write_text("This is no database. " * 100)
    assert "The catalog cannot be used: file is not a database" in refusal(product, "status")


def test_a_home_that_is_a_file_is_refused(new_home, refusal, tmp_path):
    (tmp_path / "file").touch()
    product = new_home(env={"SCRUBJAY_HOME": str(tmp_path / "file")})
    assert "Set SCRUBJAY_HOME to another folder" in refusal(product, "status")
    assert "Set SCRUBJAY_HOME to another folder" in refusal(product, "serve")
