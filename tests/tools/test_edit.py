"""bm_edit."""

import pytest

CARE = "## Care\nWeed.\n\n### Water\nDaily.\n\n```\n## not a heading\n```\n\n## Harvest\nJuly.\n"


def test_edit_heading_repeated(project):
    text = project.edited(
        "## Pests\nslugs\n", command="replace_section", section="## Pests", content="## Pests\naphids"
    )
    assert text == "## Pests\naphids\n"


def test_edit_heading_missing(project):
    project.put({"Bed.md": "## Pests\na\n## Log\nb\n## Log\nc\n"})
    edit = {"identifier": "Bed", "command": "replace_section", "content": "x"}
    assert "Pests" in project.refused("INVALID_ARGUMENT", "edit", section="## Pest", **edit).message
    assert project.refused("INVALID_ARGUMENT", "edit", section="## Log", **edit).message.count("Log") >= 2


def test_edit_section_bounds(project):
    text = project.edited(CARE, command="replace_section", section="Care", content="Mulch.")
    assert text == "## Care\nMulch.\n\n## Harvest\nJuly.\n"


def test_edit_nested_heading(project):
    project.put({"Bed.md": "## Care\n### Water\n- daily\n### Feed\n- weekly\n"})
    project.call("edit", identifier="Bed", command="append", section="Water", content="- early")
    project.call("edit", identifier="Bed", command="append", section="### Water", content="- late")
    assert project.stored("Bed.md") == b"## Care\n### Water\n- daily\n- early\n- late\n### Feed\n- weekly\n"


def test_edit_find_count(project):
    project.put({"None.md": "bean\n", "Three.md": "pea pea pea\n"})
    edit = {"command": "find_replace", "content": "corn"}
    for identifier, find, cause in [
        ("None", "pea", "Found 0"),
        ("Three", "pea", "Found 3"),
        ("Three", "", "empty"),
    ]:
        refusal = project.refused("INVALID_ARGUMENT", "edit", identifier=identifier, find_text=find, **edit)
        assert cause in refusal.message
    project.call("edit", identifier="Three", find_text="pea", expected_replacements=3, **edit)
    assert project.stored("Three.md") == b"corn corn corn\n"


def test_edit_literal(project):
    text = project.edited("axbb a.b*\n", command="find_replace", find_text="a.b*", content=r"$& \1 $5")
    assert text == "axbb $& \\1 $5\n"


def test_edit_append_joins(project):
    project.put({"List.md": "- a", "Prose.md": "A paragraph.\n"})
    project.call("edit", identifier="List", command="append", content="- b")
    project.call("edit", identifier="Prose", command="append", content="---")
    assert project.stored("List.md").splitlines() == [b"- a", b"- b"]
    assert project.stored("Prose.md").splitlines() == [b"A paragraph.", b"", b"---"]


def test_edit_prepend(project):
    text = project.edited("---\ntitle: T\n---\n- old\n", command="prepend", content="- new")
    assert text == "---\ntitle: T\n---\n- new\n- old\n"


def test_edit_keeps_bytes(project):
    before = '---\r\n# by hand\r\nsown: 2026-03-04\r\nnear: "[[Pond]]"\r\n---\r\nBody\r\n'
    text = project.edited(before, command="set_metadata", metadata={"status": "done"})
    assert text == before.replace("---\r\nBody", "status: done\r\n---\r\nBody")


def test_edit_broken_yaml(project):
    project.put({"Bad.md": "---\ntitle: ok\nsown: a: b\n---\nBody\n"})
    refusal = project.refused(
        "INVALID_ARGUMENT", "edit", identifier="Bad", command="set_metadata", metadata={"a": 1}
    )
    assert "line 3" in refusal.message


def test_edit_keeps_identity(project):
    made = project.call("write", title="Old", content="kohlrabi")
    [before] = project.call("project", command="recent")["results"]
    project.call("write", title="Newer", content="x")
    project.call("edit", identifier="Old", command="append", content="more")
    project.call("move", identifier="Old", destination="kept/")
    first = project.call("project", command="recent")["results"][0]
    assert (first["id"], first["created_at"], first["version"]) == (made["id"], before["created_at"], 3)
    assert project.found("kohlrabi") == ["kept/Old.md"]


@pytest.mark.parametrize(
    ("arguments", "old", "new"),
    [
        (
            {"command": "insert_before_section", "section": "Harvest", "content": "## Feed"},
            "## H",
            "## Feed\n## H",
        ),
        (
            {"command": "insert_after_section", "heading": "Harvest", "content": "### Top"},
            "July",
            "### Top\nJuly",
        ),
        (
            {
                "command": "replace_section",
                "section": "Care",
                "content": "Hoe.",
                "replace_subsections": False,
            },
            "Weed",
            "Hoe",
        ),
        ({"operation": "find_replace", "old_string": "July", "new_string": "May"}, "July", "May"),
    ],
    ids=["before", "after", "keeping subsections", "synonyms"],
)
def test_a_command_changes_only_what_it_names(project, arguments, old, new):
    assert project.edited(CARE, **arguments).split() == CARE.replace(old, new).split()


def test_metadata_goes_with_any_command_and_null_removes_a_key(project):
    text = project.edited(
        "---\na: 1\n---\n- x\n", command="append", content="- y", metadata={"a": None, "b": 2}
    )
    assert text == "---\nb: 2\n---\n- x\n- y\n"


def test_only_an_append_or_prepend_to_a_path_creates_a_note(project):
    for command, identifier in [("append", "log/May"), ("prepend", "June.md")]:
        note = project.call("edit", identifier=identifier, command=command, content="- rain")
        assert note["action"] == "created"
        assert project.stored(note["file_path"]).endswith(b"---\n- rain\n")
    project.refused("NOT_FOUND", "edit", identifier="July", command="append", content="x")
    project.refused(
        "NOT_FOUND", "edit", identifier="a/b", command="append", content="x", expected_checksum="0"
    )
    project.refused("NOT_FOUND", "edit", identifier="a/b", command="find_replace", find_text="a", content="x")


def test_a_command_is_refused_without_its_arguments_or_with_those_of_another(project):
    project.put({"Bed.md": CARE})
    for cause, arguments in {
        "needs content": {"command": "append"},
        "needs section": {"command": "replace_section", "content": "x"},
        "needs metadata": {"command": "set_metadata"},
        "takes no section": {
            "command": "find_replace",
            "find_text": "July",
            "content": "",
            "section": "Care",
        },
        "set_metadata": {"command": "delete_line"},
    }.items():
        assert cause in project.refused("INVALID_ARGUMENT", "edit", identifier="Bed", **arguments).message


def test_an_edit_that_changes_nothing_makes_no_revision(project):
    project.edited("pea\n", command="find_replace", find_text="pea", content="pea")
    assert len(project.revisions()) == 1
