"""With two replicas, losing one fails no call."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import psycopg
import pytest

from devtools.chaos.ledger import Ledger
from devtools.chaos.load import PROJECTS, Load
from devtools.chaos.run import new_cluster
from devtools.processes import answers as is_up
from scrubjay.api.projects import PROJECT
from scrubjay.client.sdk import Client
from scrubjay.client.sockets import Server
from tests.safety.garden import QUESTION, planted
from tests.safety.promptly import HANG_SECONDS, answers
from tests.support.product import Product
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.cluster, pytest.mark.full, pytest.mark.timeout(600)]


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    with new_cluster(tmp_path_factory.mktemp("pairs")) as cluster:
        yield cluster


@pytest.fixture
def garden(pairs, tmp_path):
    with closing(Product(tmp_path, pairs.client_env)) as product:
        project = planted(product.new_project())
        yield project
        pairs.resume(*pairs.processes)
        pairs.start()


def append(project, line):
    return project.call("edit", identifier="Leeks", command="append", content=line)


def while_blocked(pairs, project, pool, line):
    """Starts an append. Returns the connection that blocks it, its future, and the ingest that has it."""
    holder = psycopg.connect(pairs.env["SCRUBJAY_CATALOG_URL"].replace("+psycopg", ""))
    holder.execute("SELECT 1 FROM projects WHERE id = %s FOR NO KEY UPDATE", [project.id])
    appending = pool.submit(append, project, line)

    def blocked_port():
        holder.execute("SELECT pg_stat_clear_snapshot()")
        blocked = (
            "SELECT client_port FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return holder.execute(blocked).fetchone()

    [port] = wait_until(blocked_port)
    [name] = [
        name
        for name in pairs.replicas["ingest"]
        if port in {each.laddr.port for each in psutil.Process(pairs.processes[name].pid).net_connections()}
    ]
    return holder, appending, name


def test_a_paused_ingest_loses_the_projects_lock_and_the_other_makes_its_change(pairs, garden):
    with ThreadPoolExecutor(1) as pool:
        holder, appending, name = while_blocked(pairs, garden, pool, "once")
        pairs.pause(name)
        holder.close()  # and the lock passes to the paused process
        assert appending.result(HANG_SECONDS)["version"] == 2
    assert append(garden, "later")["version"] == 3
    pairs.resume(name)
    pairs.restart(name)  # which lets it finish whatever it still had
    assert garden.stored("Leeks.md").count(b"once") == 1
    assert len(garden.revisions()) == 4


def test_a_stopping_ingest_answers_the_call_that_it_has(pairs, garden):
    with ThreadPoolExecutor(3) as pool:
        holder, appending, name = while_blocked(pairs, garden, pool, "once")
        [other] = set(pairs.replicas["ingest"]) - {name}
        pairs.kill(other)  # so that no retry can stand in for the answer
        stopping = pool.submit(pairs.processes[name].stop)
        wait_until(lambda: not is_up(f"{pairs.metrics_urls[name]}/readyz"))
        holder.close()
        assert appending.result(HANG_SECONDS)["version"] == 2
        stopping.result()
    assert pairs.processes[name].exit_code == 0


def test_reads_pass_over_a_paused_replica(pairs, garden):
    pairs.pause("ingest-2", "embed-2")
    read = partial(garden.call, "read", identifier="Leeks")
    search = partial(garden.call, "search", query=QUESTION, mode="semantic")
    replies = answers(*[read] * 4, *[search] * 4)
    assert all("November" in reply["content"] for reply in replies[:4])
    assert {(reply["results"][0]["file_path"], *reply["warnings"]) for reply in replies[4:]} == {
        ("Refunds.md",)
    }


def test_a_rolling_restart_under_load_fails_no_call(pairs):
    """All but search, which has one replica here."""
    gateways, ledger = itertools.cycle(pairs.urls.values()), Ledger()

    # As a load balancer would, it gives each new connection to the next gateway.
    with Client(find_server=lambda: Server(next(gateways), pairs.key)) as client:
        for name in PROJECTS:
            client.call(PROJECT, PROJECT.arguments.parse({"command": "create", "name": name}))
        load = Load(ledger, [client], seed=1)
        with load.running():
            for name in (name for names in pairs.replicas.values() if len(names) > 1 for name in names):
                enough = len(ledger.changes) + 30
                wait_until(lambda: len(ledger.changes) > enough)  # noqa: B023
                pairs.processes[name].stop()
                assert pairs.processes[name].exit_code == 0
                pairs.restart(name)
    assert [change for change in ledger.changes if change.was_unknown or not change.acknowledged] == []
    assert load.searches.total() > 0
    assert (load.searches["refused"], load.violations) == (0, [])
