"""bm_history, and bm_read with a version."""

from tests.history.helpers import save, texts
from tests.support.project import write_files

LONG = "---\ntitle: Sowing plan\n---\n" + "".join(f"Row {n}: café\r\n" for n in range(300))


def test_undo(project):
    """A long note is overwritten with one line, then deleted."""
    project.put({"beds/Plan.md": LONG.encode("cp1252")})
    first = project.call("read", identifier="Plan")
    project.call("write", identifier="beds/Plan.md", content="Oops.", overwrite=True)
    second = project.stored("beds/Plan.md")
    project.call("delete", identifier="beds/Plan.md")

    for name in (
        "beds/Plan.md",
        "beds/plan",
        "Plan",
        "Sowing plan",
        first["id"],
        f"memory://{first['permalink']}",
    ):
        listed = project.call("history", identifier=name)
        assert (listed["id"], listed["deleted"]) == (first["id"], True)
    assert [(each["version"], each["action"], each["author"]) for each in listed["results"]] == [
        (3, "deleted", "admin"),
        (2, "updated", "admin"),
        (1, "created", "admin"),
    ]
    assert project.call("read", identifier="Plan", version=1)["content"] == first["content"]

    restored = project.call("history", identifier="Plan", command="restore")
    assert (restored["id"], restored["version"], project.stored("beds/Plan.md")) == (first["id"], 4, second)
    project.call("history", identifier="Plan", command="restore", version=1)
    assert project.stored("beds/Plan.md") == LONG.encode("cp1252")
    assert project.found("café") == ["beds/Plan.md"]


def test_history_follows_moves_and_a_restore_stays_where_the_note_is(project):
    project.put({"Plan.md": "one\ntwo\n"})
    project.call("move", identifier="Plan", destination="old/Scheme.md")
    project.call("edit", identifier="Scheme", command="find_replace", find_text="two", content="three")
    page = project.call("history", identifier="Scheme", page=2, page_size=2)
    assert ([each["file_path"] for each in page["results"]], page["has_more"]) == (["Plan.md"], False)

    assert project.call("history", identifier="plan.md")["file_path"] == "old/Scheme.md"
    assert project.call("read", identifier="Plan.md", version=1)["content"] == "one\ntwo\n"
    project.refused("NOT_FOUND", "history", identifier="Plan.md", command="restore", version=1)

    def changed(**versions):
        diff = project.call("history", identifier="Scheme", command="diff", **versions)["diff"]
        return [line for line in diff.splitlines()[3:] if line[0] in "+-"]

    assert changed() == changed(version=3) == changed(version=1) == ["-two", "+three"]
    assert changed(version=3, to_version=1) == ["-three", "+two"]
    assert changed(to_version=1) == ["+one", "+two"]
    assert changed(to_version=2) == []

    once = {"identifier": "Scheme", "command": "restore", "version": 1, "request_id": "once"}
    assert project.call("history", **once) == project.call("history", **once)
    assert (project.paths(), project.stored("old/Scheme.md")) == (["old/Scheme.md"], b"one\ntwo\n")
    assert "Restored version 3" in project.text("history", identifier="Scheme", command="restore", version=3)


def test_refusals(project):
    project.put(
        {"Plan.md": "one\n", "Fixed.md": "---\nlocked: true\n---\n", "a/Twin.md": "", "b/Twin.md": ""}
    )
    for path in ("a/Twin.md", "b/Twin.md"):
        project.call("delete", identifier=path)
    restore = {"command": "restore"}
    for code, cause, arguments in [
        ("INVALID_ARGUMENT", "not deleted", {"identifier": "Plan", **restore}),
        ("INVALID_ARGUMENT", "from 1 to 1", {"identifier": "Plan", "version": 2, **restore}),
        ("INVALID_ARGUMENT", "diff or restore", {"identifier": "Plan", "version": 1}),
        ("INVALID_ARGUMENT", "the deletion", {"identifier": "a/Twin.md", "version": 2, **restore}),
        (
            "REVISION_CONFLICT",
            "changed",
            {"identifier": "Plan", "version": 1, "expected_checksum": "0", **restore},
        ),
        ("LOCKED", "locked", {"identifier": "Fixed", "version": 1, **restore}),
        ("AMBIGUOUS", "a/Twin.md, b/Twin.md", {"identifier": "Twin", **restore}),
        ("NOT_FOUND", "Deleted lately: b/Twin.md, a/Twin.md", {"identifier": "Nothing"}),
    ]:
        assert cause in project.refused(code, "history", **arguments).message


def test_a_deleted_note_comes_back_beside_the_one_that_took_its_path(team):
    old = save(team.owner, "Plan.md", "old\n")
    save(team.owner, "beds/Plan.md", "other\n")
    team.owner.call("delete", identifier="Plan.md")
    assert team.owner.call("history", identifier="Plan.md")["id"] == old["id"]
    save(team.owner, "Plan.md", "new\n")
    assert old["id"] in team.owner.call("history", identifier="Plan.md")["warnings"][0]
    team.owner.call("history", identifier=old["id"], command="restore")
    assert texts(team.owner) == {"Plan.md": "new\n", "Plan (restored).md": "old\n", "beds/Plan.md": "other\n"}


def test_a_file_that_is_not_text_is_restored_but_not_compared(team):
    first = save(team.owner, "map.png", bytes(range(256)))
    save(team.owner, "map.png", bytes(range(255)))
    assert "not text" in team.owner.call("history", identifier="map.png", command="diff")["warnings"][0]
    restored = team.owner.call("history", identifier="map.png", command="restore", version=1)
    assert restored["checksum"] == first["checksum"]


def test_a_limited_key_has_only_the_versions_that_lay_in_its_folders(team):
    note = save(team.owner, "team/Plan.md", "open\n")
    team.owner.call("move", identifier=note["id"], destination="hr/")
    save(team.owner, "hr/Plan.md", "secret\n")
    agent, reader = team.key(folders=["team"]), team.key("reader", read_only=True)
    listed = agent.call("history", identifier="Plan")
    assert (listed["deleted"], [each["version"] for each in listed["results"]]) == (True, [1])
    save(team.owner, "hr/Layoffs.md", "draft\n")
    team.owner.call("move", identifier="Layoffs", destination="team/News.md")
    assert agent.refused("history", identifier="hr/Layoffs.md") == "NOT_FOUND"
    team.owner.call("delete", identifier="News")
    assert agent.post("read", identifier=note["id"], version=3).is_client_error
    assert reader.refused("history", identifier="Plan", command="restore", version=1) == "FORBIDDEN"
    assert agent.call("history", identifier="Plan", command="restore")["id"] != note["id"]
    assert texts(team.owner) == {"team/Plan.md": "open\n", "hr/Plan.md": "secret\n"}


def test_a_restore_keeps_a_hand_edit_as_a_version(bound):
    project = bound()
    project.put({"Plan.md": "one\n"})
    write_files(project.folder, {"Plan.md": "by hand\n"})
    project.call("history", identifier="Plan", command="restore", version=1)
    assert project.stored("Plan.md") == b"one\n"
    assert project.call("read", identifier="Plan", version=2)["content"] == "by hand\n"
