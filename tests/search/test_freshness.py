"""A search sees every write that came before it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.search.library import paths, search


@pytest.mark.parametrize("mode", ["hybrid", "text"])
def test_each_change_shows_in_the_very_next_search(project, mode):
    project.put({"in/Other.md": "A spade.\n", "out/Other.md": "A fork.\n"})
    project.settle()
    for query, arguments in [
        ("{}", {}),
        ("{}", {"tags": ["fruit"], "path": "in"}),
        ("{}", {"filters": {"rows": {"$gt": 2}}, "since": "1d"}),
        ("{} AND ripe NOT spade", {}),
        ('"ripe {}" tag:fruit', {"strict": True}),
    ]:

        def holding(word, query=query, arguments=arguments):
            hits = search(project, query.format(word), mode=mode, **arguments)["results"]
            return [hit["file_path"] for hit in hits if word in hit["text"]]

        project.call(
            "write", identifier="in/A.md", content="A ripe quince.", tags="fruit", metadata={"rows": 3}
        )
        assert holding("quince") == ["in/A.md"], query
        project.call("edit", identifier="A", command="find_replace", find_text="quince", content="medlar")
        assert (holding("medlar"), holding("quince")) == (["in/A.md"], []), query
        project.call("move", identifier="A", destination="out/A.md")
        assert holding("medlar") == ([] if "path" in arguments else ["out/A.md"]), query
        project.call("move", identifier="A", destination="in/A.md")
        assert holding("medlar") == ["in/A.md"], query
        project.call("delete", identifier="A")
        assert holding("medlar") == [], query


def test_a_changed_property_shows_in_the_very_next_find(project):
    project.call("write", title="A", content="A quince.")
    for rows in range(3):
        project.call("edit", identifier="A", command="set_metadata", metadata={"rows": rows})
        assert paths(project.call("find", filters={"rows": rows})) == ["A.md"]


def test_a_note_that_is_appended_to_constantly_never_drops_out(project):
    project.call("write", title="Log", content="- the quince was planted")
    done = threading.Event()

    def append():
        count = 0
        while not done.is_set():
            # To the same list, so that the very passage that matches is replaced each time.
            project.call("edit", identifier="Log", command="append", content=f"- quince {count}")
            count += 1
        return count

    with ThreadPoolExecutor(1) as pool:
        appending = pool.submit(append)
        try:
            for _ in range(12):
                for query, mode in (("quince", "text"), ("quince", "hybrid"), ('"was planted"', "text")):
                    assert project.found(query, mode) == ["Log.md"]
        finally:
            done.set()
    assert appending.result() > 1
