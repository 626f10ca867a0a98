"""Hooks on a laptop whose project name `project set-cloud` has given to a team's project."""

import json
from contextlib import closing
from dataclasses import replace

import pytest

from scrubjay.client.home import Home
from scrubjay.client.login import Login, save_login
from scrubjay.client.routes import changing_routes
from tests.teams.team import Team

MESSAGES = [{"role": "user", "text": "Make the orders client retry. We chose tenacity for it."}]


@pytest.mark.full
def test_hooks_follow_a_name_to_the_team_only_once_trusted_and_never_fall_back(product, new_home, tmp_path):
    laptop = new_home()
    home = Home(laptop.home, laptop.home)

    def hook(name):
        given = {"session_id": "one", "cwd": str(tmp_path), "messages": MESSAGES, "trigger": "manual"}
        done = laptop.run("hook", name, "--harness", "pi", stdin=json.dumps(given).encode())
        assert done.returncode == 0
        return done.stdout + done.stderr

    with closing(Team(product)) as team:
        team.project("shop", {"Ours.md": "- [ ] Harvest the leeks\n"})
        team.settle()
        personal = laptop.agent.call("project", command="create", name="shop")["results"][0]["id"]
        laptop.cli("hook", "trust", tmp_path, "--project", "shop")
        save_login(home, Login(team.url, team.owner.key))
        laptop.cli("project", "set-cloud", "shop")
        assert f"now leads to 'shop' on {team.url}" in hook("stop")

        assert team.url in laptop.cli("hook", "trust", tmp_path)
        assert hook("stop").startswith("Saved")
        assert all(each in hook("session-start") for each in ("Harvest the leeks", "We chose tenacity"))
        assert team.owner.call("search", project="shop", note_types=["checkpoint"])["results"]

        with changing_routes(home) as routes:
            routes[:] = [replace(route, id="0123") for route in routes]
        assert "now means another project" in hook("stop")
        laptop.cli("project", "set-local", "shop")
        assert "now leads to 'shop' on this computer" in hook("stop")
        assert laptop.agent.call("search", project=personal)["results"] == []
