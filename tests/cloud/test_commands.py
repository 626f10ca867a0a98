"""The commands, as people run them."""

import json
import os
import shutil
import subprocess
import uuid

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.client.sync import policies
from scrubjay.client.sync.bindings import Bindings
from scrubjay.client.sync.bound import BoundFolders
from tests.cloud.helpers import on_server, one_profile
from tests.folders.helpers import notes, posix_only
from tests.support.project import Project


def test_one_person_adds_a_project_and_another_joins_it(product, laptop):
    name = f"p{uuid.uuid4().hex[:8]}"
    project = Project(product, name, name, None)
    ann, bob = laptop(project).write({"a.md": "a\n"}), laptop(project)
    ann.run("project", "add", name, ann.folder, "--no-wait")
    bob.folder.rmdir()
    assert "downloaded: a.md" in bob.run("project", "add", name, bob.folder).stdout
    assert "uploaded: b.md" in bob.write({"b.md": "b\n"}).run("cloud", "push", "--name", name).stdout
    assert ann.json("cloud", "sync")["changes"] == [{"action": "download", "file_path": "b.md", "to": None}]
    assert ann.files() == bob.files() == on_server(project)
    project.remove()


@pytest.mark.full
def test_every_command_with_a_saved_login(product, laptop, tmp_path):
    name = f"p{uuid.uuid4().hex[:8]}"
    project = Project(product, name, name, None)
    ann = laptop(project).write({"a.md": "a\n", "private/b.md": "b\n"})
    del ann.product.env["SCRUBJAY_URL"], ann.product.env["SCRUBJAY_API_KEY"]
    assert "cloud login" in ann.run("cloud", "pull", "-p", name, exits=1).stderr
    assert ann.product.cli("cloud", "login", product.url, "--key", stdin=product.key.encode())
    assert "cloud sync --project NAME FOLDER" in ann.run("cloud", "sync", exits=1).stderr
    ann.run("project", "add", name, ann.folder, "--cloud", "--no-wait")
    assert "in step" in ann.run("cloud", "check").stdout

    project.call("edit", identifier="a.md", command="append", content="theirs")
    assert "changed on both sides: a.md" in ann.write({"a.md": "x\n"}).run("cloud", "check", exits=1).stdout
    assert "--on-conflict" in ann.run("cloud", "pull", exits=1).stderr
    assert ann.json("cloud", "pull", "--on-conflict", "keep-cloud", "--dry-run")["dry_run"]
    ann.run("cloud", "push", "--on-conflict", "keep-local")
    assert len(ann.json("cloud", "pull", "-p", name, tmp_path / "absent", "--dry-run")["changes"]) == 2
    assert not (tmp_path / "absent").exists()

    ann.write({".scrubjayignore": "private/\n"})
    assert "private/b.md" in ann.run("prune", "--dry-run").stdout
    refused = ann.run("prune", exits=1).stderr
    assert ("private/b.md" in refused, "--yes" in refused, len(on_server(project))) == (True, True, 2)
    ann.run("prune", "--yes")
    (tmp_path / "c.md").write_text("c\n")
    ann.run("cloud", "upload", tmp_path / "c.md", "-p", name)
    assert on_server(project) == {"a.md": "x\n", "c.md": "c\n"}

    assert "overlaps" in ann.run("project", "add", "other", ann.folder / "private", "--cloud", exits=1).stderr
    assert "cloud sync --project" in ann.run("project", "add", name, ann.folder, "--cloud", exits=1).stderr
    project.remove()
    assert "cloud unbind" in ann.run("cloud", "sync", exits=1).stderr
    ann.run("cloud", "unbind", ann.folder)
    ann.run("cloud", "upload", ann.folder, "-p", name, "--create-project")
    assert on_server(project) == {"a.md": "x\n"}
    assert not (ann.product.home / "server.json").exists(), "the embedded server was started"
    project.remove()


@posix_only
@one_profile
def test_a_hold_names_the_flag_or_asks_on_a_terminal(ann, shared):
    ann.synced(notes(3))
    shutil.rmtree(ann.folder)
    assert "--confirm-deletions" in ann.run("cloud", "sync", "-p", shared.id, ann.folder, exits=1).stderr
    assert not ann.folder.exists()
    ann.folder.mkdir()
    for answer, status, left in ((b"\n", 1, 3), (b"y\n", 0, 0)):
        ours, theirs = os.openpty()
        with ann.start("cloud", "sync", stdin=theirs, stdout=theirs, stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            while b"[y/N]" not in shown:
                shown += os.read(ours, 4096)
            os.write(ours, answer)
        os.close(ours)
        assert (process.returncode, len(on_server(shared))) == (status, left)


@one_profile
def test_a_second_sync_waits_for_the_first(ann, shared):
    target = ann.write(notes(3)).target()
    with target.opened(policies.two_way(target.account)) as engine:
        second = ann.start("cloud", "sync", "--json", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert b"Waiting for another sync" in second.stderr.readline()
        assert shared.revisions() == []
        engine.rescan()
    assert json.loads(second.communicate()[0])["results"][0]["changes"] == []
    assert (second.returncode, len(shared.revisions())) == (0, 3)


@one_profile
def test_a_folder_cannot_sync_with_both_the_embedded_server_and_a_team(ann, shared):
    target = ann.write({"sub/a.md": "a\n"}).target()
    embedded = Bindings(target.home.sync_state, "embedded")
    embedded.record("personal", ann.folder / "sub")
    with pytest.raises(Refusal, match="embedded server"):
        ann.sync()
    assert shared.revisions() == []

    embedded.drop("personal")
    ann.synced()
    with pytest.raises(Refusal, match="cloud unbind"):
        BoundFolders(ann.client, target.home.sync_state, target.home.root).check(str(ann.folder / "sub"))
