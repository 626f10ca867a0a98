"""A tool's write and the folder."""

import hashlib
import stat

import pytest

from scrubjay.api.journal import COMMIT
from tests.folders.helpers import (
    append,
    eventually,
    has_paths,
    heads,
    ids,
    notes,
    posix_only,
    problems,
    text_of,
)
from tests.support.agent import Refused
from tests.support.project import read_files, write_files


def test_a_commit_is_on_disk_when_it_returns(vault):
    project = vault({"old.md": "moved\n", "gone.md": "gone\n", "stays.md": "stays\n"})
    changes = [
        {"action": "put", "path": "new/note.md", "content": b"new\n"},
        {"action": "put", "path": "stays.md", "content": b"refused\n"},
        {"action": "move", "source": "old.md", "path": "moved.md"},
        {"action": "delete", "path": "gone.md"},
    ]
    project.product.rest(COMMIT, project=project.name, changes=changes)
    assert read_files(project.folder) == {
        "new/note.md": b"new\n",
        "moved.md": b"moved\n",
        "stays.md": b"stays\n",
    }


def test_write_outside_vault(vault, tmp_path):
    outside = write_files(tmp_path / "outside", {"Theirs.md": "theirs\n"})
    project = vault({"a.md": "a\n", "real/b.md": "b\n"})
    (project.folder / "out").symlink_to(outside)
    (project.folder / "Linked.md").symlink_to(outside / "Theirs.md")
    (project.folder / "Dangling.md").symlink_to(outside / "New.md")
    (project.folder / "alias").symlink_to("real")

    for directory in ("out", "OUT/deeper"):
        project.refused("OUTSIDE_PROJECT", "write", title="New", directory=directory, content="x")
    for title in ("Linked", "Dangling"):
        project.refused("OUTSIDE_PROJECT", "write", title=title, content="x", overwrite=True)
    project.refused("OUTSIDE_PROJECT", "move", identifier="a.md", destination="out/")
    assert (
        "real" in project.refused("INVALID_ARGUMENT", "write", identifier="alias/c.md", content="x").message
    )
    assert sorted(heads(project)) == ["a.md", "real/b.md"]

    project.put({"out/Sent.md": "from the server\n", "Linked.md": "from the server\n"})
    assert "symbolic link" in problems(project)["out/Sent.md"]
    assert read_files(outside) == {"Theirs.md": b"theirs\n"}
    assert (project.folder / "Linked.md").is_symlink()


@posix_only
def test_write_durable(restricted, tmp_path):
    project = restricted.new_project(write_files(tmp_path / "vault", {"shut/Old.md": "old\n"}))
    assert project.call("write", title="Squash", content="zucchetta")["warnings"] == []
    assert b"zucchetta" in (project.folder / "Squash.md").read_bytes()
    assert project.found("zucchetta") == ["Squash.md"]

    (project.folder / "shut").chmod(0o555)
    [warning] = project.call("write", title="Gourd", directory="shut", content="cucuzza")["warnings"]
    assert "folder is behind" in warning
    assert "Permission denied" in warning
    assert "shut/Gourd.md" in problems(project)
    assert project.found("cucuzza") == ["shut/Gourd.md"]

    (project.folder / "shut").chmod(0o755)
    eventually(lambda: (project.folder / "shut/Gourd.md").exists() and not problems(project))
    assert b"cucuzza" in project.stored("shut/Gourd.md")


def test_write_locked(vault):
    project = vault({"Rules.md": "---\nlocked: true\n---\nNo digging.\n"})
    project.refused("LOCKED", "edit", identifier="Rules.md", command="append", content="x")
    write_files(project.folder, {"Rules.md": "---\nlocked: true\n---\nNo mowing.\n"})
    eventually(lambda: "No mowing." in text_of(project, "Rules.md"))
    (project.folder / "Rules.md").unlink()
    has_paths(project, [])


