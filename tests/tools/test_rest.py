"""REST, against its own OpenAPI document."""

import hashlib

import jsonschema

from scrubjay.api.operations import OPERATIONS


def validate(document, described, body):
    schema = described["content"]["application/json"]["schema"]
    jsonschema.validate(body, {**schema, "components": document["components"]})


def test_every_operation_answers_as_the_document_says(product, http, tmp_path):
    document, name = http.get("/openapi.json").json(), f"rest-{tmp_path.name[-12:]}"
    put = {"action": "put", "path": "B.md", "content": "W1tBXV0K"}
    calls = [
        ("project", {"command": "create", "name": name}, 200),
        ("write", {"title": "A", "directory": "x", "content": "- [crop] leek\n- near [[B]] "}, 200),
        ("write", {"title": "A", "directory": "x", "content": ""}, 409),
        ("edit", {"identifier": "A", "command": "set_metadata", "metadata": {"rows": 3}}, 200),
        ("rewrite", {"identifier": "A", "base": "", "content": ""}, 200),
        ("commit", {"changes": [put, {"action": "delete", "path": "none.md"}]}, 200),
        ("read", {"identifier": "A"}, 200),
        ("read", {"identifier": "C"}, 404),
        ("list", {}, 200),
        ("search", {"query": "leek", "mode": "text"}, 200),
        ("highlight", {"query": "leek", "mode": "text", "explain": True}, 200),
        ("remember", {"text": "Leeks like frost", "identifier": "A", "trust": 0.5}, 200),
        ("recall", {"query": "leek"}, 200),
        ("find", {"filters": {"rows": 3}, "fields": ["rows"]}, 200),
        ("chunks", {"identifier": "A"}, 200),
        ("context", {"identifier": "A"}, 200),
        ("schema", {"command": "infer", "note_type": "note"}, 200),
        ("man", {"page": "read"}, 200),
        ("graph", {"format": "dot"}, 200),
        ("orphans", {}, 200),
        ("resolve_links", {"path": "a.md", "links": [{"target": "b"}]}, 200),
        ("tidy", {}, 200),
        ("apply_tidy", {}, 200),
        ("search_times", {}, 200),
        ("project", {"command": "recent"}, 200),
        ("move", {"path": "x", "destination": "y"}, 200),
        ("delete", {"identifier": "B"}, 200),
        ("create_snapshot", {"name": "mark"}, 200),
        ("history", {"identifier": "B"}, 200),
        ("history", {"identifier": "B", "command": "diff"}, 200),
        ("history", {"identifier": "B", "command": "restore"}, 200),
        ("list_snapshots", {}, 200),
        ("browse_snapshot", {"snapshot": "mark"}, 200),
        ("restore_snapshot", {"snapshot": "mark"}, 200),
        ("undo", {"agent": "nobody", "since": "1h"}, 200),
        ("activity", {"list_actors": True}, 200),
        ("changes", {}, 200),
        ("changes", {"cursor": "nonsense"}, 400),
        ("default_project", {}, 200),
        ("bind_folder", {"path": str(tmp_path / "vault")}, 200 if product.is_embedded else 403),
        ("rescan", {}, 200),
        ("reindex", {}, 200),
        ("status", {}, 200),
        ("project_info", {}, 200),
        ("doctor", {}, 200),
        ("remove_project", {"delete_notes": True}, 200),
    ]
    # The rest are about access, and are checked against the document in tests/teams.
    on_notes = {each.name for each in OPERATIONS if each.rights != "manage"} - {
        "whoami",
        "list_workspaces",
        "create_ticket",
    }
    assert {call[0] for call in calls} == on_notes | {"remove_project"}
    for operation, arguments, status in calls:
        route = document["paths"][f"/api/v1/{operation}"]["post"]
        validate(
            document, route["requestBody"], arguments | ({} if operation == "man" else {"project": name})
        )
        reply = http.post(f"/api/v1/{operation}", json={"project": name, **arguments})
        assert reply.status_code == status, reply.text
        validate(document, route["responses"]["200" if status == 200 else "default"], reply.json())


def test_a_blob_goes_up_and_comes_back_within_its_project(project, product, http):
    data, other = bytes(range(256)) * 9000, product.new_project()
    blob = http.put("/api/v1/blobs", params={"project": project.name}, content=data).json()
    assert blob == {"checksum": hashlib.sha256(data).hexdigest(), "size": len(data)}
    assert http.get(f"/api/v1/blobs/{blob['checksum']}", params={"project": project.name}).content == data
    for owner, checksum in [(other, blob["checksum"]), (project, "no%00sum")]:
        assert (
            http.get(f"/api/v1/blobs/{checksum}", params={"project": owner.name}).json()["error"]
            == "NOT_FOUND"
        )
    assert http.put("/api/v1/blobs", content=b"x").json()["error"] == "INVALID_ARGUMENT"
    other.remove()


def test_a_bad_body_route_or_method_gets_a_refusal(http):
    for body in (b"{", b"[]", b"\xff", b'{"page": NaN}', b"[" * 5000):
        reply = http.post("/api/v1/list", content=body)
        assert (reply.status_code, reply.json()["error"]) == (400, "INVALID_ARGUMENT")
    for path, status, error in [
        ("/api/v1/nothing", 404, "NOT_FOUND"),
        ("/api/v1/list", 405, "INVALID_ARGUMENT"),
    ]:
        reply = http.get(path)
        assert (reply.status_code, reply.json()["error"]) == (status, error)


def test_an_idempotency_key_stands_in_for_a_request_id(project, http):
    append = {"project": project.name, "identifier": "log.md", "command": "append", "content": "- once"}
    replies = [
        http.post("/api/v1/edit", json=append, headers={"idempotency-key": "k"}).json() for _ in range(2)
    ]
    assert replies[0] == replies[1]
    assert project.stored("log.md").count(b"once") == 1
