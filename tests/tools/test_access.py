"""Keys, Host and Origin, and connections that narrow what a key allows."""

import httpx
import pytest

from scrubjay.api import headers
from scrubjay.api.operations import OPERATIONS
from tests.support.agent import Refused

PROBES = [("GET", "/healthz"), ("GET", "/readyz")]
GUARDED = [
    *(("POST", f"/api/v1/{operation.name}") for operation in OPERATIONS),
    ("PUT", "/api/v1/blobs"),
    ("GET", "/api/v1/blobs/0"),
    ("POST", "/api/v1/stop"),
    ("GET", "/openapi.json"),
    ("POST", "/mcp"),
    ("POST", "/mcp/connector"),
    ("GET", "/sse"),
    ("POST", "/sse/messages"),
    ("GET", "/metrics"),
]
WRITES = {
    "write": {"title": "B", "content": "x"},
    "edit": {"identifier": "A", "command": "append", "content": "x"},
    "remember": {"text": "x"},
    "move": {"identifier": "A", "destination": "B"},
    "delete": {"identifier": "A"},
    "project": {"command": "create", "name": "another"},
}


def test_every_route_but_the_probes_needs_a_key(product, http):
    del http.headers["authorization"]
    for sent in (
        {},
        {"authorization": "Bearer wrong"},
        {"authorization": "Bearer"},
        {"authorization": product.key},
    ):
        assert {http.request(*route, headers=sent).status_code for route in GUARDED} == {401}
        assert {http.request(*route, headers=sent).status_code for route in PROBES} == {200}


def test_every_route_checks_host_and_origin(product, http):
    for sent in ({"host": "elsewhere.test"}, {"origin": "http://elsewhere.test"}, {"origin": "null"}):
        assert {http.request(*route, headers=sent).status_code for route in GUARDED + PROBES} == {403}
    for sent in ({"host": "localhost:1"}, {"origin": product.url}):
        assert http.get("/openapi.json", headers=sent).status_code == 200


def test_access_read_only(project, product, http):
    project.put({"A.md": "leek\n"})
    with product.connect("--read-only") as agent:
        listed = {tool["name"] for tool in agent.request("tools/list")["tools"]}
        assert listed == {
            "bm_recall",
            "bm_search",
            "bm_find",
            "bm_read",
            "bm_list",
            "bm_context",
            "bm_history",
            "bm_schema",
            "bm_man",
            "bm_project",
        }
        assert agent.call("read", project=project.name, identifier="A")["content"] == "leek\n"
        for tool, arguments in WRITES.items():
            with pytest.raises(Refused, match="FORBIDDEN"):
                agent.call(tool, project=project.name, **arguments)
    http.headers[headers.READ_ONLY] = "1"
    given = WRITES | {"commit": {"changes": []}, "bind_folder": {"path": "x"}}
    given |= {"undo": {"key": "a", "since": "1d"}, "restore_snapshot": {"snapshot": "a"}}
    given["rewrite"] = {"identifier": "A", "base": "leek\n", "content": "x"}
    for name in ["project", "remove_project", *(each.name for each in OPERATIONS if each.rights == "write")]:
        reply = http.post(f"/api/v1/{name}", json={"project": project.name, **given.get(name, {})})
        assert reply.status_code == 403, name
    assert http.put("/api/v1/blobs", params={"project": project.name}, content=b"x").status_code == 403
    assert len(project.revisions()) == 1


def test_a_connection_locked_to_a_project_sees_no_other(project, product):
    other = product.new_project()
    other.call("write", title="Theirs", content="parsnip")
    with product.connect("--project", project.name) as agent:
        assert agent.call("write", title="Mine", content="x")["project"] == project.name
        assert [each["name"] for each in agent.call("project", command="list")["results"]] == [project.name]
        assert [each["title"] for each in agent.call("project", command="recent")["results"]] == ["Mine"]
        assert agent.call("search", query="parsnip", mode="text")["results"] == []
        for arguments in ({"project": other.name}, {"project": other.id}, {}):
            with pytest.raises(Refused, match="NOT_FOUND"):
                agent.call("read", identifier=f"memory://{other.name}/theirs", **arguments)
        with pytest.raises(Refused, match="FORBIDDEN"):
            agent.call("project", **WRITES["project"])
    other.remove()


@pytest.mark.cluster
def test_a_team_server_binds_no_folder(cluster, tmp_path):
    with pytest.raises(Refused, match="FORBIDDEN"):
        cluster.agent.call("project", command="create", name="bound", path=str(tmp_path / "vault"))
    assert not (tmp_path / "vault").exists()


def test_only_the_local_key_binds_a_folder(new_home, tmp_path):
    product = new_home(env={"SCRUBJAY_ADMIN_KEY": "an-administrator-of-this-test"})
    project, elsewhere = product.new_project(tmp_path / "vault"), str(tmp_path / "elsewhere")
    signed = {"authorization": "Bearer an-administrator-of-this-test"}
    with httpx.Client(base_url=f"{product.url}/api/v1", headers=signed, trust_env=False) as admin:
        assert (
            admin.post("project", json={"command": "create", "name": "x", "path": elsewhere}).status_code
            == 403
        )
        assert admin.post("bind_folder", json={"project": project.name, "path": elsewhere}).status_code == 403
        assert admin.post("stop").status_code == 403
        assert {
            each["path"] for each in admin.post("project", json={"command": "list"}).json()["results"]
        } == {None}
    assert not (tmp_path / "elsewhere").exists()
