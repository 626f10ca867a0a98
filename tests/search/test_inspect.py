"""`explain`, `inspect query` and `inspect chunks`."""

from tests.search.library import paths, search


def test_explain_shows_the_stages_and_changes_no_result(library):
    plain, explained = search(library, "lift leeks"), search(library, "lift leeks", explain=True)
    assert paths(plain) == paths(explained)
    assert plain["explain"] == []
    assert "signals" not in plain["results"][0]
    assert explained["results"][0]["signals"]["words"] > 0
    stages = {stage["name"]: stage for stage in explained["explain"]}
    assert {"filters", "keyword index", "encode", "vector index", "first stage"} < stages.keys()
    assert {each["name"]: each["score"] for each in stages["keyword index"]["best"]} == {
        "lift": 1,
        "leeks": 1,
    }
    assert stages["second stage"]["best"][0]["name"] == explained["results"][0]["citation"]
    assert stages["cite"]["count"] == len(explained["results"])


def test_inspect_query_takes_the_flags_of_search(library):
    shown = library.product.cli("inspect", "query", "leeks", "--mode", "text", "--project", library.name)
    assert "1. Winter.md#L1-L1" in shown
    assert "keyword index: 1 in " in shown
    assert "vector index" not in shown


def test_inspect_chunks_shows_a_note_as_it_is_indexed(library):
    reply = library.product.json("inspect", "chunks", "Orchard", "--project", library.name)
    first = reply["results"][0]
    assert (first["start_line"], first["end_line"], reply["pending"]) == (9, 10, [])
    assert first["indexed_text"].startswith("Orchard > Apples: The russet")
    assert all(chunk["embedded"] for chunk in reply["results"])
    assert "NOT_FOUND" in library.product.run("inspect", "chunks", "Nowhere", "-p", library.name).stderr
