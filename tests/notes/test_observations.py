from datetime import date

import pytest

from scrubjay.notes.document import Observation, TimeQualifier, parse_note


def observations_in(text):
    return parse_note("a.md", text).observations


def test_a_fact_gives_up_its_time_fields_and_id():
    text = (
        "---\na: 1\n---\n- [decision] @effective[2026-06-01,) Orders use Redis #db (for now) "
        "[source:: [[Call #2]]] [trust:: 0.9] (confirmed:: 2) ^k3x9qa\n"
    )
    assert observations_in(text) == [
        Observation(
            category="decision",
            text="Orders use Redis #db",
            tags=["db"],
            context="for now",
            line=4,
            block_id="k3x9qa",
            fields={"source": "[[Call #2]]", "trust": "0.9", "confirmed": "2"},
            times=[TimeQualifier("effective", date(2026, 6, 1), None)],
        )
    ]


@pytest.mark.parametrize(
    ("qualifier", "start", "end"),
    [
        ("@effective:2026-06-10", date(2026, 6, 10), None),
        ("@due:2026-06-10", date(2026, 6, 10), date(2026, 6, 11)),
        ("@mentioned:2026-12", date(2026, 12, 1), date(2027, 1, 1)),
        ("@occurred:2026", date(2026, 1, 1), date(2027, 1, 1)),
        ('@occurred:"June 10, 2026"', date(2026, 6, 10), date(2026, 6, 11)),
        ('@occurred:"3rd Sept 2026"', date(2026, 9, 3), date(2026, 9, 4)),
        ("@valid[2026-04-01,2026-10-01)", date(2026, 4, 1), date(2026, 10, 1)),
        ("@valid(2026-04-01, 2026-10-01]", date(2026, 4, 2), date(2026, 10, 2)),
        ("@valid[,2026-10-01)", None, date(2026, 10, 1)),
        ("@valid[2026-04-01,2026-04-01)", date(2026, 4, 1), date(2026, 4, 1)),
    ],
)
def test_time_qualifiers(qualifier, start, end):
    [observation] = observations_in(f"- [rule] {qualifier} Gate")
    assert observation.text == "Gate"
    assert [(time.start, time.end) for time in observation.times] == [(start, end)]


@pytest.mark.parametrize(
    "text",
    [
        "@due:2026-02-31 Gate",
        "@due:9999-12-31 Gate",
        "@valid[2026-10-01,2026-04-01) Gate",
        '@due:"Smarch 2026" Gate',
        "Gate @due:2026-06-10",
        "Use `[a:: b]` (std::vector) or 2^10",
        "See [the shop](https://example.org/a_(b))",
        "(all of it)",
    ],
)
def test_lookalikes_stay_in_the_text(text):
    [observation] = observations_in(f"- [rule] {text}")
    assert (observation.text, observation.times, observation.fields) == (text, [], {})
    assert (observation.context, observation.block_id) == (None, None)


def test_a_wrapped_item_is_one_line_of_text_even_in_a_quote():
    [observation] = observations_in("> - [tip] Water\n>   at dawn #水。 (in\n>   summer)")
    assert (observation.text, observation.tags) == ("Water at dawn #水。", ["水"])
    assert observation.context == "in summer"


@pytest.mark.parametrize(
    "item", ["[tip]", "\\[tip] a", "[1] a", "[2026-06-10] a", "[due:: soon] a", "[[A #b]]", "a\n\n  [tip] b"]
)
def test_not_observations(item):
    assert observations_in(f"- {item}") == []
