"""A replica that was away while history was given up."""

import pytest

from scrubjay.api.backups import RESYNC
from scrubjay.api.forgetting import PRUNE_HISTORY, PURGE
from tests.cloud.helpers import on_server, one_profile
from tests.folders.helpers import ids


@pytest.mark.parametrize("has_new_epoch", [False, True], ids=["same epoch", "new epoch"])
def test_what_was_purged_or_deleted_does_not_come_back(ann, bob, shared, has_new_epoch):
    names = ["purged.md", "cleaned.md", "cleaned and moved.md", "deleted.md", "moved.md", "edited.md"]
    ann.synced({name: f"{name}\nsecret\n" for name in names})
    bob.synced()
    bob.write({"edited.md": "mine\n"})

    ann.synced({"cleaned.md": "clean\n", "cleaned and moved.md": "clean too\n"})
    for name in ("deleted.md", "edited.md"):
        shared.call("delete", identifier=name)
    for name in ("cleaned and moved.md", "moved.md"):
        shared.call("move", identifier=name, destination="old/")
    for name, keep_current in [("purged", False), ("cleaned", True), ("cleaned and moved", True)]:
        shared.product.rest(PURGE, project=shared.id, identifier=name, keep_current=keep_current)
    if has_new_epoch:
        shared.product.rest(RESYNC, project=shared.id)
    moved = ids(shared)["old/moved.md"]

    bob.write({"moved.md": "moved.md\nand edited\n"}).synced()
    expected = {"cleaned.md": "clean\n", "old/cleaned and moved.md": "clean too\n", "edited.md": "mine\n"}
    assert bob.files() == on_server(shared) == expected | {"old/moved.md": "moved.md\nand edited\n"}
    assert ids(shared)["old/moved.md"] == moved


@one_profile
def test_edits_to_a_pruned_version_are_kept_side_by_side(ann, bob, shared):
    ann.synced({"Plan.md": "a\nb\nc\nd\n"})
    bob.synced()
    ann.synced({"Plan.md": "A\nb\nc\nd\n"})
    assert shared.product.rest(PRUNE_HISTORY, project=shared.id, older_than="2999-01-01").versions == 1
    bob.synced({"Plan.md": "a\nb\nc\nD\n"})
    assert sorted(on_server(shared).values()) == ["A\nb\nc\nd\n", "a\nb\nc\nD\n"]
