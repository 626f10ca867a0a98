"""Identifiers and links find the one file that they name."""


def test_resolve_all_spellings(project):
    project.put({"_old/Seed_Tin.md": "---\ntitle: Seed Tin\n---\nbeans\n"})
    note = project.call("read", identifier="Seed Tin")
    assert note["permalink"] == f"{project.name}/old/seed-tin"
    returned = [note["id"], note["title"], note["file_path"], note["permalink"]]
    typed = ["_old/Seed_Tin", "old/seed-tin", "memory://old/seed-tin", f"memory://{note['permalink']}"]
    for identifier in [*returned, *typed, "[[Seed Tin|tin]]", "/_OLD/seed_tin.md"]:
        assert project.call("read", identifier=identifier)["id"] == note["id"]
        assert project.context(identifier)["id"] == note["id"]
        assert project.call("edit", identifier=identifier, command="append", content="x")["id"] == note["id"]
    for key in ("id", "title", "file_path", "permalink"):
        moved = project.call("move", identifier=note[key], destination=f"{key}/")
        rewritten = project.call("write", identifier=moved[key], content=key, overwrite=True)
        assert rewritten["id"] == note["id"]
        note = rewritten
    assert project.call("delete", identifier=note["permalink"])["deleted"] == [note["file_path"]]


def test_resolve_no_guessing(project):
    project.put({"Bed One.md": "1\n", "Bed Two.md": "2\n"})
    for tool, arguments in [
        ("read", {}),
        ("context", {}),
        ("edit", {"command": "append", "content": "x"}),
        ("write", {"content": "x", "overwrite": True}),
        ("move", {"destination": "old/"}),
        ("delete", {}),
    ]:
        assert "Bed One.md" in project.refused("NOT_FOUND", tool, identifier="Bed Three", **arguments).message


def test_resolve_ambiguous(project):
    project.put({"2025/Plan.md": "old\n", "2026/Plan.md": "new\n"})
    for tool, arguments in [("read", {}), ("edit", {"command": "append", "content": "x"})]:
        refusal = project.refused("AMBIGUOUS", tool, identifier="Plan", **arguments)
        assert "2025/Plan.md, 2026/Plan.md" in refusal.message


def test_resolve_declared_permalink(project):
    project.put({"Run.md": "---\npermalink: Runs/batch_QxT7\n---\n"})
    note = project.call("read", identifier="memory://Runs/batch_QxT7")
    assert (note["file_path"], note["permalink"]) == ("Run.md", "Runs/batch_QxT7")


def test_resolve_extension(project):
    project.put({"rain.csv": "day,mm\n1,4\n", "rain.md": "wet\n"})
    assert project.call("read", identifier="rain.csv")["content"] == "day,mm\n1,4\n"
    project.refused("NOT_FOUND", "read", identifier="rain.txt")


def test_resolve_link_forms(project):
    links = ["[[north bed]]", "[[beds/North Bed.md]]", "[[Leek Plot]]", "[x](beds/North%20Bed.md)"]
    sources = {f"From {number}.md": link for number, link in enumerate(links)}
    project.put({"beds/North Bed.md": "---\ntitle: Leek Plot\n---\n", **sources})
    assert [project.links(path) for path in sources] == [["beds/North Bed.md"]] * 4


def test_resolve_relative(project):
    project.put({"a/One.md": "[x](../b/Two.md) and [y](../../Out.md)\n", "b/Two.md": "", "Out.md": ""})
    assert project.links("a/One.md") == ["b/Two.md"]


def test_resolve_alias(project):
    project.put({"Water Butt.md": "---\naliases: [Barrel]\n---\n", "Shed.md": "[[Barrel]]\n"})
    assert project.links("Shed") == ["Water Butt.md"]
    project.call("write", title="Barrel", content="oak")
    assert project.links("Shed") == ["Barrel.md"]
    project.call("move", identifier="Barrel.md", destination="Cask.md")
    assert project.stored("Shed.md") == b"[[Cask]]\n"


def test_resolve_forward_link(project):
    project.call("write", title="A", content="[[Quince]]")
    assert project.context("A")["relations"] == [{"type": "links_to", "target": "Quince", "resolved": None}]
    project.call("write", title="Quince", directory="trees", content="hard fruit")
    assert project.links("A") == ["trees/Quince.md"]


def test_notes_that_share_a_permalink_stay_reachable_by_path(project):
    project.put(dict.fromkeys(("A.md", "B.md"), "---\npermalink: same\n---\n"))
    assert project.refused("AMBIGUOUS", "read", identifier="same").body["paths"] == ["A.md", "B.md"]
    assert project.call("read", identifier="B.md")["file_path"] == "B.md"


def test_an_id_finds_nothing_in_another_project(project, product):
    other = product.new_project()
    note = other.call("write", title="Theirs", content="x")
    project.refused("NOT_FOUND", "read", identifier=note["id"])
    project.refused("NOT_FOUND", "delete", identifier=f"memory://{note['permalink']}")
    other.remove()


def test_a_path_from_the_root_reaches_no_other_folder(project):
    project.put({"acme/README.md": "precious\n", "2025/Plan.md": "old\n", "Plan.md": "new\n"})
    url = f"memory://{project.name}/plan"
    assert project.call("delete", identifier=url)["deleted"] == ["Plan.md"]
    for identifier in (url, f"{project.name}/Plan", "./Plan", "/Plan", "Plan.md", "/Plan.md"):
        assert "2025/Plan.md" in project.refused("NOT_FOUND", "delete", identifier=identifier).message
    project.refused("NOT_FOUND", "read", identifier="./Plan.md")
    for identifier in (url, "Plan.md"):
        assert project.call("read", identifier=identifier)["file_path"] == "2025/Plan.md"
    assert project.call("write", identifier="README.md", content="x", overwrite=True)["action"] == "created"
    assert project.stored("acme/README.md") == b"precious\n"


def test_every_spelling_creates_and_then_finds_the_plain_path(project):
    for identifier, path in [
        ("team/On Call.md#L14-L14", "team/On Call.md"),
        ("[[team/New|label]]", "team/New.md"),
        ("memory://team/New%20One", "team/New One.md"),
    ]:
        for action in ("created", "updated"):
            note = project.call("edit", identifier=identifier, command="append", content="x")
            assert (note["file_path"], note["action"]) == (path, action)
        assert project.context(identifier)["file_path"] == path
    project.refused("NOT_FOUND", "edit", identifier="team/New.md#Heading", command="append", content="x")


def test_a_url_of_another_project_creates_nothing(project, product):
    other = product.new_project()
    url = f"memory://{other.name}/secret"
    assert (
        other.name
        in project.refused("NOT_FOUND", "edit", identifier=url, command="append", content="x").message
    )
    other.remove()
