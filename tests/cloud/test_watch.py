"""`cloud sync --watch`."""

import shutil
import subprocess
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from tests.cloud.helpers import on_server, one_profile, relayed
from tests.folders.helpers import eventually, notes, posix_only
from tests.support.waiting import wait_until
from tests.teams.team import Team

pytestmark = posix_only


@contextmanager
def watching(laptop):
    """Yields the process, and a function that waits until it has said something."""
    log = laptop.place / "log"
    command = ["cloud", "sync", "--watch", "-p", laptop.project, laptop.folder]
    with (
        log.open("wb") as output,
        laptop.start(*command, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process,
    ):
        try:
            yield process, lambda text, times=1: wait_until(lambda: log.read_text().count(text) >= times)
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text()


@one_profile
def test_changes_travel_both_ways_until_it_is_stopped(ann, shared):
    with watching(ann.write({"a.md": "a\n"})) as (process, says):
        says("uploaded: a.md")
        ann.write({"b.md": "b\n"})
        shared.put({"c.md": "c\n"})
        says("uploaded: b.md")
        says("downloaded: c.md")
        assert ann.files() == on_server(shared)
    assert process.returncode == 0


@pytest.mark.full
def test_it_outlasts_outages_and_an_unmounted_folder(shared, laptop):
    with relayed(shared.product.url) as line:
        ann, line.is_up = laptop(shared, line.url).write(notes(3)), False
        with watching(ann) as (process, says):
            says("will retry")
            line.is_up = True
            says("3 uploaded")
            assert "--watch" in ann.run("cloud", "sync", exits=1).stderr
            ann.run("cloud", "check")

            line.is_up = False
            ann.write({"mine.md": "written offline\n"})
            shared.put({"theirs.md": "theirs\n"})
            says("will retry", 2)
            line.is_up = True
            says("uploaded: mine.md")
            says("downloaded: theirs.md")

            before = on_server(shared)
            away = shutil.move(ann.folder, ann.place / "away")
            says("--confirm-deletions")
            shutil.move(away, ann.folder)
            ann.write({"back.md": "back\n"})
            eventually(lambda: on_server(shared) == before | {"back.md": "back\n"})
            assert process.poll() is None


@pytest.mark.full
def test_it_waits_out_a_rate_limit_and_ends_with_its_key(product, laptop):
    with closing(Team(product)) as team:
        project = SimpleNamespace(product=product, id=team.project("notes", notes(6))["id"])
        slow = team.key(rate_limit=240)
        with relayed(team.url) as line:
            ann = laptop(project, line.url, slow.key)
            line.on_answer = lambda: len(line.requests) == 3 and drain(slow)
            with watching(ann) as (process, says):
                says("6 downloaded")
                assert sum(request.startswith("blobs") for request in line.requests) > 6, "none was repeated"
                team.server.call("revoke_key", key=slow.key, workspace=team.name)
                assert process.wait(60) == 1
                says("FORBIDDEN")


def drain(holder):
    while holder.post("whoami").status_code != 429:
        pass
