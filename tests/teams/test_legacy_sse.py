"""MCP's legacy transport, and who may use a session."""

from contextlib import ExitStack

import httpx
import pytest

from scrubjay.api import headers
from tests.support.waiting import wait_until
from tests.teams.sse import Session

WRITE = {
    "name": "bm_write",
    "arguments": {"project": "notes", "title": "A", "content": "Leeks\u2028\r\nand 韭"},
}


def test_replies_come_on_the_stream_and_the_client_is_recorded(team):
    team.project("notes")
    agent = team.key()
    with Session(agent) as session:
        hello = {
            "protocolVersion": "2024-11-05",
            "capabilities": {},
            "clientInfo": {"name": "old", "version": "1"},
        }
        assert agent.send(session.path, "initialize", **hello).status_code == 202
        assert session.next()["result"]["protocolVersion"] == "2024-11-05"
        notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
        assert agent.http.post(session.path, json=notice).status_code == 202
        garbled = agent.http.post(session.path, content="{", headers={"content-type": "application/json"})
        assert (garbled.status_code, garbled.json()["error"]["code"]) == (400, -32700)
        agent.send(session.path, "tools/call", **WRITE)
        assert "Created A.md" in str(session.next())
        agent.send(session.path, "resources/read", uri="memory://notes/A")
        assert (
            session.next()["result"]["contents"][0]["text"] == agent.call("read", identifier="A")["content"]
        )
    assert agent.call("project", command="recent")["results"][0]["agent"] == "old"
    wait_until(lambda: agent.send(session.path, "ping").status_code == 404)


def test_a_session_is_its_callers_alone(team):
    team.project("notes")
    with Session(team.key()) as session:
        for other in (team.owner, team.server):
            assert other.send(session.path, "tools/call", **WRITE).status_code == 404
        assert team.holder("sj_wrong").send(session.path, "ping").status_code == 401
    with Session(team.owner) as session:
        for forged in (session.path[:-40], session.path + "x", "/sse/messages?session_id="):
            assert team.owner.send(forged, "tools/call", **WRITE).json()["error"] == "NOT_FOUND"
    assert team.owner.call("list")["results"] == []


@pytest.mark.parametrize("narrowing", [{headers.READ_ONLY: "1"}, {headers.PROJECT: "other"}])
def test_a_message_cannot_shed_the_streams_limits(team, narrowing):
    for name in ("notes", "other"):
        team.project(name)
    agent = team.key()
    with Session(agent, narrowing) as session:
        assert agent.send(session.path, "tools/call", **WRITE).status_code == 404
        agent.http.headers.update(narrowing)
        agent.send(session.path, "tools/call", **WRITE)
        assert session.next()["result"]["isError"]
    assert team.owner.call("list", project="notes")["results"] == []


@pytest.mark.parametrize("product", ["embedded"], indirect=True)
def test_a_key_has_few_streams_and_they_end_with_it(team):
    agent = team.key()
    with ExitStack() as sessions:
        first, *_ = (sessions.enter_context(Session(agent)) for _ in range(32))
        with pytest.raises(httpx.HTTPStatusError, match="429"), Session(agent):
            pass
        team.owner.call("revoke_key", key="agent")
        assert first.next() is None
