"""Keys that may only read, or that reach only some folders."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.journal import INLINE_BYTES
from scrubjay.client.sync import one_way
from scrubjay.client.sync.choices import OnConflict
from tests.teams.team import Team

FILES = {"agent/a.md": "one\ntwo\n", "agent/b.md": "b\n", "agent/c.md": "c\n", "board/pay.md": "pay\n"}


@pytest.fixture
def team(product):
    with closing(Team(product)) as team:
        team.notes = SimpleNamespace(product=product, id=team.project("notes", FILES)["id"])
        yield team


def revisions(team):
    return [each["file_path"] for each in team.owner.call("changes", project="notes")["revisions"]]


def test_a_read_only_key_follows_the_project_and_keeps_its_own_edits(team, laptop):
    reader = laptop(team.notes, key=team.key(read_only=True).key)
    reader.synced()
    (reader.folder / "agent/b.md").unlink()
    (reader.folder / "agent/c.md").rename(reader.folder / "c.md")
    mine = {"agent/a.md": "ONE\ntwo\n", "large.txt": "x" * (INLINE_BYTES + 1)}
    team.owner.call("edit", project="notes", identifier="agent/a.md", command="append", content="three")
    report = reader.write(mine).sync()
    assert ({each.file_path for each in report.skipped}, report.failed) == ({*mine, "c.md"}, [])
    assert reader.files()["agent/a.md"].split() == ["ONE", "two", "three"]
    assert set(reader.files()) == {*FILES, *mine, "c.md"}
    assert revisions(team) == [*FILES, "agent/a.md"]
    with pytest.raises(Refusal, match="read-only"):
        one_way.push(reader.target(), OnConflict.FAIL, dry_run=False)


def test_a_limited_key_syncs_its_folders_and_a_wider_one_brings_the_rest(team, laptop):
    limited = laptop(team.notes, key=team.key(folders=["Agent"]).key)
    report = limited.write({"agent/new.md": "new\n", "outside.md": "mine\n"}).sync()
    assert ([each.file_path for each in report.skipped], report.failed) == (["outside.md"], [])
    assert "board/pay.md" not in limited.files()
    assert revisions(team) == [*FILES, "agent/new.md"]

    limited.remote = laptop(team.notes, key=team.owner.key).client
    assert limited.synced({"agent/b.md": "edited\n"}) == [
        ("download", "board/pay.md"),
        ("upload", "agent/b.md"),
        ("upload", "outside.md"),
    ]