def test_edit_unindexed_file(bound):
    project = bound()
    for path, identifier in (("a/One.md", "a/One.md"), ("B/Two.md", "b/two.md"), ("c/Three.md", "Three")):
        write_files(project.folder, {path: "- by hand\n"})
        assert append(project, identifier, "- by agent")["file_path"] == path
        assert project.stored(path).splitlines() == [b"- by hand", b"- by agent"]


def test_move_case_only(vault):
    project = vault({"shed.md": "Tools.\n"})
    before = ids(project)["shed.md"]
    project.call("move", identifier="shed.md", destination="Shed.md")
    assert list(read_files(project.folder)) == ["Shed.md"]
    project.settle()
    assert ids(project) == {"Shed.md": before}
    assert [revision.action for revision in project.revisions()] == ["created", "moved"]


def test_race_stale_revision(vault):
    project = vault({"Log.md": "one\n"})
    stale = project.call("read", identifier="Log.md")["checksum"]
    write_files(project.folder, {"Log.md": "two\n"})
    result = project.product.agent.result(
        "write",
        project=project.name,
        identifier="Log.md",
        content="x",
        overwrite=True,
        expected_checksum=stale,
    )
    assert result["isError"]
    assert "REVISION_CONFLICT" in result["content"][0]["text"]
    assert hashlib.sha256(b"two\n").hexdigest() in result["content"][0]["text"]
    assert project.stored("Log.md") == b"two\n"


def test_a_move_and_its_repaired_links_are_on_disk_when_it_returns(vault):
    project = vault(
        {"Index.md": "[n](old/Pond.md)\n", "old/Pond.md": "[i](../Index.md)\n"} | notes(4, "old/")
    )
    for path in ("Index.md", "old/Pond.md"):
        (project.folder / path).chmod(0o600)
    mode = stat.S_IMODE((project.folder / "Index.md").stat().st_mode)
    assert project.call("move", path="old", destination="new/deep")["warnings"] == []

    files = read_files(project.folder)
    assert set(files) == {"Index.md", "new/deep/Pond.md", *notes(4, "new/deep/")}
    assert files["Index.md"] == b"[n](new/deep/Pond.md)\n"
    assert files["new/deep/Pond.md"] == b"[i](../../Index.md)\n"
    assert not (project.folder / "old").exists()
    for path in ("Index.md", "new/deep/Pond.md"):
        assert stat.S_IMODE((project.folder / path).stat().st_mode) == mode
    revisions = project.revisions()
    assert not project.settle().folder.held
    assert project.revisions() == revisions


def test_deleting_a_folder_takes_only_its_synced_files(vault):
    project = vault(notes(12, "old/") | {"old/.keep": "mine"})
    project.call("delete", path="old", recursive=True)
    assert read_files(project.folder) == {"old/.keep": b"mine"}
    assert not project.settle().folder.held


def test_a_write_sees_a_deletion_or_rename_made_a_moment_ago(vault):
    project = vault({"Gone.md": "gone\n", "Old.md": "old\n"})
    before = ids(project)
    (project.folder / "Gone.md").unlink()
    assert project.call("write", title="Gone", content="again")["action"] == "created"
    (project.folder / "Old.md").rename(project.folder / "New.md")
    assert append(project, "New.md", "more")["id"] == before["Old.md"]
    assert sorted(read_files(project.folder)) == sorted(heads(project)) == ["Gone.md", "New.md"]


def test_an_unknown_title_does_not_wait_for_an_import(new_home, tmp_path):
    project = new_home().new_project(tmp_path / "vault")
    write_files(project.folder, {f"bulk/{number}.md": f"{number}\n" for number in range(5000)})
    eventually(lambda: project.status().folder.files_to_send > 1000)
    with pytest.raises(Refused, match="still being read"):
        append(project, "No Such Note", "x")
    with pytest.raises(Refused, match="NOT_FOUND"):
        project.call("delete", identifier="no/such.md")
    assert project.status().folder.files_to_send
