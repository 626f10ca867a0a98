"""bm_delete."""


def test_delete_keeps_inbound(project):
    project.put({"A.md": "[[B]]\n", "B.md": ""})
    assert project.text("delete", identifier="B") == "Deleted B.md."
    assert project.links("A") == [None]
    project.call("write", title="B", content="back")
    assert project.links("A") == ["B.md"]
    assert project.call("read", identifier="A")["version"] == 1
    assert project.stored("A.md") == b"[[B]]\n"


def test_delete_leaves_nothing(project):
    project.put(
        {"Gone.md": "Salsify root.\n\n- [crop] salsify #rare\n- near [[Kept]]\n", "Kept.md": "Carrot.\n"}
    )
    project.settle()
    assert project.found("salsify") == ["Gone.md"]
    project.call("delete", identifier="Gone")
    for mode in ("text", "semantic", "hybrid"):
        for items in ("notes", "passages"):
            assert "Gone.md" not in project.found("salsify", mode, items=items)
    assert project.context("Kept")["backlinks"] == []
    assert project.paths() == ["Kept.md"]
    assert not (project.folder and (project.folder / "Gone.md").exists())


def test_delete_root(project):
    project.put({"A.md": ""})
    for root in ("", ".", "/"):
        project.refused("INVALID_ARGUMENT", "delete", path=root, recursive=True)
        project.refused("INVALID_ARGUMENT", "delete", identifier=root, recursive=True)


def test_a_folder_is_deleted_only_recursively_and_literally(project):
    project.put({"a_%/1.md": "", "a_%/deep/2.bin": b"\x00", "ab%/3.md": "", "a_%x/4.md": ""})
    assert "recursive" in project.refused("INVALID_ARGUMENT", "delete", path="a_%").message
    assert project.call("delete", path="a_%", recursive=True)["deleted"] == ["a_%/1.md", "a_%/deep/2.bin"]
    assert project.text("list") == "a_%x/\nab%/"
    assert project.call("delete", path="ab%/3.md")["deleted"] == ["ab%/3.md"]
    project.refused("NOT_FOUND", "delete", path="ab%", recursive=True)
