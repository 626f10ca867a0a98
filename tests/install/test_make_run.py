"""`make run` as a newcomer types it, in a checkout that has nothing installed."""

import json
import re
import shlex
import subprocess

import pytest

from tests.support.agent import Agent

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]


@pytest.fixture
def make_run(checkout, user_env):
    yield lambda *variables, **env: subprocess.run(
        ["make", "run", *variables], cwd=checkout, env=user_env | env, capture_output=True, text=True
    )
    if (command := checkout / ".venv/bin/scrubjay").exists():
        for home in (checkout / ".demo/home", checkout.parent / "own home"):
            subprocess.run([command, "stop"], env=user_env | {"SCRUBJAY_HOME": str(home)}, check=True)


def cited(done, folder):
    """The file of the first hit, after checking that the lines it cites hold the text shown."""
    assert done.returncode == 0, done.stderr
    hit = re.search(r"^1\. .*?([^/\n]+\.md)#L(\d+)(?:-L?(\d+))?.*\n(.+)", done.stdout, re.MULTILINE)
    assert hit, done.stdout
    name, first, last, shown = hit.groups()
    [file] = folder.rglob(name)
    lines = file.read_text().splitlines()[int(first) - 1 : int(last or first)]
    assert re.findall(r"\w+", shown) == re.findall(r"\w+", " ".join(lines))
    return name


def after(heading, done):
    return done.stdout.partition(f"{heading}:\n")[2].splitlines()[0].strip()


def test_make_run_answers_from_the_sample_and_then_from_own_notes(make_run, checkout, user_env, tmp_path):
    sample = checkout / "examples/vault"
    first = make_run()
    assert cited(first, sample) == "Roll Back a Deploy.md"

    install = after("--undo takes it back)", first)
    subprocess.run(
        f"{install} --yes", shell=True, env=user_env | {"CLAUDE_CONFIG_DIR": str(tmp_path)}, check=True
    )
    server = json.loads((tmp_path / ".claude.json").read_text())["mcpServers"]["scrubjay"]
    with Agent([server["command"], *server["args"]], user_env | server["env"]) as agent:
        agent.call("write", title="Lunch", content="The team eats together on Fridays.")
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=checkout) == b""

    second = make_run()
    assert cited(second, sample) == "Roll Back a Deploy.md"
    assert "Installing" in first.stdout
    assert "Installing" not in second.stdout
    assert (checkout / ".demo/sample/Lunch.md").exists()
    stop = after("Stop the server", second)
    assert subprocess.check_output(stop, shell=True, env=user_env, text=True) == "Stopped.\n"

    notes, home = tmp_path / "Jo's notes", tmp_path / "own home"
    notes.mkdir()
    (notes / "Tea.md").write_text("A pot of tea costs $5.\n")
    (notes / "Parking.md").write_text("Bicycles go in the yard.\n")
    question = """what's "$5" here?"""
    own = make_run("NOTES=../Jo's notes", f"QUESTION={question}", SCRUBJAY_HOME=str(home))
    assert cited(own, notes) == "Tea.md"
    assert f"Question: {question}\n" in own.stdout
    assert f"SCRUBJAY_HOME={home}" in shlex.split(after("Stop the server", own))

    missing = make_run("NOTES=~/nowhere", HOME=str(tmp_path))
    assert missing.returncode != 0
    assert f"{tmp_path / 'nowhere'} is not one" in missing.stderr
