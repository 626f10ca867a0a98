"""What the page for connecting an agent shows is pasted into a real shell, and leads to the project."""

import json
import os
import subprocess
import tomllib
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from scrubjay.api.hosts.known import HOSTS
from tests.support.agent import Agent
from tests.support.product import COMMAND
from tests.support.sessions import browser_with, session_cookie
from tests.teams.team import Team
from tests.web.admin_pages import copied, get

AWKWARD = """Ann's "café" $(echo x) `y`; <b>&"""
embedded_only = pytest.mark.parametrize("product", ["embedded"], indirect=True)


@pytest.fixture
def team(product):
    with closing(Team(product)) as team:
        team.project("other")
        yield team


@pytest.fixture
def board(team):
    return team.project(AWKWARD, {"Plan.md": "Harvest early.\n"})["id"]


@pytest.mark.full
def test_the_commands_run_and_the_agent_reaches_the_project(team, board, tmp_path):
    """On the embedded profile the reader has the local key, and so needs no login."""
    env = {"HOME": str(tmp_path), "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.defpath}"}
    env |= {name: os.environ[name] for name in ["PYTHONPATH"] if name in os.environ}
    with browser_with(team.url, session_cookie(team.url, key=team.server.key)) as browser:
        page = browser.get("/connect", params={"host": "cursor", "project": board, "read_only": "true"})

    def paste(command, typed=""):
        done = subprocess.run(["sh", "-c", command], env=env, input=typed, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    if not team.product.is_embedded:
        paste(copied(page, "log-in"), team.key().key)
    paste(copied(page, "install") + " --yes")
    installed = json.loads((tmp_path / ".cursor/mcp.json").read_text())["mcpServers"]["scrubjay"]
    by_hand = json.loads(copied(page, "entry"))["mcpServers"]["scrubjay"]
    assert installed == by_hand | {"command": COMMAND}
    with Agent([by_hand["command"], *by_hand["args"]], env | by_hand["env"]) as agent:
        assert "Harvest early." in agent.text("read", identifier="Plan")
        assert "bm_write" not in {tool["name"] for tool in agent.request("tools/list")["tools"]}


@embedded_only
def test_every_host_gets_settings_in_its_own_format(team, board):
    for name, host in HOSTS.items():
        page = get(team.owner, "/connect", host=name, project=board)
        settings = (tomllib if name == "codex" else json).loads(copied(page, "entry"))
        entry = settings[host.servers_field]["scrubjay"]
        assert entry.get("args", entry["command"])[-1] == f"{team.name}/{AWKWARD}"
        assert entry[host.env_field] == {"SCRUBJAY_URL": team.url}
        assert str(team.product.home) not in page.text
    assert get(team.owner, "/connect", host="nonesuch").status_code == 400


@embedded_only
def test_the_address_and_headers_lead_to_the_project(team, board):
    page = get(team.owner, "/connect", project=board, read_only="true")
    lines = copied(page, "headers").replace("YOUR_KEY", team.key().key).splitlines()
    headers = dict(line.split(": ") for line in lines) | {"accept": "application/json, text/event-stream"}

    def call(tool, **arguments):
        params = {"name": tool, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return httpx.post(copied(page, "endpoint"), json=message, headers=headers, trust_env=False).text

    assert "Harvest early." in call("bm_read", identifier="Plan")
    assert "read-only" in call("bm_write", identifier="New", content="New.")
