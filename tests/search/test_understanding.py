"""Typos, dates, links, similar notes, and knowing when there is no answer."""

import itertools

from tests.search.library import paths, search
from tests.support.waiting import wait_until


def test_a_typo_is_forgiven_and_the_reply_says_so(library):
    for query in ("secatuers", "secateurz", "secatuers tag:fruit"):
        for mode in ("text", "hybrid"):
            reply = search(library, query, mode=mode)
            assert paths(reply)[0] == "Orchard.md"
            assert "'secateurs' was searched for" in reply["warnings"][0]
    assert library.found("secatuers", strict=True) == library.found('"secatuers"') == []


def test_a_typo_is_never_mended_from_words_that_are_elsewhere_or_gone(library):
    other = library.product.new_project()
    other.put({"Gone.md": "A kohlrabi.\n", "Here.md": "A spade.\n"})
    other.settle()
    assert other.found("kohlrabbi") == ["Gone.md"]
    assert library.text("search", query="kohlrabbi", mode="text") == "No results."
    other.call("delete", identifier="Gone.md")
    assert other.text("search", query="kohlrabbi", mode="text") == "No results."
    other.remove()


def test_a_date_in_the_question_picks_the_note_of_that_date(library):
    for when, path in {
        "on 4 March 2026": "diary/2026-03-04.md",
        "in May": "diary/2026-05-20.md",
    }.items():
        for mode in ("text", "hybrid"):
            assert library.found(f"what was repainted {when}?", mode)[0] == path, (when, mode)


def test_a_date_property_beats_a_title_that_only_looks_like_the_date(library):
    for mode in ("text", "hybrid"):
        assert library.found("what was repainted in 2025?", mode)[0] == "diary/Undated name.md", mode


def test_a_linked_note_answers_a_question_of_two_steps(library):
    teams = {"work/Falcon.md", "work/Heron.md", "work/Osprey.md"}
    for system, team in (("Ledger", "work/Falcon.md"), ("Courier", "work/Heron.md")):
        found = library.found(f"who is on call for the team that owns {system}?", "hybrid")
        assert team in found[:2]
        assert next(path for path in found if path in teams) == team


def test_a_new_note_is_told_of_the_one_that_it_repeats(project):
    text = "Customers get their money back within thirty days of a purchase."
    project.put({"Refunds.md": text, "Leeks.md": "Lift leeks in November."})
    project.settle()
    numbers = itertools.count()

    def similar():
        # A write does not wait for a slow lookup, so on a busy machine one may come without.
        written = project.call("write", title=f"Refund rules {next(numbers)}", content=text)
        project.call("delete", identifier=written["id"])
        return written["similar_notes"]

    assert [note["file_path"] for note in wait_until(similar)] == ["Refunds.md"]
    assert project.call("write", title="Stars", content="Orion rises late.")["similar_notes"] == []


def test_an_answered_question_has_high_confidence(library):
    reply = search(library, "what is the retry limit of Courier?")
    assert (paths(reply)[0], reply["confidence"]) == ("work/Courier.md", "high")


def test_one_system_with_the_setting_of_another_is_never_high(library):
    for question in ("what is the retry limit of Ledger?", "Courier retention period"):
        for mode in ("hybrid", "text", "semantic"):
            assert search(library, question, mode=mode)["confidence"] != "high", (question, mode)
            assert library.found(question, mode, strict=True) == []
        assert "(confidence: " in library.text("search", query=question)


def test_an_off_topic_question_has_no_confidence(library):
    for question in ("who won the football world cup?", "how do black holes evaporate?"):
        assert search(library, question)["confidence"] == "none", question
