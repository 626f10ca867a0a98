"""The Claude Code plugin: what its files say is run as the host would run it."""

import json
import os
import subprocess
from pathlib import Path

from devtools.project import ROOT
from scrubjay import __version__
from scrubjay.cli.skills import shipped
from tests.support.agent import Agent
from tests.support.product import COMMAND
from tests.support.project import write_files

[ENTRY] = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())["plugins"]
FOLDER = ROOT / ENTRY["source"]
PLUGIN = json.loads((FOLDER / ".claude-plugin/plugin.json").read_text())


def test_the_marketplace_leads_to_this_release_and_its_skills():
    # Claude Code updates an installed plugin only when its version changes.
    assert (PLUGIN["name"], PLUGIN["version"]) == (ENTRY["name"], __version__)
    assert sorted(skill.parent.name for skill in FOLDER.glob("skills/*/SKILL.md")) == list(shipped())


def test_its_hooks_save_and_brief_and_its_server_answers(bound, tmp_path):
    project = bound()
    request = "Please add retries to the payment client, since the gateway drops one call in fifty."
    entry = {"type": "user", "message": {"role": "user", "content": request}}
    folder = write_files(tmp_path / "work", {"log.jsonl": json.dumps(entry) + "\n"})
    path = os.pathsep.join([str(Path(COMMAND).parent), os.defpath])
    env = project.product.env | {"PATH": path, "HOME": str(tmp_path)}
    project.product.cli("hook", "trust", folder, "--project", project.name)

    def fire(event, conversation):
        [[hook]] = [group["hooks"] for group in PLUGIN["hooks"][event]]
        given = {"session_id": conversation, "cwd": str(folder), "transcript_path": str(folder / "log.jsonl")}
        return subprocess.check_output(hook["command"], shell=True, env=env, input=json.dumps(given).encode())

    fire("PreCompact", "first")
    fire("Stop", "second")
    assert request in json.loads(fire("SessionStart", "third"))["hookSpecificOutput"]["additionalContext"]

    server = PLUGIN["mcpServers"]["scrubjay"]
    with Agent([server["command"], *server["args"]], env) as agent:
        assert len(agent.call("list", project=project.name, glob="**/*.md")["results"]) == 2
