"""The rendered commands, variables and probes, with real programs in place of the images.

There is no Qdrant server to fetch, so search runs Qdrant Edge.
"""

import re
from contextlib import closing

import httpx
import pytest

from tests.deploy.chart import EDGE, Rendered
from tests.deploy.compose import Compose
from tests.deploy.containers import run_smoke_script
from tests.deploy.loopback import Loopback
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.full, pytest.mark.cluster, pytest.mark.timeout(900)]


def check_that_it_works(loopback, containers):
    run_smoke_script(loopback.prepare("gateway", containers["gateway"]))
    # The pipeline would also run without NATS, only later.
    monitor = loopback.moved("nats", "http://127.0.0.1:8222/jsz")
    wait_until(lambda: httpx.get(monitor, trust_env=False).json()["consumers"])
    banner = (loopback.root("meilisearch") / "meilisearch.log").read_text()
    assert re.search(r'Anonymous telemetry:\s+"Disabled"', banner)


def test_the_charts_pods_start_together_on_an_empty_database(tmp_path):
    rendered = Rendered(EDGE | {"ingress": {"enabled": True, "host": "notes.example.com"}})
    containers = rendered.containers()
    with closing(Loopback(tmp_path, rendered.hosts)) as loopback:
        loopback.start(containers)
        check_that_it_works(loopback, containers)
        url = loopback.moved("gateway", "http://127.0.0.1:8000")
        key = containers["gateway"].env["SCRUBJAY_ADMIN_KEY"]

        def status_for(host):
            headers = {"Host": host, "Authorization": f"Bearer {key}"}
            return httpx.get(f"{url}/openapi.json", headers=headers, trust_env=False, timeout=60).status_code

        hosts = ("notes.example.com", "scrubjay", "scrubjay.notes.svc.cluster.local", "other.example.com")
        assert [status_for(host) for host in hosts] == [200, 200, 200, 403]


def test_composes_containers_work_together(tmp_path):
    compose = Compose(tmp_path)
    compose.up()
    containers = compose.containers()
    del containers["qdrant"], containers["search"].env["SCRUBJAY_VECTORS_URL"]
    with closing(Loopback(tmp_path / "run", {name: name for name in containers})) as loopback:
        loopback.start(containers)
        check_that_it_works(loopback, containers)
