import pytest

from scrubjay.notes.tokens import estimate_tokens
from scrubjay.search.excerpts import excerpt, matching_lines
from scrubjay.search.query import parse_query

FILLERS = ["It rained, and we left. ", "rain ", "雨下了一整天", "ฝนตกทั้งวัน", ".", "x"]


def words(text):
    return parse_query(text).words


@pytest.mark.parametrize("filler", FILLERS)
@pytest.mark.parametrize("sought", ["quince", "v2.1.0", "06:30", '"late, ripe quince"', "浇水"])
def test_an_excerpt_is_short_and_holds_the_match_wherever_it_is(filler, sought):
    shown = sought.strip('"')
    for before in range(0, 700, 37):
        found = excerpt(f"{(filler * 700)[:before]} {shown} {(filler * 700)[:700]}", words(sought))
        assert shown in found
        assert estimate_tokens(found) <= 76


def test_an_excerpt_goes_where_the_most_words_are_and_marks_its_cuts():
    rain = "It rained all day. " * 30
    found = excerpt(f"A quince. {rain}A ripe quince. {rain}", words("ripe quince"))
    assert found.startswith("… A ripe quince. It rained")
    assert found.endswith(" …")
    assert excerpt(f"First. {rain}", words("absent")).startswith("First.")
    assert excerpt("Short\n text.", words("absent")) == "Short text."


def test_matching_lines_are_the_best_ones_joined_where_they_touch():
    lines, sought = ["kale", "", "", "kale and leek", "", "", "", "leek"], words("kale leek")
    assert list(matching_lines(lines, sought, 1, 10, False)) == [(1, 5), (7, 8)]
    assert list(matching_lines(lines, sought, 0, 2, False)) == [(1, 1), (4, 4)]
    assert list(matching_lines(lines, sought, 0, 10, True)) == [(4, 4)]
    assert list(matching_lines(lines, (), 0, 10, True)) == []
