"""The main job, from a clean environment with no extras, outside the checkout."""

import json
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest
from packaging.utils import canonicalize_name

from devtools.demo import SAMPLE_VAULT
from devtools.install import program_in
from devtools.project import ROOT
from tests.support.agent import Agent

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

ONLY_IN_EXTRAS = {
    "torch",
    "sentence-transformers",
    "minio",
    "nats-py",
    "psycopg",
    "qdrant-client",
    "pypdfium2",
}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    [built] = folder.glob("*.whl")
    return built


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    source = ROOT / "services"
    modules = {path.relative_to(source).as_posix() for path in source.rglob("*.py")}
    assert modules | {"scrubjay/py.typed"} <= packed
    assert "scrubjay/catalog/migrations/versions/0001_first_tables.py" in packed
    for_hosts = [*source.glob("scrubjay/hosts/skills/*/SKILL.md"), *source.glob("scrubjay/hosts/pi/*")]
    assert {path.relative_to(source).as_posix() for path in for_hosts} <= packed
    assert "scrubjay/hosts/pi/index.ts" in packed
    assert {name.partition("/")[0] for name in packed} == {"scrubjay"}


@pytest.fixture(params=["wheel", "git"])
def requirement(request):
    if request.param == "wheel":
        return request.getfixturevalue("wheel")
    checkout = request.getfixturevalue("checkout")
    # pip cannot clone from a path that has a space.
    return f"git+{checkout.rename(checkout.with_name('repository')).as_uri()}"


def test_a_plain_install_does_the_main_job(requirement, tmp_path, user_env, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = user_env | {"SCRUBJAY_HOME": str(tmp_path / "home")}
    venv.create(tmp_path / "venv", with_pip=True)
    pip, scrubjay = (program_in(tmp_path / "venv", name) for name in ("pip", "scrubjay"))
    subprocess.run([pip, "install", "-q", "--no-compile", requirement], env=env, check=True)
    listed = json.loads(subprocess.check_output([pip, "list", "--format=json"], env=env))
    assert not {canonicalize_name(package["name"]) for package in listed} & ONLY_IN_EXTRAS

    vault = shutil.copytree(SAMPLE_VAULT, tmp_path / "vault")
    policy = "Customers who cancel a day ahead receive a full refund."
    try:
        subprocess.run([scrubjay, "project", "add", "team", vault], env=env, check=True)
        with Agent([scrubjay, "mcp", "--project", "team"], env) as agent:
            agent.call("write", title="Cancellations", directory="policies", content=policy)
            subprocess.run([scrubjay, "status", "--wait"], env=env, check=True)
            question = "do I get my money back if I call off my appointment"
            hit = agent.call("search", query=question, mode="semantic")["results"][0]
    finally:
        subprocess.run([scrubjay, "stop"], env=env, check=True)

    assert hit["file_path"] == "policies/Cancellations.md"
    assert hit["file_path"] in hit["citation"]
    lines = (vault / hit["file_path"]).read_text().splitlines()
    assert policy in lines[hit["start_line"] - 1 : hit["end_line"]]
