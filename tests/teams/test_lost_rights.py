"""A request that began before its sender lost a right does not get to use it."""

import json
import socket
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPResponse

import pytest

from scrubjay.api.accounts import ADD_MEMBER
from scrubjay.api.errors import Refusal
from scrubjay.api.keys import CREATE_KEY, REVOKE_KEY
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import migrate
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.gate import Gate
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.teams.workspaces import ensure_default
from scrubjay.runtime.settings import Settings

WRITE = {"title": "Late", "content": "x"}
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "bm_write", "arguments": WRITE}}


@contextmanager
def held_back(holder, path, arguments):
    """Sends a request's headers, waits until they are admitted, and yields what sends the body."""
    body, url = json.dumps(arguments).encode(), holder.http.base_url
    headers = {**holder.http.headers, "host": url.host, "content-type": "application/json"}
    headers |= {"content-length": len(body), "expect": "100-continue"}
    lines = [f"POST {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    with socket.create_connection((url.host, url.port), 60) as connection:
        connection.sendall("\r\n".join(lines).encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")

        def finish():
            connection.sendall(body)
            with closing(HTTPResponse(connection)) as reply:
                reply.begin()
                return reply.status, reply.read().decode()

        yield finish


@pytest.mark.parametrize(("path", "arguments"), [("/api/v1/write", WRITE), ("/mcp", CALL)])
def test_rights_are_those_of_the_moment_when_the_body_arrives(team, path, arguments):
    team.project("notes")
    ann = team.person("ann", "editor")
    with held_back(ann, path, arguments) as finish:
        team.owner.call("add_member", name="ann", role="viewer")
        assert "FORBIDDEN" in finish()[1]
    with held_back(ann, path, arguments) as finish:
        team.owner.call("add_member", name="ann", role="editor")
        team.owner.call("revoke_key", key="laptop")
        assert finish()[0] == 401
    assert team.owner.call("list")["results"] == []
    with held_back(team.key(rate_limit=1), path, arguments) as finish:
        team.owner.call("remove_member", name="ann")
        assert "created" in finish()[1].lower()


@pytest.mark.parametrize(
    ("operation", "loss"), [(ADD_MEMBER, {"name": "ann", "role": "editor"}), (REVOKE_KEY, {"key": "laptop"})]
)
def test_a_replica_that_remembers_an_admin_lets_them_change_no_access(tmp_path, operation, loss):
    def call(caller, operation, **arguments):
        return Operations(backend, caller).call(operation, operation.arguments.parse(arguments))

    with closing(Catalog(None, tmp_path / "catalog.db")) as catalog:
        migrate(catalog)
        gate = Gate(catalog, Settings(), ensure_default(catalog), "local key", None)
        backend = Backend(Settings(), catalog, gate, ingest=None, search=None, backups=None)
        administrator = partial(call, gate.folder_sync())
        administrator(ADD_MEMBER, name="ann", role="admin")
        key = administrator(CREATE_KEY, name="laptop", member="ann", manage=True).key
        remembered = partial(call, gate.admit(gate.look_up(key), {}, ""))
        remembered(ADD_MEMBER, name="friend", role="admin")
        administrator(operation, **loss)
        with pytest.raises(Refusal, match="has just changed"):
            remembered(ADD_MEMBER, name="ann", role="admin")
        with pytest.raises(Refusal, match="has just changed"):
            remembered(CREATE_KEY, name="spare", member="friend", manage=True)
