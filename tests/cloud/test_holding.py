"""A loss that looks like an accident stops and asks, in either direction."""

import os
import shutil

import pytest

from scrubjay.client.sync import one_way
from scrubjay.client.sync.choices import OnConflict
from tests.cloud.helpers import on_server, one_profile
from tests.folders.conftest import AS_A_USER
from tests.folders.helpers import notes, posix_only

FILES = notes(12) | notes(3, "beds/")


def emptied(folder):
    shutil.rmtree(folder)
    folder.mkdir()


def mostly_deleted(folder):
    for name in notes(11):
        (folder / name).unlink()


@one_profile
@pytest.mark.parametrize(
    ("files", "lose"),
    [(FILES, shutil.rmtree), (FILES, emptied), (notes(1), emptied), (FILES, mostly_deleted)],
)
def test_a_loss_here_is_held_until_it_is_confirmed(ann, shared, files, lose):
    ann.synced(files)
    lose(ann.folder)
    was_there = ann.folder.exists()
    for _ in range(2):
        assert "--confirm-deletions" in ann.sync().held
    assert (on_server(shared), ann.folder.exists()) == (files, was_there)
    assert ann.sync(confirm=True).held is None
    assert on_server(shared) == ann.files() != files


@one_profile
def test_pull_fills_an_emptied_folder_and_ends_the_hold(ann, shared):
    ann.synced(FILES)
    emptied(ann.folder)
    assert "cloud pull" in ann.sync().held
    one_way.pull(ann.target(), OnConflict.FAIL, dry_run=False)
    assert (ann.synced(), ann.files()) == ([], FILES)


@one_profile
@pytest.mark.parametrize("is_meant", [True, False])
def test_a_loss_on_the_server_is_held_however_the_project_grows(ann, bob, shared, is_meant):
    ann.synced(FILES)
    bob.synced()
    mostly_deleted(ann.folder)
    ann.sync(confirm=True)
    ann.synced(notes(20, "new/"))
    for _ in range(2):
        assert "11 files were deleted on the server" in bob.sync().held
        assert bob.files() == FILES | notes(20, "new/")
    if is_meant:
        bob.sync(confirm=True)
    else:
        one_way.upload(bob.target(), "", OnConflict.FAIL, dry_run=False)
    assert bob.synced() == []
    assert bob.files() == on_server(shared)
    assert ("note 0.md" in bob.files()) is not is_meant


@one_profile
def test_a_large_move_on_the_server_is_a_loss_only_if_it_leads_out_of_sight(ann, shared):
    ann.synced(notes(12, "old/"))
    shared.call("move", path="old", destination="new")
    assert {action for action, _ in ann.synced()} == {"move-local"}
    ann.write({".scrubjayignore": "attic/\n"})
    shared.call("move", path="new", destination="attic")
    assert "12 files were deleted on the server" in ann.sync().held


@posix_only
def test_sync_unreadable(ann, shared):
    ann.synced(FILES)
    ann.product.command[:0] = AS_A_USER if os.geteuid() == 0 else []
    (ann.folder / "beds").chmod(0)
    try:
        report = ann.write({"new.md": "new\n"}).json("cloud", "sync", exits=1)
    finally:
        (ann.folder / "beds").chmod(0o700)
    assert "3 files are in folders that cannot be read" in report["held"]
    assert on_server(shared) == FILES | {"new.md": "new\n"}
    assert ann.synced() == []
