import unicodedata

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from scrubjay.search.tokens import LONGEST_TOKEN, MOST_TERMS, Term, holds, query_terms, tokenize


def finds(question, text):
    terms = query_terms(question)
    return bool(terms) and all(holds(tokenize(text), term) for term in terms)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hello, snake_case-world v2.1", ["hello", "snake", "case", "world", "v2", "1"]),
        ("Purée ТЕПЛИЦА Straße İstanbul Łódź", ["puree", "теплица", "strasse", "istanbul", "lodz"]),
        ("ＡＢＣ ﬁne Acme™ hy\u00adphen", ["abc", "fine", "acme", "hyphen"]),
        ("用drip浇水", ["用", "drip", "浇", "浇水", "水"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("… 🌱 \x00 \ud800 ❤️", []),
        ("x" * 500, ["x" * LONGEST_TOKEN]),
    ],
    ids=["ascii", "accents", "compatibility", "mixed", "indic", "no words", "long"],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("浇水", "每天清晨用drip浇水最好"),
        ("drip", "每天清晨用drip浇水最好"),
        ("晨", "每天清晨用drip浇水最好"),
        ("天清晨", "每天清晨用drip浇水最好"),
        ("コーヒー", "朝はｺｰﾋｰを飲む"),
        ("온실", unicodedata.normalize("NFD", "온실에서 키운다")),
        ("น้ำ", "รดน้ำทุกเช้า"),
        ("كتب", "كَتَبَ"),
        ("ΟΔΟΣ", "οδός"),
        ("watering the plants", "Water each plant"),
        ("berries", "one berry"),
        ("berry", "two berries"),
        ("to be or not to be", "To be, or not to be"),
        ("f" * 64, "F" * 64),
    ],
)
def test_a_question_finds(question, text):
    assert finds(question, text)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("かき", "がき"),
        ("가", "각"),
        ("ป่า", "ปา"),
        ("कम", "काम"),
        ("水浇", "浇水"),
        ("404", "4040"),
        ("go", "good"),
    ],
)
def test_a_question_does_not_find(question, text):
    assert not finds(question, text)


def test_terms_are_cut_to_their_stems_without_stop_words_or_repeats():
    assert query_terms("What are the runs Ann's running in 2024?") == [
        Term("run", prefix=True),
        Term("ann", prefix=True),
        Term("2024"),
    ]


def test_terms_are_capped():
    assert len(query_terms(" ".join(f"w{number}" for number in range(100)))) == MOST_TERMS


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.text())
def test_any_text_holds_its_own_terms(text):
    assert all(holds(tokenize(text), term) for term in query_terms(text))


@seed(1)
@settings(deadline=None, database=None)
@given(st.text(st.characters(max_codepoint=127)))
def test_the_ascii_shortcut_changes_nothing(text):
    assert tokenize(f"{text} é") == [*tokenize(text), "e"]
