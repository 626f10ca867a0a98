"""Search over facts and notes that have ended, or have not begun."""

import pytest


def hits(memory, query="", **arguments):
    return memory.call("search", query=query, **{"items": "passages", "page_size": 50} | arguments)["results"]


def ids(found):
    return [hit["fact"].rpartition("^")[2] for hit in found if "fact" in hit]


@pytest.mark.parametrize("mode", ["hybrid", "semantic"])
def test_each_superseded_fact_ranks_below_its_successor_and_is_marked(memory, mode):
    found = hits(memory, "orders are cached in Memcached", mode=mode)
    assert [each for each in ids(found) if each in ("first", "redis", "now")] == ["now", "redis", "first"]
    assert ids(found[:1]) == ["now"]
    redis = next(hit for hit in found if "Redis" in hit["text"])
    assert (redis["standing"], redis["holds_until"]) == ("superseded", "2025-04-01")
    assert redis["superseded_by"] == found[0]["fact"]
    assert [hit["score"] for hit in found] == sorted((hit["score"] for hit in found), reverse=True)


def test_by_keyword_a_successor_must_hold_a_word_too(memory):
    assert ids(hits(memory, "Memcached", mode="text")) == ["first"]
    assert ids(hits(memory, "cached Memcached", mode="text")) == ["redis", "first"]
    assert "SUPERSEDED by" in memory.text("search", query="Memcached", mode="text")


def test_a_superseded_note_ranks_below_its_replacement(memory):
    new, old, *_ = hits(memory, "how many days of annual leave do staff get", items="notes")
    assert (new["file_path"], old["file_path"]) == ("Time off.md", "Leave policy.md")
    assert (old["standing"], old["superseded_by"], old["holds_until"]) == (
        "superseded",
        "Time off.md",
        "2025-06-01",
    )
    assert memory.context("Leave policy")["standing"] == "superseded"
    assert [fact["standing"] for fact in memory.context("Payments team")["observations"][1:]] == ["expired"]


def test_notes_that_supersede_each_other_both_stand(memory):
    assert not any("standing" in hit for hit in hits(memory, "came first", mode="text"))


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ({"valid_at": "2025-03-31"}, ["redis"]),
        ({"valid_at": "2025-04-01"}, ["free", "now"]),
        ({"valid_at": "2025-10-01"}, ["now"]),
        ({"valid_at": "March 2025"}, ["redis"]),
        ({"valid_overlaps": "[2024-12-31,2025-01-02)"}, ["first", "redis"]),
    ],
)
def test_what_was_true_when(memory, when, expected):
    assert sorted(ids(hits(memory, **when))) == expected
    assert sorted(ids(hits(memory, "orders shipping Postgres", items="observations", **when))) == expected


def test_notes_in_time_and_kinds_of_time(memory):
    assert memory.found("days", valid_at="2025-05-31") == ["Leave policy.md"]
    assert memory.found("days", valid_at="2025-06-01") == ["Time off.md"]
    assert ["checkout" in hit["text"] for hit in hits(memory, valid_at="2025-03", time_kind="occurred")] == [
        True
    ]
    assert hits(memory, time_kind="due") == []


def test_source_and_trust_are_inherited_shown_filtered_and_weighed(memory):
    oporto, lisbon, *_ = hits(memory, "where does the office move")
    assert [(hit["source"], hit["trust"]) for hit in (oporto, lisbon)] == [("user", 0.9), ("external", 0.2)]
    assert ids(hits(memory, "office moves to Lisbon")[:1]) == ["lisbon"]
    assert ids(hits(memory, "office", filters={"source": "external"})) == ["lisbon"]
    assert ids(hits(memory, filters={"trust": {"$gte": 0.5}})) == ["oporto"]


def test_malformed_times_are_refused(memory):
    for when in [
        {"valid_at": "2025-02-30"},
        {"valid_overlaps": "[2025-04,2025-03)"},
        {"valid_at": "2025", "valid_overlaps": "2025"},
        {"time_kind": "soon"},
    ]:
        for tool in ("search", "recall"):
            memory.refused("INVALID_ARGUMENT", tool, query="orders", **when)
