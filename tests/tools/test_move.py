"""bm_move: where files go."""

PDF = b"%PDF-1.4\n\x00\xff\xfe\x80 stream\n"


def test_move_onto_existing(project):
    project.put({"A.md": "a\n", "B.md": "b\n", "x/1.md": "", "x/2.md": "", "y/2.md": ""})
    for destination in ("B.md", "b.md", "B"):
        assert (
            "B.md"
            in project.refused("ALREADY_EXISTS", "move", identifier="A", destination=destination).message
        )
    project.refused("ALREADY_EXISTS", "move", path="x", destination="y")


def test_move_case_only(project):
    project.put({"shed.md": "tools\n", "beds/North.md": ""})
    before = project.call("read", identifier="shed.md")
    project.call("move", identifier="shed.md", destination="Shed.md")
    project.call("move", path="beds", destination="Beds")
    project.settle()
    assert project.paths() == ["Beds/North.md", "Shed.md"]
    assert project.call("read", identifier="Shed.md")["id"] == before["id"]
    assert project.call("list")["results"][0]["file_path"] == "Beds"
    if project.folder:
        assert sorted(entry.name for entry in project.folder.iterdir()) == ["Beds", "Shed.md"]


def test_move_folder_literal(project):
    project.put({"bed_1/a.md": "a\n", "bed_1/plan.pdf": PDF, "bedX1/b.md": "b\n", "bed_10/c.md": "c\n"})
    reply = project.call("move", path="bed_1", destination="old/first")
    assert reply["moved"] == ["old/first/a.md", "old/first/plan.pdf"]
    assert project.paths() == ["bedX1/b.md", "bed_10/c.md", *reply["moved"]]
    assert project.stored("old/first/plan.pdf") == PDF


def test_a_destination_is_a_path_or_a_folder(project):
    project.put({"A.md": "a\n", "Box/keep.md": "", "plan.pdf": PDF})
    for destination, path in [
        ("B", "B.md"),
        ("box", "Box/B.md"),
        ("new/", "new/B.md"),
        ("/", "B.md"),
        ("v1.2", "v1.2.md"),
    ]:
        source = next(each for each in project.paths() if each not in ("Box/keep.md", "plan.pdf"))
        assert project.call("move", path=source, destination=destination)["file_path"] == path
    assert project.text("move", path="plan.pdf", destination="map") == "Moved to map.pdf."


def test_a_folder_goes_inside_a_destination_that_ends_in_a_slash(project):
    project.put({"beds/North.md": ""})
    assert project.call("move", path="beds", destination="old/")["moved"] == ["old/beds/North.md"]
    assert project.call("move", path="old/beds", destination="/")["moved"] == ["beds/North.md"]
    assert project.call("move", path="beds/", destination="plots/")["moved"] == ["plots/North.md"]


def test_a_folder_merges_into_the_spellings_that_are_there(project):
    project.put({"x/Sub/1.md": "", "y/sub/2.md": ""})
    assert project.call("move", path="x", destination="Y")["moved"] == ["y/sub/1.md"]
    project.refused("INVALID_ARGUMENT", "move", path="y/sub", destination="Y/sub")


def test_a_folder_can_move_up_onto_paths_that_it_vacates(project):
    project.put({"a/b/x.md": "outer\n", "a/b/b/x.md": "inner\n"})
    project.call("move", path="a/b", destination="a")
    assert (project.stored("a/x.md"), project.stored("a/b/x.md")) == (b"outer\n", b"inner\n")


def test_a_move_that_leads_nowhere_is_refused(project):
    project.put({"a/One.md": "1\n"})
    for arguments in [
        {"path": "a", "destination": "a/inside"},
        {"path": "a", "destination": "a"},
        {"path": "/", "destination": "b"},
        {"identifier": "One", "destination": "a/"},
        {"identifier": "One", "destination": "what?.md"},
        {"identifier": "One", "path": "a", "destination": "b"},
        {"path": "a", "destination": "b", "expected_checksum": "0"},
    ]:
        project.refused("INVALID_ARGUMENT", "move", **arguments)
    assert "path" in project.refused("NOT_FOUND", "move", identifier="a", destination="b").message
