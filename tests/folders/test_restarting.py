"""The server stops, is killed, or loses its sync state."""

import shutil
import threading

import pytest

from tests.folders.helpers import append, eventually, has_paths, heads, held, ids, notes, problems
from tests.support.agent import Refused
from tests.support.project import read_files, write_files

SHORT_LEASES = {"SCRUBJAY_LEASE_SECONDS": "2"}


def test_changes_made_while_the_server_is_down(new_home, tmp_path):
    product = new_home(env=SHORT_LEASES)
    files = {"edited.md": "old\n", "renamed.md": "same\n", "deleted.md": "bye\n"} | notes(3, "drive/")
    project = product.new_project(write_files(tmp_path / "vault", files))
    before = ids(project)
    product.kill()
    write_files(project.folder, {"edited.md": "new\n", "added.md": "hi\n", ".scrubjay-tmp-0-0": "half a wri"})
    (project.folder / "renamed.md").rename(project.folder / "new name.md")
    (project.folder / "deleted.md").unlink()
    shutil.rmtree(project.folder / "drive")

    has_paths(project, ["edited.md", "new name.md", "added.md", *notes(3, "drive/")])
    assert read_files(project.folder) == {
        "edited.md": b"new\n",
        "new name.md": b"same\n",
        "added.md": b"hi\n",
    }
    assert project.stored("edited.md") == b"new\n"
    assert ids(project)["new name.md"] == before["renamed.md"]
    assert "drive" in held(project)


@pytest.mark.full
def test_a_kill_among_writes_loses_nothing_and_leaves_no_litter(new_home, tmp_path):
    product = new_home(env=SHORT_LEASES)
    project = product.new_project(write_files(tmp_path / "vault", {"Log.md": "- start\n"}))
    acknowledged, done = [], threading.Event()

    def write():
        for number in range(10**6):
            try:
                append(project, "Log.md", f"- line {number}")
                acknowledged.append(f"- line {number}")
            except Refused as refusal:
                if refusal.code not in ("OUTCOME_UNKNOWN", "UNAVAILABLE"):
                    raise
            if done.is_set():
                return

    writer = threading.Thread(target=write)
    writer.start()
    try:
        eventually(lambda: len(acknowledged) > 20)
        product.kill()
        so_far = len(acknowledged)
        eventually(lambda: len(acknowledged) > so_far + 5)
    finally:
        done.set()
        writer.join()
    project.settle()
    lines = project.stored("Log.md").decode().splitlines()
    assert [line for line in lines if line in acknowledged] == acknowledged
    assert list(read_files(project.folder)) == list(heads(project)) == ["Log.md"]
    assert problems(project) == {}
