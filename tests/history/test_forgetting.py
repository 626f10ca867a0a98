"""Pruning history, and purging a file."""

from tests.history.helpers import download, save, texts
from tests.support.project import read_files

SECRET = "quetzalcoatlus"


def test_pruning_keeps_current_versions_and_those_in_a_snapshot(team):
    person = team.owner
    saved = [save(person, "Plan.md", "one\n"), save(person, "Plan.md", "two\n")]
    person.call("create_snapshot", name="kept")
    saved += [save(person, "Plan.md", "three\n"), save(person, "Gone.md", "gone\n")]
    person.call("delete", identifier="Gone")
    saved += [save(person, "Plan.md", "four\n")]
    cursor = person.call("changes")["cursor"]

    assert person.call("prune_history", older_than="1d")["versions"] == 0
    planned = person.call("prune_history", older_than="2999-01-01", dry_run=True)
    assert all(download(person, each["checksum"]).is_success for each in saved)
    done = person.call("prune_history", older_than="2999-01-01")
    assert (
        (done["versions"], done["deleted_files"]) == (planned["versions"], planned["deleted_files"]) == (3, 1)
    )
    assert (done["blobs"], done["bytes"], done["warnings"]) == (3, len("one\nthree\ngone\n"), [])
    assert [download(person, each["checksum"]).is_success for each in saved] == [
        False,
        True,
        False,
        False,
        True,
    ]

    assert [each["pruned"] for each in person.call("history", identifier="Plan")["results"]] == [
        False,
        True,
    ] * 2
    assert "pruned" in person.post("read", identifier="Plan", version=1).json()["message"]
    assert person.refused("history", identifier="Gone", command="restore") == "NOT_FOUND"
    assert (len(person.call("changes")["revisions"]), person.call("changes")["cursor"]) == (6, cursor)
    team.settle()
    assert person.call("doctor")["findings"] == []
    person.call("restore_snapshot", snapshot="kept")
    assert texts(person) == {"Plan.md": "two\n"}


def test_a_purged_note_is_in_no_reply(team):
    person, narrow = team.owner, team.key(folders=["ops"])
    saved = [save(person, f"ops/{SECRET}.md", f"It is {SECRET}.\n"), save(person, "ops/Other.md", "Stays.\n")]
    person.call("create_snapshot", name="then")
    person.call("edit", identifier=SECRET, command="append", content="More.", request_id="edit")
    team.settle()
    assert person.call("purge", identifier=SECRET, dry_run=True)["file_path"] == f"ops/{SECRET}.md"
    assert person.call("search", query=SECRET, mode="text")["results"]

    done = person.call("purge", identifier=SECRET)
    assert (done["versions"], done["blobs"], done["warnings"]) == (2, 2, [])
    assert done["embeddings"] > 0
    person.call("restore_snapshot", snapshot="then")
    person.call("undo", key="owner", since="1h", dry_run=True)
    assert list(texts(person)) == ["ops/Other.md"]
    assert download(person, saved[0]["checksum"]).status_code == 404
    assert narrow.call("changes")["revisions"][-1]["action"] == "deleted"
    for operation, arguments in [
        ("changes", {}),
        ("audit", {}),
        ("browse_snapshot", {"snapshot": "then"}),
        ("history", {"identifier": saved[0]["id"]}),
        ("read", {"identifier": saved[0]["id"], "version": 1}),
        ("search", {"query": SECRET[:-1]}),
        ("doctor", {}),
    ]:
        reply = person.post(operation, **arguments).text
        assert SECRET not in reply
        assert saved[0]["checksum"] not in reply
    assert "purged a file of" in person.post("audit").text


def test_no_part_of_a_purged_name_stays(team):
    saved = save(team.owner, f"ops/token.{SECRET}", "x")
    team.owner.call("purge", identifier=saved["id"])
    paths = {each["file_path"] for each in team.owner.call("changes")["revisions"]}
    assert paths == {f"ops/purged-{saved['id']}"}


def test_purging_old_versions_keeps_the_note_and_names_a_copy(team):
    first = save(team.owner, "Ops.md", f"It is {SECRET}.\n")
    save(team.owner, "Copy.md", f"It is {SECRET}.\n")
    save(team.owner, "Ops.md", "It is in the vault.\n")
    done = team.owner.call("purge", identifier="Ops", keep_current=True)
    assert "Copy.md" in done["warnings"][0]
    assert "purged" in team.owner.post("read", identifier="Ops", version=1).json()["message"]
    assert texts(team.owner) == {"Ops.md": "It is in the vault.\n", "Copy.md": f"It is {SECRET}.\n"}
    team.owner.call("purge", identifier="Copy")
    assert download(team.owner, first["checksum"]).status_code == 404


def test_only_whoever_manages_the_project_gives_history_up(team):
    save(team.owner, "Plan.md", "one\n")
    for holder in (team.key(), team.person("ann", "editor")):
        assert holder.refused("purge", identifier="Plan") == "FORBIDDEN"
        assert holder.refused("prune_history", older_than="1s") == "FORBIDDEN"
    assert "older_than" in team.owner.post("prune_history", older_than="soon").json()["message"]


def test_after_a_purge_no_file_on_the_laptop_holds_the_secret(new_home, tmp_path):
    product = new_home()
    project = product.new_project(tmp_path / "vault")
    project.call("write", title="Other", content="An ordinary note.")
    project.call("write", title="Ops", content=f"- [login] It is {SECRET}")
    project.settle()
    project.call("edit", identifier="Ops", command="append", content=f"- [ ] change {SECRET}")
    project.settle()

    def holding():
        stored = read_files(product.home) | read_files(project.folder)
        return {path for path, data in stored.items() if SECRET[:-2].encode() in data}

    assert any("lexical" in path for path in holding())
    unasked = product.run("purge", "Ops", "-p", project.name)
    assert (unasked.returncode, "--yes" in unasked.stderr, project.paths()) == (
        1,
        True,
        ["Ops.md", "Other.md"],
    )
    assert "Versions purged: 2." in product.cli("purge", "Ops", "-p", project.name, "--yes")
    assert holding() == set()
    assert project.found("ordinary") == project.found("a usual page", "semantic") == ["Other.md"]
