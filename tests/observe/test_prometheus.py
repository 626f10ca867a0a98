"""The alert rules under promtool, and the dashboards on a real Prometheus that scrapes the cluster."""

import itertools
import math
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
import yaml

from devtools.processes import Launch, Process, answers, start_all
from devtools.programs import program
from scrubjay.api.journal import COMMIT
from tests.observe.files import ALERTS, PANELS, RULES, selectors
from tests.observe.ports import free_port
from tests.support.waiting import wait_until

# Prometheus is fetched for these alone.
pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "rules", "--lint-fatal", RULES),
        ("test", "rules", Path(__file__).with_name("alerts_test.yml")),
    ],
    ids=["check", "test"],
)
def test_promtool_accepts_the_rules(arguments):
    done = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)
    assert (done.returncode, "SUCCESS" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory, servers):
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    targets = [
        {"targets": [url.removeprefix("http://")], "labels": {"service": service}}
        for service, url in servers.metrics_urls.items()
    ]
    config = {
        "global": {"scrape_interval": "2s", "evaluation_interval": "2s"},
        "rule_files": [str(RULES)],
        "scrape_configs": [{"job_name": "scrubjay", "static_configs": targets}],
    }
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    command = [
        program("prometheus"),
        f"--config.file={folder / 'prometheus.yml'}",
        f"--storage.tsdb.path={folder / 'data'}",
        f"--web.listen-address={address}",
    ]
    process = Process("prometheus", folder)
    try:
        start_all({process: Launch(command, lambda: answers(f"http://{address}/-/ready"))})
        with httpx.Client(base_url=f"http://{address}/api/v1", trust_env=False, timeout=30) as client:
            yield client
    finally:
        process.stop()


def series(prometheus, expression):
    """The labels of each series that has a number, with Grafana's variables filled in."""
    query = expression.replace("$__rate_interval", "5m").replace("$namespace", ".*")
    reply = prometheus.get("/query", params={"query": query}).json()
    assert reply["status"] == "success", (query, reply)
    return [each["metric"] for each in reply["data"]["result"] if math.isfinite(float(each["value"][1]))]


@pytest.mark.cluster
def test_under_traffic_every_panel_has_data_and_every_alert_its_series(cluster, prometheus):
    project, rounds = cluster.new_project(), itertools.count()

    def empty_panels():
        number = next(rounds)
        project.call("write", title=f"Note {number}", content=f"Herons were seen {number} times.")
        imported = {"action": "put", "path": f"old/{number}.md", "content": b"An old note, %d." % number}
        cluster.rest(COMMIT, project=project.id, changes=[imported], bulk=True)
        assert project.found("herons", "hybrid")
        project.settle()
        return [
            title
            for title, panel in PANELS.items()
            if not all(series(prometheus, target["expr"]) for target in panel["targets"])
        ]

    # A rate needs two scrapes with traffic between them.
    with suppress(AssertionError):
        wait_until(lambda: not empty_panels(), 120)
    assert empty_panels() == []
    for title, panel in PANELS.items():
        for target in panel["targets"]:
            in_legend = set(re.findall(r"\{\{(\w+)\}\}", target["legendFormat"]))
            assert all(in_legend <= labels.keys() for labels in series(prometheus, target["expr"])), title

    missing = [
        (name, selector)
        for name, alert in ALERTS.items()
        for selector in selectors(alert["expr"])
        if not series(prometheus, selector)
    ]
    assert missing == []
    groups = prometheus.get("/rules").json()["data"]["groups"]
    states = {rule["name"]: (rule["health"], rule["state"]) for group in groups for rule in group["rules"]}
    assert states.keys() == ALERTS.keys()
    assert [name for name, (health, state) in states.items() if health != "ok" or state == "firing"] == []
