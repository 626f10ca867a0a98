"""Reading a query, and finding the notes that meet its condition."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.search.conditions import meeting
from scrubjay.search.query import Tag, parse_query
from scrubjay.search.tokens import haystack

WORDS = ["kale", "leek", "bean"]
# One note for each combination of the words.
NOTES = {str(n): {word for bit, word in enumerate(WORDS) if n >> bit & 1} for n in range(2 ** len(WORDS))}
expressions = st.recursive(
    st.sampled_from(WORDS),
    lambda parts: st.one_of(
        st.builds("NOT {}".format, parts),
        st.builds("({})".format, parts),
        st.builds("{} {} {}".format, parts, st.sampled_from(["AND", "OR"]), parts),
    ),
)


def words(text):
    return [word.text for word in parse_query(text).words]


def notes_meeting(text):
    chosen = meeting(
        parse_query(text).condition, lambda word: frozenset(n for n in NOTES if word.text in NOTES[n])
    )
    return set(filter(chosen.has, NOTES))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(expressions)
def test_a_condition_selects_what_python_makes_of_the_same_expression(expression):
    expression = f"{expression} OR (kale AND leek AND bean)"
    true_of = {n for n in NOTES if eval(expression.lower(), {word: word in NOTES[n] for word in WORDS})}
    assert notes_meeting(expression) == true_of


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*'"“”()* \0-', " AND ", " OR ", " NOT ", "tag:", "a", "水"])).map("".join))
def test_any_text_is_a_query_whose_words_are_in_it(text):
    assert all(word.needle.strip() in haystack(text) for word in parse_query(text).words)


def test_beside_an_operator_every_word_is_required_and_punctuation_is_not():
    assert notes_meeting("kale leek NOT bean") == notes_meeting("kale - leek NOT - bean") == {"3"}
    assert notes_meeting("kale OR ? leek") == notes_meeting("kale OR leek")
    assert words("kale NOT (leek OR NOT bean)") == ["kale", "bean"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("when won't the gardener's leeks grow?", ["gardener", "leeks", "grow"]),
        ("to be", ["to", "be"]),
        ("the AT&T to-do", ["AT&T", "to-do"]),
        ('v2.1.0 "leaf mould" tag:beds', ['"leaf mould"', "v2.1.0"]),
        ("每天浇水", ["每天", "天浇", "浇水"]),
    ],
)
def test_the_telling_words_are_kept(text, expected):
    assert words(text) == expected


def test_tags_are_taken_out_of_the_text():
    query = parse_query('soil tag:#Beds tag:"north wall"')
    assert (query.text, query.tags) == ("soil", (Tag("Beds"), Tag("north wall")))


@pytest.mark.parametrize("text", ["kale AND", "OR kale", "(kale OR leek", "kale) OR leek", "kale OR *"])
def test_operators_that_make_no_sense_are_plain_words(text):
    query = parse_query(text)
    assert (query.condition, query.words[0].text) == (None, "kale")
    assert query.warning.startswith("Searched as plain words")


def test_loosening_a_quotation_leaves_no_condition():
    assert parse_query('"kale OR tag:x"').loosened is None
    loosened = parse_query('sow "kale OR tag:x" early ”').loosened
    assert loosened.condition is None
    assert {"sow", "kale", "early"} <= {word.text for word in loosened.words}
