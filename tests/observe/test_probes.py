import json
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import pytest

from scrubjay.runtime.background import Background
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.operations_port import operations_port
from scrubjay.runtime.vitals import Vitals
from tests.observe.ports import Port, free_port
from tests.support.waiting import wait_until

OK = (200, "ok")


@contextmanager
def foreground(product):
    """The test stops it. A drain that is cut short exits 0 too, so only the log tells the two apart."""
    command = [*product.command, "serve"]
    with subprocess.Popen(command, env=product.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
            log = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    print(log)
    assert (process.returncode, "unfinished" in log) == (0, False)


@pytest.fixture
def loop():
    """Runs one step again and again, and gives the port that watches it."""
    with ExitStack() as cleanup:

        def start(step, stall_seconds):
            port, vitals = Port(), Vitals()
            cleanup.enter_context(operations_port("127.0.0.1", int(*port.env.values()), vitals))
            background = Background(vitals, stall_seconds)
            background.repeat("the stage", step, pause=0.01)
            background.start()
            cleanup.callback(background.stopping.set)
            return port

        yield start


def test_a_loop_that_hangs_fails_liveness_until_it_turns_again(loop):
    freed = threading.Event()
    port = loop(freed.wait, stall_seconds=0.1)
    wait_until(lambda: port.probe("/healthz") == (503, "stalled: the stage"))
    freed.set()
    wait_until(lambda: port.probe("/healthz") == OK)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_loop_that_dies_fails_liveness_at_once(loop):
    def die():
        raise SystemExit

    port = loop(die, stall_seconds=3600)
    wait_until(lambda: port.probe("/healthz") == (503, "stalled: the stage"))


def test_a_loop_that_waits_out_an_outage_is_alive(loop):
    tries = threading.Semaphore(0)

    def meet_an_outage():
        tries.release()
        raise Unavailable("The store is away.")

    port = loop(meet_an_outage, stall_seconds=0.5)
    # By the second try, the outage has outlasted the limit.
    assert tries.acquire(timeout=60)
    assert tries.acquire(timeout=60)
    wait_until(lambda: port.probe("/healthz") == OK)


def test_a_process_that_waits_for_its_catalog_is_alive_but_not_ready_and_stops_cleanly(new_home):
    port = Port()
    product = new_home(env=port.env | {"SCRUBJAY_CATALOG_URL": f"postgresql://127.0.0.1:{free_port()}/none"})
    with foreground(product) as process:
        assert wait_until(lambda: port.probe("/readyz")) == (503, "starting")
        assert port.probe("/healthz") == OK
        assert port.probe("/metrics")[0] == 200
        assert port.probe("/")[0] == 404
        process.terminate()


def test_on_sigterm_a_process_turns_unready_and_finishes_its_call(new_home):
    port = Port()
    product = new_home(env=port.env)
    with foreground(product) as process:
        wait_until(lambda: port.probe("/readyz") == OK)
        body = json.dumps({"command": "create", "name": "late"}).encode()
        with socket.create_connection(("127.0.0.1", product.server.port), timeout=60) as call:
            call.sendall(
                f"POST /api/v1/project HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {product.key}\r\n"
                f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            )
            assert b" 100 " in call.recv(1000)
            process.terminate()
            wait_until(lambda: port.probe("/readyz") == (503, "draining"))
            assert port.probe("/healthz") == OK
            call.sendall(body)
            assert b" 200 " in call.recv(1000)


def test_a_port_in_use_is_named(new_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = new_home(env={"SCRUBJAY_METRICS_PORT": str(taken.getsockname()[1])}).run("serve")
    assert done.returncode == 1
    assert "Choose another SCRUBJAY_METRICS_HOST or SCRUBJAY_METRICS_PORT" in done.stderr


HANGING = """
import threading
from scrubjay.runtime import stopping

stopping._DRAIN_SECONDS = 0
stopping.stop_on_signals(threading.Event())
print("ready", flush=True)
threading.Event().wait()
"""


def test_a_drain_that_hangs_is_cut_short():
    with subprocess.Popen([sys.executable, "-c", HANGING], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.terminate()
            assert process.wait(60) == 0
        finally:
            process.kill()
