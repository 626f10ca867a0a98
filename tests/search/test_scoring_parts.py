"""Neighbouring passages, late interaction and cues."""

import numpy as np
import pytest

from scrubjay.search import cues
from scrubjay.search.late_interaction import best_matches
from scrubjay.search.neighbours import Layout
from scrubjay.search.query import parse_query
from scrubjay.search.question import Question
from scrubjay.search.tokens import haystack


def test_a_passage_borrows_only_from_those_beside_it_in_its_own_note():
    first, second = "a" * 16, "b" * 16
    layout = Layout([first + "1", second + "0", first + "0", first + "3"], [1, 0, 0, 3])
    values = np.array([0, 0, 1, 0.25], np.float32)
    assert layout.beside(values, -1).tolist() == [1, 0, 0, 0]
    assert layout.beside(values, 2).tolist() == [0.25, 0, 0, 0]
    assert layout.near(values, {-1: 0.5, 1: 0.5}).tolist() == [0.5, 0, 1, 0.25]
    assert layout.beside(np.stack([values, 2 * values], axis=1), -1)[0].tolist() == [1, 2]
    assert dict(zip(layout.file_ids, layout.by_note(values, np.add), strict=True)) == {first: 1.25, second: 0}


@pytest.mark.parametrize("dimensions", [384, 100])
def test_token_bits_give_what_float_arithmetic_on_the_signs_does(dimensions):
    random = np.random.default_rng(1)
    passages = [random.normal(size=(count, dimensions)).astype(np.float32) for count in (5, 1, 9)]
    query = np.stack([passages[0][2], passages[2][8], random.normal(size=dimensions)]).astype(np.float32)
    query /= np.linalg.norm(query, axis=1, keepdims=True)
    bits = [np.packbits(tokens > 0, axis=1).tobytes() for tokens in passages]
    matches = best_matches(query, bits, np.zeros((3, 3), np.float32), np.zeros(3, bool))
    plain = [(np.sign(tokens) @ query.T).max(axis=0) / (0.8 * dimensions**0.5) for tokens in passages]
    assert matches == pytest.approx(np.array(plain), abs=1e-4)
    assert [matches[0, 0], matches[2, 1]] == pytest.approx([1, 1], abs=0.1)


def test_a_passage_with_no_bits_yet_is_judged_by_its_words():
    held = np.array([[1, 0], [1, 0]], np.float32)
    waiting, embedded = best_matches(
        np.eye(2, 8, dtype=np.float32), [None, bytes([0b01000000])], held, np.zeros(2, bool)
    )
    assert waiting[0] > waiting[1]
    assert embedded[0] < embedded[1]


def test_cues_of_time():
    assert all(map(cues.asks_when, ["When did it rain?", "In which year?", "how long was it"]))
    assert not cues.asks_when("Who said when?")
    assert cues.tells_when(haystack("It rained last week."))
    assert not cues.tells_when(haystack("It may rain."))


def test_cues_of_shape():
    words = parse_query("Ana's retry limit").words
    assert cues.leads_with("Ana: hello", words)
    assert not cues.leads_with("Ben: hello Ana", words)
    question = Question("", words, np.ones(3, np.float32), [1, 1, 1], None)
    held = [False, True, True]
    assert cues.side_by_side(haystack("retry the limit"), question, held) > 0
    assert cues.side_by_side(haystack("limit each retry"), question, held) == 0
