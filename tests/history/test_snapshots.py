"""Snapshots."""

from tests.history.helpers import actions, save, texts
from tests.support.project import read_files

FILES = {
    "beds/Leeks.md": "leeks\n",
    "beds/Peas.md": "peas\n",
    "beds-old/Kale.md": "kale\n",
    "Plan.md": "plan\n",
}


def test_a_file_a_folder_or_the_project_goes_back(team):
    person = team.owner
    team.put("notes", FILES)
    journal = person.call("changes")["revisions"]
    mark = person.call("create_snapshot", name="spring")
    assert person.call("changes")["revisions"] == journal
    for path in FILES:
        save(person, path, "spoiled\n")
    person.call("delete", identifier="Leeks")
    person.call("move", identifier="Peas", destination="Pods.md")
    save(person, "beds/New.md", "new\n")

    assert person.call("list_snapshots")["results"] == [mark | {"changes_since": 7}]
    listed = person.call("browse_snapshot", snapshot=mark["id"])["results"]
    read = (person.call("read", identifier=each["id"], version=each["version"]) for each in listed)
    assert {each["file_path"]: note["content"] for each, note in zip(listed, read, strict=True)} == FILES

    def restore(**how):
        return actions(person.call("restore_snapshot", snapshot="spring", **how))

    assert restore(path="plan.md", dry_run=True) == restore(path="Plan.md") == {"Plan.md": "reverted"}
    assert restore(path="beds") == {
        "beds/Leeks.md": "restored",
        "beds/Peas.md": "reverted",
        "beds/New.md": "kept",
    }
    assert texts(person) == FILES | {"beds-old/Kale.md": "spoiled\n", "beds/New.md": "new\n"}
    assert restore(delete_new=True) == {"beds-old/Kale.md": "reverted", "beds/New.md": "deleted"}
    assert (texts(person), restore()) == (FILES, {})

    assert person.refused("restore_snapshot", snapshot="spring", path="nowhere") == "NOT_FOUND"
    assert person.refused("create_snapshot", name="spring") == "ALREADY_EXISTS"
    assert team.key().refused("delete_snapshot", snapshot="spring") == "FORBIDDEN"
    assert team.key("narrow", folders=["beds"]).refused("list_snapshots") == "FORBIDDEN"
    person.call("delete_snapshot", snapshot="spring")
    assert person.refused("browse_snapshot", snapshot="spring") == "NOT_FOUND"


def test_a_newer_file_steps_aside_and_a_locked_one_stays(team):
    team.put("notes", {"Plan.md": "old\n", "Rules.md": "old\n", "beds/Peas.md": "peas\n"})
    team.owner.call("create_snapshot", name="then")
    team.owner.call("delete", identifier="Plan")
    save(team.owner, "Plan.md", "new\n")
    team.owner.call("move", identifier="Peas", destination="Peas.md")
    save(team.owner, "beds", "a file\n")
    locked = "---\nlocked: true\n---\n"
    save(team.owner, "Rules.md", locked)
    assert team.owner.call("restore_snapshot", snapshot="then")["results"][0]["detail"] == "it is locked"
    assert texts(team.owner) == {
        "Plan.md": "old\n",
        "Plan (displaced).md": "new\n",
        "Rules.md": locked,
        "beds": "a file\n",
        "beds (restored)/Peas.md": "peas\n",
    }


def test_the_commands(project):
    product, where = project.product, ["--project", project.name]
    prefix = [] if product.is_embedded else ["cloud"]
    project.put(FILES)
    mark = product.json(*prefix, "snapshot", "create", "before the import", *where)
    project.call("delete", path="beds", recursive=True)
    restoring = (
        ["snapshot", "restore", mark["id"]] if product.is_embedded else ["restore", "--snapshot", mark["id"]]
    )
    assert "Files: 2 restored." in product.cli(*prefix, *restoring, "beds", *where)
    assert project.stored("beds/Peas.md") == b"peas\n"
    assert not project.folder or read_files(project.folder).keys() == FILES.keys()
    assert "deleted beds/Peas.md" in product.cli("history", "Peas", *where)
