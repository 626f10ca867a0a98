"""Filters, in bm_search and bm_find."""

import pytest

from tests.search.library import note, paths, search

ONE, TWO, THREE = "tagged/One.md", "tagged/Two.md", "tagged/Three.md"


def find(project, **arguments):
    return paths(project.call("find", **arguments))


def test_filter_tag(library):
    for mode in ("hybrid", "text", "semantic", "title", "permalink"):
        for query in ("tag:beds", "tag:#Beds"):
            assert sorted(library.found(query, mode)) == [ONE, TWO], (query, mode)
    assert library.found("", tags=["beds", "shade"]) == [TWO]
    assert library.found("tag:beds NOT tag:shade") == [ONE]
    assert library.found("linen tag:beds") == []
    assert library.found("tag:summer") == ["Orchard.md"]


def test_filter_category(library):
    for query in ("", "pest"):
        for items in ("notes", "passages", "observations"):
            hits = search(library, query, categories=["Pest"], items=items)["results"]
            assert [hit["citation"] for hit in hits] == ["Orchard.md#L12-L12"], (query, items)


def test_filter_type_case(library):
    assert library.found("", note_types=["recipe"]) == ["Soup.md"]
    assert library.found("sorrel", "hybrid", note_types="RECIPE, memo") == ["Soup.md"]
    assert find(library, filters={"type": "recipe"}) == ["Soup.md"]
    for query in ("", "sorrel"):
        assert library.found(query, filters={"type": "RECIPE"}) == ["Soup.md"]
        assert library.found(query, filters={"type": "recipe", "rows": 99}) == []
        assert library.found(query, filters={"type": {"$ne": "recipe"}}, note_types=["recipe"]) == []
    assert ONE in library.found("", filters={"type": {"$ne": "recipe"}}, page_size=100)


def test_filter_properties(library):
    assert library.found("", filters={"rows": {"$gte": 9, "$lte": 12}}) == [TWO]
    reply = library.call("find", filters={"sown": {"$gt": "2026-03-01"}}, fields=["sown"])
    assert [(hit["file_path"], hit["fields"]) for hit in reply["results"]] == [(TWO, {"sown": "2026-03-04"})]


def test_filter_invalid(library):
    for tool in ("search", "find"):
        assert (
            "$between" in library.refused("INVALID_ARGUMENT", tool, filters={"rows": {"$about": 9}}).message
        )
    assert "yesterday" in library.refused("INVALID_ARGUMENT", "search", query="a", since="whenever").message


@pytest.mark.parametrize("count", [200, pytest.param(2000, marks=pytest.mark.full)])
def test_filter_before_limit(project, count):
    rare = {f"rare/{number}.md": note(f"Plot {number} has a pond.", tags="[rare]") for number in range(3)}
    project.put(
        {f"{number}.md": f"Plot {number} has good soil.\n\n- [ ] Dig\n" for number in range(count - 3)} | rare
    )
    project.settle(170)
    for arguments in ({"tags": ["rare"]}, {"path": "rare"}, {"filters": {"tags": "rare"}}):
        assert sorted(project.found("plot with good soil", "hybrid", page_size=5, **arguments)) == [*rare]
    pages = [project.found("plot", "hybrid", page=page, page_size=100) for page in (1, 2)]
    assert len({*pages[0], *pages[1]}) == 200
    for items, total in (("notes", count), ("tasks", count - 3)):
        pages = [project.found("", items=items, page=page, page_size=100) for page in range(1, 5)]
        listed = [path for page in pages for path in page]
        assert len(listed) == len(set(listed)) == min(total, 400)


def test_list_glob_depth(library):
    near = ["soil/Blight.md", "soil/Cover.md", "soil/Mulch.md"]
    assert find(library, path="soil", name="*.md", depth=1) == near
    assert len(find(library, path="soil", name="*.md", depth=2)) == 4
    found = find(library, name="*.md", depth=2)
    assert {"Compost.md", *near} <= set(found)
    assert not [path for path in found if path.startswith("soil/deep")]


def test_every_operator_filters_both_tools(library):
    for filters, expected in [
        ({"rows": 10}, [TWO]),
        ({"rows": {"gt": 10}}, [THREE]),
        ({"rows": {"$lt": 10}}, [ONE]),
        ({"rows": {"$between": [2, 10]}}, [ONE, TWO]),
        ({"status": {"$in": ["open", "done"]}}, ["Soup.md", ONE]),
        ({"status": {"$contains": "pe"}}, [ONE]),
        ({"sown": {"$exists": True}, "rows": {"$ne": 10}}, [THREE]),
        ({"sown": None, "rows": {"$exists": True}}, [ONE]),
        ({"tags": ["shade", "beds/north"]}, [TWO]),
        ({"$or": [{"cook.name": "Ana"}, {"rows": 2}]}, ["Soup.md", ONE]),
    ]:
        assert find(library, filters=filters) == expected, filters
        assert sorted(library.found("garden", "hybrid", filters=filters)) == expected, filters


def test_a_path_holds_for_every_way_that_a_note_can_be_found(library):
    for query in ("Compost", "shed door on 4 March 2026", "who is on call for Ledger"):
        for mode in ("hybrid", "text", "title"):
            assert all(path.startswith("soil/") for path in library.found(query, mode, path="/Soil/")), query
    assert library.found("Compost", path="soil") == ["soil/deep/Compost bin compost notes.md"]
    for tool in ("search", "find"):
        library.refused("NOT_FOUND", tool, path="nowhere")


def test_an_identifier_keeps_to_one_note(library):
    assert library.found("bean", "hybrid", identifier="Runners") == ["Runners.md"]
    library.refused("NOT_FOUND", "search", query="bean", identifier="Nowhere")


def test_since_keeps_to_what_changed(project):
    project.call("write", title="Old", content="A damson.")
    project.settle()
    new = project.call("write", title="New", content="A damson.")
    assert project.found("damson", since=new["updated_at"]) == ["New.md"]
    assert project.found("", since="7d") == ["New.md", "Old.md"]
    assert project.found("damson", since="2999-01-01") == []


def test_find_matches_names_and_returns_fields_a_page_at_a_time(library):
    assert find(library, name="comPOST*") == ["Compost.md", "soil/deep/Compost bin compost notes.md"]
    assert find(library, name="orchard") == ["Orchard.md"]
    assert find(library, name="ta*/T*.md") == [THREE, TWO]
    pages = [library.call("find", path="tagged", page=page, page_size=2) for page in (1, 2)]
    assert [(paths(page), page["has_more"]) for page in pages] == [([ONE, THREE], True), ([TWO], False)]
    assert (
        library.text("find", name="Soup", fields="cook.name, rows") == 'Soup.md  cook.name="Ana"  rows=null'
    )
    assert library.text("find", name="*.pdf") == "No results."
