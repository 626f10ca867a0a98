"""A file that breaks the parser is parked, and the files that came with it are indexed."""

import subprocess
import sys

import pytest

from scrubjay.catalog.backlog import MAX_ATTEMPTS
from tests.safety.garden import NOTES, is_found_both_ways
from tests.support.product import Product
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.cluster, pytest.mark.full]

# No real file is known to do either, so the real service gets a parser with two faults.
FRAGILE = """
import os, signal
from scrubjay.cli import main
from scrubjay.parse import service

def parse_note(path, text, *others, real=service.parse_note):
    if "hemlock" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "nettle" in text:
        raise ValueError("it stings")
    return real(path, text, *others)

service.parse_note = parse_note
main()
"""


def test_files_that_raise_or_kill_the_process_are_parked(servers, team_project, without, tmp_path):
    env = Product(tmp_path, servers.env).env
    command, started = [sys.executable, "-c", FRAGILE, "serve", "--service", "parse"], []

    def is_done():
        if not started or started[-1].poll() is not None:
            started.append(subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL))
        return not any(team_project.status().pending.values())

    with without("parse"):
        team_project.put({"Hemlock.md": "hemlock", "Nettle.md": "nettle", **NOTES})
        try:
            wait_until(is_done, 150)
        finally:
            started[-1].kill()
            started[-1].wait()
    assert len(started) <= MAX_ATTEMPTS + 1
    reasons = {problem.file_path: problem.reason for problem in team_project.status().problems}
    assert reasons.keys() == {"Hemlock.md", "Nettle.md"}
    assert "the service stopped" in reasons["Hemlock.md"]
    assert "ValueError: it stings" in reasons["Nettle.md"]
    assert is_found_both_ways(team_project)
    assert team_project.stored("Hemlock.md") == b"hemlock"

    team_project.call("write", identifier="Hemlock.md", content="parsley", overwrite=True)
    assert [problem.file_path for problem in team_project.settle().problems] == ["Nettle.md"]
    assert team_project.found("parsley") == ["Hemlock.md"]
