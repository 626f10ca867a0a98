"""What a query may look like."""

from tests.search.library import PUNCTUATED, SCRIPTS, across, note, paths, search
from tests.support.waiting import wait_until

MODES = ["hybrid", "text", "semantic", "title", "permalink"]


def test_search_punctuation(library):
    for number, word in enumerate(PUNCTUATED):
        assert library.found(word, path="marks") == [f"marks/Mark {number}.md"], word
        assert f"marks/Mark {number}.md" in library.found(word, "hybrid")[:2], word


def test_search_never_crashes(library):
    odd = [
        '"open',
        "((",
        "AND",
        "*",
        "NEAR(",
        "colour:green",
        "\0",
        "a\0b",
        '""',
        "NOT",
        "tag:",
        "a OR (",
        " ",
    ]
    for query in [*odd, "NOT " * 900 + "a", "“a " * 990 + "”" * 990]:
        for mode in MODES:
            reply = search(library, query, mode=mode)
            assert reply["results"] or reply["confidence"] == "none", (query, mode)
            assert all("plain words" in each or "quotes" in each for each in reply["warnings"]), query
    assert "never closed" in search(library, "(bean OR leek")["warnings"][0]
    library.refused("TOO_LARGE", "search", query="a" * 4001)


def test_search_mixed_terms(library):
    for mode in ("text", "hybrid"):
        assert library.found("gasket PMP-204", mode)[0] == "Repair.md"
        assert library.found("gasket AND PMP-204", mode) == ["Repair.md"]


def test_search_phrases(library):
    for mode in ("text", "hybrid", "semantic"):
        found = library.found('"leaf mould" OR "green manure"', mode)
        assert sorted(found) == ["soil/Cover.md", "soil/Mulch.md"]
        assert library.found('"leaf mould"', mode) == ["soil/Mulch.md"]


def test_search_not(library):
    for mode in ("text", "hybrid"):
        found = library.found("bean NOT broad", mode)
        assert found == library.found("bean AND NOT broad", mode)
        assert sorted(found) == ["Runners.md", "Sowing.md"]


def test_search_question(new_home, tmp_path):
    project = new_home(env={"SCRUBJAY_MODEL": str(tmp_path)}).new_project()
    project.put({"Winter.md": "Always lift leeks in November.\n", "Other.md": "When should it be?\n"})
    project.wait_for_keywords()
    reply = search(project, "when should the leeks be lifted?")
    assert paths(reply) == ["Winter.md"]
    assert "keyword only" in reply["warnings"][0]


def test_a_question_is_answered_by_keyword_alone(library):
    assert library.found("when should the leeks be lifted?") == ["Winter.md"]


def test_search_unspaced_scripts(library):
    assert library.found("drip") == ["scripts/Chinese.md"]
    for name, (_, word) in SCRIPTS.items():
        for query in (word, f'"{word}"', f"{word} NOT leek"):
            assert library.found(query) == [f"scripts/{name}.md"], query
        assert library.found(word, "hybrid")[0] == f"scripts/{name}.md"


def test_search_folding(library):
    assert library.found("puree") == library.found("теплица") == ["scripts/Folded.md"]


def test_search_deep_text(project):
    project.put({"Long.md": "The rain fell on the plot all day, and we stayed in.\n" * 5700 + "A zyzzyva.\n"})
    project.wait_for_keywords()
    [hit] = search(project, "zyzzyva", mode="text")["results"]
    assert "zyzzyva" in hit["excerpt"]
    assert len(hit["excerpt"]) < 320
    assert hit["end_line"] == 5701


def test_search_exact_title(library):
    for mode in ("hybrid", "text", "semantic", "title"):
        assert library.found("Compost", mode)[0] == "Compost.md", mode


def test_search_no_match(library):
    reply = search(library, "zzqxv", mode="text")
    assert (reply["results"], reply["fresh"], reply["confidence"]) == ([], True, "none")
    assert library.text("search", query="zzqxv", mode="text") == "No results."


def test_search_no_match_before_the_first_index(product):
    def stale_reply():
        project = product.new_project()
        project.put({f"{number}.md": f"Row {number}.\n\nIt is weeded.\n" for number in range(150)})
        reply = search(project, "zzqxv")
        project.remove()
        # Indexing may win the race, and then there is nothing to tell.
        return not reply["fresh"] and reply

    assert "Indexing is incomplete" in " ".join(wait_until(stale_reply)["warnings"])


def test_search_pages(product, project):
    other = product.new_project()
    for each, count in ((project, 13), (other, 12)):
        each.put({f"{number}/Row.md": "Weed the parsnips.\n" for number in range(count)})
        each.settle()

    def pages(mode):
        names = [project.name, other.name]
        replies = [across(product, "parsnips", projects=names, mode=mode, page=page) for page in (1, 2, 3)]
        assert [reply["has_more"] for reply in replies] == [True, True, False]
        return [(hit["project"], hit["file_path"]) for reply in replies for hit in reply["results"]]

    for mode in ("text", "hybrid"):
        hits = pages(mode)
        assert len(hits) == len(set(hits)) == 25
        assert {name for name, _ in hits} == {project.name, other.name}
        assert pages(mode) == hits
    everywhere = across(product, "parsnips", all_projects=True, mode="text", page_size=100)
    assert {(hit["project"], hit["file_path"]) for hit in everywhere["results"]} == set(hits)
    text = product.agent.text("search", query="parsnips", projects=f"{project.name}, {other.name}")
    assert text.count(f"{project.name}: ") + text.count(f"{other.name}: ") == 10
    other.remove()


def test_search_ignores_boilerplate(project):
    header = {"status": "watering schedule", "owner": "irrigation committee"}
    project.put({f"{number}.md": note(f"Shelf {number} holds pots.", **header) for number in range(49)})
    project.put({"49.md": note("Give the seedlings a drink each morning.", **header)})
    project.settle()
    hits = search(project, "what is the watering schedule?", mode="semantic")["results"]
    assert hits[0]["file_path"] == "49.md"
    assert {hit["start_line"] for hit in hits} == {5}


def test_a_star_matches_the_start_of_a_word_and_brackets_group(library):
    assert library.found("secat*") == ["Orchard.md"]
    assert sorted(library.found("(pole OR broad*) AND bean NOT trial")) == ["Runners.md", "Sowing.md"]
    assert sorted(library.found("NOT manure", path="soil")) == [
        "soil/Blight.md",
        "soil/Mulch.md",
        "soil/deep/Compost bin compost notes.md",
    ]


def test_a_question_that_misquotes_is_answered_and_says_so(library):
    reply = search(library, 'when to "lift the leeks" in winter')
    assert paths(reply)[0] == "Winter.md"
    assert "in quotes" in reply["warnings"][0]
    assert library.found('when to "lift the leeks" in winter') == []
