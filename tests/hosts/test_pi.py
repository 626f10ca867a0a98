"""The Pi extension, as `hook install` leaves it, in the real Pi and against a real server."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from devtools import node
from devtools.programs import program
from devtools.project import ROOT
from tests.hosts.pi_driver import Pi
from tests.support.product import COMMAND
from tests.support.project import write_files

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]

EXTENSION = ROOT / "services/scrubjay/hosts/pi"
REQUEST = "Please add retries to the payment client, since the gateway drops one call in fifty."
NOTES = {"Gateway.md": "- [limit] The gateway allows forty calls a second\n- [ ] Ask about quotas\n"}


@pytest.fixture(scope="module")
def modules():
    return node.packages(Path(__file__).with_name("pi")) / "node_modules"


@pytest.fixture
def start(modules, tmp_path):
    """Starts Pi in a workspace that has these settings."""

    def start_pi(project, settings, trust=True, encoding="utf-8", has_command=True):
        text = json.dumps({"project": project.name, **settings})
        folder = write_files(tmp_path / "work", {".pi/basic-memory.json": text.encode(encoding)})
        agent_folder = tmp_path / "home/.pi/agent"
        env = project.product.env | {"HOME": str(tmp_path / "home"), "PI_CODING_AGENT_DIR": str(agent_folder)}
        for words in [["install"], ["trust"]][: 1 + trust]:
            subprocess.run([COMMAND, "hook", *words, "--harness", "pi"], cwd=folder, env=env, check=True)
        path = [str(Path(COMMAND).parent)] * has_command + [os.defpath]
        command = [program("node"), modules / ".bin/pi"]
        pi = Pi(command, folder, agent_folder, env | {"PATH": os.pathsep.join(path)})
        return cleanup.enter_context(closing(pi))

    with ExitStack() as cleanup:
        yield start_pi


def test_it_passes_a_strict_type_check(modules, tmp_path):
    folder = shutil.copytree(EXTENSION, tmp_path / "extension")
    (folder / "node_modules").symlink_to(modules)
    flags = "--noEmit --strict --skipLibCheck --module nodenext --allowImportingTsExtensions --types node"
    command = [modules / ".bin/tsc", *flags.split(), "index.ts"]
    done = subprocess.run(command, cwd=folder, env=node.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_conversation_is_briefed_saved_and_picked_up_again(start, project):
    project.put(NOTES)
    project.settle()
    pi = start(project, {"captureFolder": "pi/log"})

    edit = ("write", {"path": "retry.py", "content": "pass\n"})
    reply = "We decided to use exponential backoff for retries.\n\nNext, add jitter to the delay."
    assert pi.prompt(REQUEST, edit, reply) == []
    assert pi.context.count("Ask about quotas") == 1
    [path] = [each for each in project.paths() if each.startswith("pi/log/")]
    checkpoint = project.stored(path).decode()
    assert all(text in checkpoint for text in [REQUEST, "exponential backoff", "`retry.py`", "add jitter"])

    pi.prompt("What is the limit?", ("bm_recall", {"query": "gateway calls a second"}))
    assert "forty calls a second" in pi.tool_result
    assert json.dumps(pi.model.requests[-2]["messages"]).count("Ask about quotas") == 1

    pi.send("compact")
    pi.prompt("Go on.")
    assert "This conversation's checkpoint" in pi.context
    assert "exponential backoff" in pi.context

    pi.send("new_session")
    pi.prompt("Where were we?")
    assert "Last checkpoint" in pi.context
    assert REQUEST in pi.context
    assert sorted(project.paths()) == ["Gateway.md", path]


def test_with_nothing_automatic_the_commands_and_tools_still_work(start, bound):
    project = bound()
    project.put(NOTES)
    project.settle()
    settings = {"autoRecall": False, "autoCapture": False, "transport": "mcp"}
    pi = start(project, settings, encoding="utf-16")

    [status] = pi.prompt("/bm-status")
    assert all(text in status for text in ["Pi: on", project.name, "transport: mcp", "autoCapture: false"])
    pi.prompt(REQUEST)
    pi.send("compact")
    pi.prompt("Go on.")
    assert "quotas" not in json.dumps(pi.model.requests)
    assert project.paths() == ["Gateway.md"]

    pi.prompt("/bm-recall gateway calls a second")
    pi.prompt("Save this.", ("bm_capture", {}))
    assert "forty calls a second" in pi.context
    [path] = set(project.paths()) - {"Gateway.md"}
    assert path in pi.tool_result
    [saved] = pi.prompt("/bm-capture")
    assert saved.startswith(f"Saved the checkpoint {path}")

    pi.prompt("Read it.", ("mcp__scrubjay__bm_read", {"identifier": "Gateway"}))
    assert "Ask about quotas" in pi.tool_result


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ({"transport": "mcp"}, {"trust": False}, "you have not trusted it"),
        ({"autoCapture": "false"}, {}, "autoCapture must be true or false"),
        ({}, {"has_command": False}, "not on PATH"),
    ],
)
def test_pi_works_on_without_memory_and_says_why(start, bound, settings, options, cause):
    project = bound()
    project.put(NOTES)
    pi = start(project, settings, **options)

    assert cause in pi.prompt(REQUEST)[0]
    assert pi.send("get_last_assistant_text")["text"] == "Done."
    assert "quotas" not in json.dumps(pi.model.requests)
    assert "mcp__scrubjay" not in json.dumps(pi.model.requests)
    assert project.paths() == ["Gateway.md"]
    assert cause in pi.prompt("/bm-status")[-1]
