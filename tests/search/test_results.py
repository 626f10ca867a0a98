"""The modes of bm_search, its kinds of result, and how they are shown."""

import re

import pytest

from scrubjay.notes.tokens import estimate_tokens
from tests.search.library import NOTES, paths, search


def picked(reply, *names):
    return [tuple(hit[name] for name in names) for hit in reply["results"]]


def test_each_mode_looks_at_its_own_part_of_a_note(library):
    question = "reimbursement policy"
    assert library.found(question) == []
    assert library.found(question, "semantic")[0] == library.found(question, "hybrid")[0] == "work/Refunds.md"
    assert library.found("bean", "title") == ["Bean trial.md"]
    assert library.found("potage", "title") == ["Soup.md"]
    assert library.found("compost NOT bin", "title") == ["Compost.md"]
    for permalink in ("soil/mulch", f"memory://{library.name}/soil/mulch", "soil/mu*"):
        assert library.found(permalink, "permalink") == ["soil/Mulch.md"], permalink
    assert len(library.found("soil", "permalink")) == 4


def test_a_note_comes_once_and_its_passages_each(library):
    assert picked(search(library, "gasket rained", mode="text"), "file_path") == [("Repair.md",)]
    reply = search(library, "gasket rained", mode="text", items="passages")
    assert sorted(picked(reply, "text")) == [("It rained.",), ("The gasket leaks.",)]


def test_observations_relations_and_tasks_are_results(library):
    reply = search(library, "aphids", mode="text", items="observations")
    assert picked(reply, "category", "tags", "context", "start_line") == [
        ("pest", ["summer"], "north wall", 12)
    ]
    assert picked(search(library, "tag:summer", items="observations"), "category") == [("pest",)]
    reply = search(library, items="relations", identifier="Orchard")
    assert picked(reply, "type", "target", "resolved") == [
        ("borders", "Compost", "Compost.md"),
        ("supplies", "Cider Press", None),
    ]
    assert picked(search(library, "cider", items="relations"), "text") == [("- supplies [[Cider Press]]",)]
    assert picked(search(library, items="tasks"), "done", "start_line") == [(False, 17), (True, 18)]
    assert picked(search(library, "secateurs", items="tasks"), "text") == [("- [x] oil the secateurs",)]


def test_cited_lines_are_the_true_lines_of_the_file(library):
    kinds = [{"items": items} for items in ("notes", "passages", "observations", "relations", "tasks")]
    for arguments in [*kinds, {"lines": 1}]:
        hits = search(library, "medlar quince borders aphids", page_size=100, **arguments)["results"]
        assert hits, arguments
        for hit in hits:
            first, last = hit["start_line"], hit["end_line"]
            assert hit["text"].splitlines() == NOTES[hit["file_path"]].splitlines()[first - 1 : last]
            assert hit["citation"] == f"{hit['file_path']}#L{first}-L{last}"
    [hit] = search(library, "russet", mode="text")["results"]
    assert hit["section"] == "Orchard > Apples"
    assert library.call("read", identifier=hit["citation"])["content"].strip() == hit["text"]


def test_lines_gives_matching_lines_with_those_around_them(library):
    def spans(query, **arguments):
        return picked(search(library, query, mode="text", **arguments), "start_line", "end_line")

    assert spans("russet quince", lines=0) == [(9, 9), (17, 17)]
    assert spans("russet quince", lines=1) == [(8, 10), (16, 18)]
    assert spans("russet quince", lines=4) == [(5, 21)]
    assert spans("russet prune quince", lines=0, max_matches=1) == [(17, 17)]


def test_a_very_long_line_is_cut_around_its_match(project):
    project.put({"Long.md": "rain and wind " * 400 + "then a zyzzyva came\n"})
    [hit] = search(project, "zyzzyva", mode="text", lines=0)["results"]
    assert "zyzzyva" in hit["text"]
    assert len(hit["text"]) < 320


def test_compact_leaves_the_text_out(library):
    reply = search(library, "russet", mode="text", compact=True)
    assert picked(reply, "citation", "text", "excerpt") == [("Orchard.md#L9-L10", "", "")]


def test_min_similarity_drops_what_is_only_a_little_alike(library):
    question = "customers get their money back"
    assert len(library.found(question, "semantic", min_similarity=0)) > 1
    assert library.found(question, "semantic", min_similarity=0.6) == ["work/Refunds.md"]
    assert library.found(question, "semantic", min_similarity=1) == []


def test_strict_needs_every_word(library):
    assert len(library.found("bean pole")) == 3
    for mode in ("text", "hybrid", "semantic"):
        assert library.found("bean pole", mode, strict=True) == ["Runners.md"]


def test_other_names_for_the_arguments_are_accepted(library):
    for name in ("q", "text", "pattern"):
        assert paths(library.call("search", **{name: "bean"}, search_type="title")) == ["Bean trial.md"]


def test_arguments_that_contradict_each_other_are_refused(library):
    for arguments in (
        {"all_projects": True},
        {"lines": 1, "items": "tasks"},
        {"categories": ["pest"], "items": "relations"},
        {"page_size": 101},
    ):
        assert library.refused("INVALID_ARGUMENT", "search", query="bean", **arguments).message


@pytest.mark.parametrize(
    ("filler", "word"),
    [("the committee met and talked at length ", "rhubarb"), ("委员会开会讨论了很长时间", "大黄")],
    ids=["english", "chinese"],
)
def test_ten_hits_of_long_passages_stay_under_1500_tokens(project, filler, word):
    text = f"# {filler * 2}\n\n## {filler * 4}\n\n{filler * 7}{word} {filler * 7}\n"
    project.put({f"minutes/2026/{filler[:12].strip()} {number}.md": text for number in range(12)})
    reply = project.text("search", query=word)
    assert len(re.findall(rf"^\d+\. .*#L5-L5.*\n.*{word}", reply, re.M)) == 10
    assert estimate_tokens(reply) < 1500
