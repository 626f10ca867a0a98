"""bm_context."""

import json

CHAIN = {"A.md": "- next [[B]]\n", "B.md": "- next [[C]]\n", "C.md": "- next [[D]]\n", "D.md": ""}


def related(project, identifier, **arguments):
    return [
        (note["file_path"], note["depth"]) for note in project.context(identifier, **arguments)["related"]
    ]


def test_context_direction(project):
    project.put({"Hose.md": "- feeds [[Pond]]\n", "Pond.md": "[[Hose]]\n"})
    pond = project.context("Pond", depth=3)
    assert pond["backlinks"] == [{"type": "feeds", "title": "Hose", "file_path": "Hose.md", "line": 1}]
    assert [note["file_path"] for note in pond["related"]] == ["Hose.md"]


def test_a_note_comes_with_its_facts_as_json_unless_text_is_asked_for(project):
    project.put({"Bed.md": "---\ntype: plot\ntags: [n]\n---\n- [soil] Clay #wet (dug)\n- near [[Pond]]\n"})
    [note] = json.loads(project.text("context", url="memory://bed"))["results"]
    assert (note["type"], note["tags"]) == ("plot", ["n"])
    fact = {"category": "soil", "text": "Clay #wet", "tags": ["wet"], "context": "dug", "line": 5}
    assert note["observations"] == [fact]
    assert project.context("Bed", compact=True)["observations"] == []
    assert "- near [[Pond]] -> unresolved" in project.text("context", identifier="Bed", output_format="text")


def test_depth_max_related_and_since_bound_the_walk(project):
    project.put(CHAIN)
    assert related(project, "B") == [("C.md", 1), ("A.md", 1)]
    assert related(project, "A", depth=5) == [("B.md", 1), ("C.md", 2), ("D.md", 3)]
    assert related(project, "A", depth=5, max_related=2) == [("B.md", 1), ("C.md", 2)]
    assert project.context("A", depth=5, max_related=2)["partial"] == ["related"]
    assert related(project, "A", since="yesterday") == [("B.md", 1)]
    assert related(project, "A", since="2999-01-01") == []
    assert (
        "2 weeks" in project.refused("INVALID_ARGUMENT", "context", identifier="A", since="whenever").message
    )


def test_a_glob_gives_pages_of_notes(project):
    project.put({"Other.md": "", **{f"My Beds/{path}": text for path, text in CHAIN.items()}})
    for glob in (
        "My Beds/*",
        "memory://my-beds/*",
        f"memory://{project.name}/my-beds/?",
        f"{project.name}/My Beds/*",
    ):
        pages = [project.call("context", identifier=glob, page=page, page_size=3) for page in (1, 2)]
        assert [note["title"] for page in pages for note in page["results"]] == ["A", "B", "C", "D"], glob
        assert [page["has_more"] for page in pages] == [True, False]
    assert project.call("context", identifier="*", since="2999-01-01")["results"] == []
