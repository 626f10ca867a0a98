"""docker-compose.yml, as Compose resolves it."""

import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from devtools.programs import program
from devtools.project import ROOT
from tests.deploy.chart import CHART, Rendered
from tests.deploy.compose import Compose
from tests.deploy.containers import SERVICES, STORES

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    compose = Compose(tmp_path_factory.mktemp("compose"))
    compose.up()
    assert set(compose.services()) == {*SERVICES, *STORES}
    return compose.services(COMPOSE_PROFILES="observability")


def test_passwords_are_made_once_and_none_has_a_default(tmp_path):
    compose, file = Compose(tmp_path), tmp_path / ".env"
    file.write_text("ADMIN_KEY=chosen")
    passwords = compose.up()
    assert passwords["ADMIN_KEY"] == "chosen"
    assert len(set(passwords.values())) == 8
    assert file.stat().st_mode & 0o777 == 0o600
    assert compose.up() == passwords

    for missing in passwords:
        file.write_text("".join(f"{name}={value}\n" for name, value in passwords.items() if name != missing))
        refused = compose.run("docker", "compose", "config")
        assert f"{missing} is missing a value: run deploy/up.sh" in refused.stderr


def test_only_three_ports_are_published_and_only_on_loopback(everything):
    published = {
        (name, port["host_ip"]) for name, spec in everything.items() for port in spec.get("ports", [])
    }
    assert published == {(name, "127.0.0.1") for name in ("gateway", "prometheus", "grafana")}
    assert {network for name in STORES for network in everything[name]["networks"]} == {"stores"}


def test_all_but_the_collector_have_a_health_check(everything):
    assert [name for name, spec in everything.items() if "healthcheck" not in spec] == ["collector"]


def test_the_stores_are_the_charts(everything):
    stores = yaml.safe_load((CHART / "values.yaml").read_text())["stores"]
    assert {name: everything[name]["image"] for name in STORES} == {
        name: stores[name]["image"] for name in STORES
    }


def test_stores_get_more_than_a_containers_limits_in_the_chart_too(everything, tmp_path):
    rendered = Rendered({})
    postgres = rendered.pods["postgres"]["spec"]
    mounts = {mount["mountPath"]: mount["name"] for mount in postgres["containers"][0]["volumeMounts"]}
    size = f"{int(everything['postgres']['shm_size']) >> 20}Mi"
    assert {"name": mounts["/dev/shm"], "emptyDir": {"medium": "Memory", "sizeLimit": size}} in postgres[
        "volumes"
    ]

    (tmp_path / "entrypoint.sh").write_text("#!/bin/sh\nulimit -n\n")
    (tmp_path / "entrypoint.sh").chmod(0o755)
    command = ["sh", "-c", 'ulimit -Sn 1024; exec "$@"', "sh", *rendered.containers()["qdrant"].command]
    open_files = int(subprocess.check_output(command, cwd=tmp_path))
    assert min(open_files, everything["qdrant"]["ulimits"]["nofile"]) >= 10_000


def test_every_mounted_file_exists(everything):
    """Docker would make an empty folder in place of one that does not."""
    mounts = [mount for spec in everything.values() for mount in spec.get("volumes", [])]
    files = [Path(mount["source"]) for mount in mounts if mount["type"] == "bind"]
    assert files
    assert [file for file in files if not file.exists()] == []


def test_prometheus_accepts_its_files_as_they_are_mounted(everything, tmp_path):
    for mount in everything["prometheus"]["volumes"]:
        if mount["type"] == "bind":
            shutil.copy(mount["source"], tmp_path / Path(mount["target"]).name)
    check = [program("promtool"), "check", "config", tmp_path / "prometheus.yml"]
    assert "1 rule files found" in subprocess.check_output(check, text=True)


def test_the_workflow_that_would_run_it_passes_actionlint():
    subprocess.run([program("actionlint"), ROOT / ".github/workflows/ci.yml"], check=True)
