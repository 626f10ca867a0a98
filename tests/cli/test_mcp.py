import json

import pytest

from tests.support.agent import Refused
from tests.support.product import Product

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}


def test_project_locks_the_connection(embedded, bound, tmp_path):
    mine, other = bound(), bound(tmp_path / "other")
    with embedded.connect("--project", mine.name) as agent:
        assert agent.call("write", title="Here", content="x")["project"] == mine.name
        with pytest.raises(Refused, match="NOT_FOUND"):
            agent.call("list", project=other.name)


def test_read_only_offers_and_allows_no_write(embedded, bound):
    project = bound()
    with embedded.connect("--read-only") as agent:
        offered = {tool["name"] for tool in agent.request("tools/list")["tools"]}
        assert {"bm_read", "bm_write", "bm_edit", "bm_move", "bm_delete"} & offered == {"bm_read"}
        with pytest.raises(Refused, match="FORBIDDEN"):
            agent.call("write", project=project.name, title="No", content="x")
    assert project.paths() == []


@pytest.mark.parametrize(("transport", "path"), [("streamable-http", "/mcp"), ("sse", "/sse")])
def test_an_http_transport_prints_the_address_but_not_the_key(embedded, transport, path):
    printed = embedded.cli("mcp", "--transport", transport)
    assert f"URL: {embedded.url}{path}\n" in printed
    assert embedded.key not in printed


def test_the_bridge_answers_bad_lines_and_imports_nothing_heavy(embedded):
    assert embedded.server
    timed = Product(embedded.home, {"PYTHONPROFILEIMPORTTIME": "1"})
    requests = [
        ("initialize", HELLO),
        ("tools/call", {"name": "bm_project", "arguments": {"command": "list"}}),
    ]
    lines = [json.dumps({"jsonrpc": "2.0", "id": name, "method": name, "params": p}) for name, p in requests]
    done = timed.run("mcp", stdin="\n".join(["not json", "[]", *lines]).encode())
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply.get("error", {}).get("code") for reply in replies] == [-32700, -32600, None, None]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"scrubjay", "pydantic", "mcp", "httpx"} == {"scrubjay"}


@pytest.mark.parametrize("transport", ["stdio", "streamable-http"])
def test_an_empty_project_is_refused(embedded, transport):
    done = embedded.run("mcp", "--project", "", "--transport", transport)
    assert done.returncode == 1
    assert "--project is empty" in done.stderr
