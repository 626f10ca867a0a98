"""bm_write."""

import hashlib
import re

import yaml


def test_a_new_note_is_its_frontmatter_then_its_content_and_a_newline(project):
    note = project.call(
        "write",
        title="Leeks",
        directory="crops",
        content="Lift",
        note_type="crop",
        tags=["a"],
        metadata={"n": 3},
    )
    head = f'title: Leeks\ntype: crop\npermalink: {project.name}/crops/leeks\n"n": 3\ntags:\n  - a\n'
    stored = project.stored("crops/Leeks.md")
    assert stored.decode() == f"---\n{head}---\nLift\n"
    assert (note["action"], note["version"], note["project"]) == ("created", 1, project.name)
    assert note["checksum"] == hashlib.sha256(stored).hexdigest()


def test_write_exists(project):
    project.call("write", title="Diary", content="one")
    message = project.refused("ALREADY_EXISTS", "write", title="Diary", content="two").message
    assert "append" in message
    assert "overwrite" in message


def test_write_near_twin(project):
    project.put({"lists/seed-list.md": "peas\n"})
    for overwrite in (False, True):
        refusal = project.refused(
            "ALREADY_EXISTS", "write", title="Seed List", directory="lists", content="x", overwrite=overwrite
        )
        assert "lists/seed-list.md" in refusal.message


def test_write_folder_case(project):
    project.put({"Recipes/Soup.md": "leek\n"})
    reply = project.text("write", title="Stew", directory="recipes", content="bean")
    assert reply.startswith(f"Created Recipes/Stew.md in {project.name} ")
    assert "spelled Recipes" in reply
    assert project.stored("Recipes/Stew.md").endswith(b"bean\n")


def test_write_hostile_title(project):
    for title in ["In/out: why?", "CON", "..", "long " * 79 + "title"]:
        path = project.call("write", title=title, directory="odd", content="x")["file_path"]
        assert re.fullmatch(r'odd/(?!CON\.|\.)[^<>:"/\\|?*]{1,250}\.md', path)
        assert project.stored(path)
        assert project.call("read", identifier=title)["title"] == title
    assert len(project.paths()) == 4


def test_write_non_latin(project):
    notes = [project.call("write", title=title, content="x") for title in ("菜园", "果园", "🌱", "🌿")]
    assert len(project.paths()) == 4
    assert len({note["permalink"].partition("/")[2] for note in notes} - {""}) == 4


def test_write_own_frontmatter(project):
    note = project.call("write", title="Plan", content="---\nseason: spring\npermalink: my/plan\n---\nSow\n")
    _, block, body = project.stored("Plan.md").decode().split("---\n")
    assert yaml.safe_load(block) == {
        "title": "Plan",
        "type": "note",
        "permalink": "my/plan",
        "season": "spring",
    }
    assert (body, note["permalink"]) == ("Sow\n", "my/plan")


def test_write_yaml_round_trip(project):
    project.call("write", title="No", content="x", tags=["#soil", "2026"], metadata={"at": "10:30"})
    on_disk = yaml.safe_load(project.stored("No.md").decode().split("---\n")[1])
    for properties in (on_disk, project.call("read", identifier="No")["frontmatter"]):
        assert (properties["title"], properties["tags"], properties["at"]) == (
            "No",
            ["soil", "2026"],
            "10:30",
        )


def test_write_outside_vault(project, tmp_path):
    project.put({"In.md": "x\n"})
    for folder in ("../x", "a/../../x", "..\\x"):
        project.refused("OUTSIDE_PROJECT", "write", title="Out", directory=folder, content="x")
        project.refused("OUTSIDE_PROJECT", "write", identifier=f"{folder}/Out.md", content="x")
        project.refused(
            "OUTSIDE_PROJECT", "edit", identifier=f"{folder}/Out.md", command="append", content="x"
        )
        project.refused("OUTSIDE_PROJECT", "move", identifier="In", destination=f"{folder}/")
    assert not (tmp_path / "x").exists()


def test_write_locked(project):
    project.put({"rules/A.md": "free\n", "rules/Law.md": "---\nlocked: true\n---\nfixed\n"})
    project.refused("LOCKED", "edit", identifier="Law", command="append", content="x")
    project.refused("LOCKED", "edit", identifier="Law", command="set_metadata", metadata={"locked": False})
    project.refused("LOCKED", "write", title="Law", directory="rules", content="x", overwrite=True)
    project.refused("LOCKED", "delete", identifier="Law")
    project.refused("LOCKED", "delete", path="rules", recursive=True)
    project.refused("LOCKED", "move", path="rules", destination="old")


def test_overwriting_replaces_the_body_and_the_given_keys_only(project):
    project.put({"Bed.md": "---\r\n# mine\r\nsoil: clay\r\nsun: full\r\ntags: [old]\r\n---\r\nold\r\n"})
    note = project.call("write", identifier="Bed", content="new", metadata={"sun": "part"}, overwrite=True)
    assert (note["action"], note["version"]) == ("updated", 2)
    assert (
        project.stored("Bed.md")
        == b"---\r\n# mine\r\nsoil: clay\r\nsun: part\r\ntags: [old]\r\n---\r\nnew\r\n"
    )
    project.call("write", title="Bed", content="new", tags=[], overwrite=True)
    assert project.call("read", identifier="Bed")["frontmatter"] == {"soil": "clay", "sun": "part"}


def test_a_note_is_named_by_a_title_and_folder_or_by_a_path(project):
    assert project.call("write", title="A", folder="x/y", content="")["file_path"] == "x/y/A.md"
    assert project.call("write", identifier="x/B", content="")["file_path"] == "x/B.md"
    assert (
        project.call("write", identifier=f"memory://{project.name}/x/c", content="")["file_path"] == "x/c.md"
    )
    assert project.call("write", identifier="d.md", title="Dee", content="")["title"] == "Dee"
    project.refused("INVALID_ARGUMENT", "write", content="x")
    project.refused("INVALID_ARGUMENT", "write", identifier="e.md", directory="x", content="x")
    project.refused("NOT_FOUND", "write", title="New", content="x", expected_checksum="0" * 64)


def test_a_file_and_a_folder_cannot_share_a_path(project):
    project.put({"a.md/x.md": "", "b.md": "", "rain.csv": "1\n"})
    project.refused("ALREADY_EXISTS", "write", title="a", content="x")
    project.refused("ALREADY_EXISTS", "write", title="x", directory="b.md", content="x")
    project.refused("INVALID_ARGUMENT", "write", identifier="rain.csv", content="x", overwrite=True)


def test_a_note_at_a_vacated_path_gets_a_permalink_of_its_own(project):
    first = project.call("write", title="Plan", content="old")
    project.call("move", identifier="Plan", destination="old/")
    assert project.call("write", title="Plan", content="new")["permalink"] == f"{first['permalink']}-2"
    assert project.call("read", identifier=first["permalink"])["id"] == first["id"]


def test_titles_that_share_a_file_name_stay_apart(project):
    titles = ["x > 5", "x < 5", "What is A*?", "What is A?", "What is A"]
    paths = [project.call("write", title=title, content="x", overwrite=True)["file_path"] for title in titles]
    assert len(set(paths)) == len(titles)
    for title, path in zip(titles, paths, strict=True):
        note = project.call("write", title=title, content="y", overwrite=True)
        assert (note["title"], note["file_path"], note["action"]) == (title, path, "updated")
