import pytest

from scrubjay.notes.document import Passage, parse_note


def passages_in(text):
    return parse_note("Note.md", text).passages


def spans_in(text):
    return [(passage.start_line, passage.end_line) for passage in passages_in(text)]


def test_each_block_is_a_passage_under_its_headings():
    text = (
        "---\ntitle: T\n---\nIntro\n\n# **Care**\n## [[Water|Watering]]\nOne\ntwo\n\nThree\n\n---\n"
        "- a\n- [tip] b\n  - c\n- d\n\n## Empty\n\nTop\n===\n> q\n>\n> r\n\n|a|\n|-|\n|b|\n\n```\n# x\n```\n"
    )
    water = ("Care", "Watering")
    assert [(passage.section, passage.start_line, passage.text) for passage in passages_in(text)] == [
        ((), 4, "Intro"),
        (water, 8, "One\ntwo"),
        (water, 11, "Three"),
        (water, 14, "- a"),
        (water, 15, "- [tip] b"),
        (water, 16, "  - c\n- d"),
        (("Care", "Empty"), 19, "## Empty"),
        (("Top",), 23, "> q\n>\n> r"),
        (("Top",), 27, "|a|\n|-|\n|b|"),
        (("Top",), 31, "```\n# x\n```"),
    ]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("**Bold** _it_ ~~old~~ ==lit== open_valve `a*b*` ^k3x9", "Bold it old lit open_valve a*b*"),
        ("[shop](https://a.example) https://b.example/x_y_z", "shop https://b.example/x_y_z"),
        ("[[Pond]] and [[Log Pile|the logs]]", "Pond and Log Pile the logs"),
        ("a<br>b <b>c</b>d &amp; \\* &#0;", "a b cd & * \ufffd"),
        ('<div\nclass="x">a &lt;</div>', "a <"),
        ("| a | b |\n|-|-|\n| c | d |", "a b\nc d"),
        ("```py\nx = y ^z\n```", "x = y ^z"),
        ("[swap]: https://example.org", "[swap]: https://example.org"),
    ],
)
def test_plain_text(text, plain):
    assert [passage.plain for passage in passages_in(text)] == [plain]


def test_a_long_list_is_split_between_items():
    item = f"- {'a' * 120}\n  {'b' * 120}\n"
    assert spans_in(item * 5) == [(1, 4), (5, 8), (9, 10)]


def test_a_long_code_block_is_split_between_lines():
    passages = passages_in("```\n" + f"{'x' * 99}\n" * 8 + "```")
    assert [(each.start_line, each.end_line, each.plain.count("x")) for each in passages] == [
        (1, 6, 5 * 99),
        (7, 10, 3 * 99),
    ]


@pytest.mark.parametrize("unit", ["The **leeks** are in. ", "word ", "每天清晨浇水。", "x"])
def test_an_overlong_line_is_cut_at_a_boundary(unit):
    passages = passages_in("Intro\n\n" + unit * 2000)[1:]
    assert {(passage.start_line, passage.end_line) for passage in passages} == {(3, 3)}
    assert all(len(passage.text) <= 600 for passage in passages)
    assert sum(passage.text.count(unit.strip()) for passage in passages) == 2000
    assert sum(passage.plain.count(unit.strip().replace("*", "")) for passage in passages) == 2000


@pytest.mark.parametrize(
    ("text", "passage"),
    [
        ("", Passage((), 1, 1, "", "Note")),
        ("\ufeff---\r\na: 1\r\ntitle: Seed Box\r\n---\r\n", Passage((), 3, 3, "title: Seed Box", "Seed Box")),
    ],
)
def test_a_note_with_no_body_can_be_found_by_its_title(text, passage):
    assert passages_in(text) == [passage]


def test_broken_frontmatter_is_text_but_no_heading():
    passages = passages_in("---\na: b: c\n---\nBody")
    assert [(passage.section, passage.text) for passage in passages] == [((), "a: b: c"), ((), "Body")]


def test_only_three_line_endings_count():
    assert spans_in("a\u2028b\x0cc\x85d\r\re\r\n\r\nf") == [(1, 1), (3, 3), (5, 5)]


@pytest.mark.parametrize(
    "text",
    ["[" * 100_000, "x" * 80_000, ">" * 20_000, "- " * 20_000, "![[" * 30_000 + "a" + "]]" * 30_000],
    ids=["brackets", "no-break", "quotes", "lists", "embeds"],
)
def test_pathological_text_costs_nothing_else(text):
    note = parse_note("a.md", f"{text} end\n\n- [fact] Kale")
    assert [observation.text for observation in note.observations] == ["Kale"]
    assert max(len(passage.text) for passage in note.passages) <= 1200


def test_past_the_most_passages_the_rest_is_plain_text(monkeypatch):
    monkeypatch.setattr("scrubjay.notes.document.MOST_PASSAGES", 3)
    facts = [f"- [depth] Pond {number}" for number in range(6)]
    assert parse_note("a.md", "\n".join(facts[:3])).head.problem is None
    note = parse_note("a.md", "\n".join(facts))
    assert [passage.text for passage in note.passages] == [*facts[:3], "\n".join(facts[3:])]
    assert [fact.line for fact in note.observations] == [1, 2, 3]
    assert "over 3 passages, so from line 4" in note.head.problem
