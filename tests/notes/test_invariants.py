"""What must hold for any text, tried on soups of Markdown and YAML fragments."""

import json
import re

import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scrubjay.notes import edits
from scrubjay.notes.document import parse_note
from scrubjay.notes.head import read_head
from scrubjay.notes.links import retarget
from scrubjay.notes.properties import set_properties

FRAGMENTS = [
    *[
        "[[",
        "]]",
        "![[",
        "[",
        "]",
        "(",
        ")",
        "](",
        "|",
        "\\",
        "#",
        "#tag",
        "^id",
        "*",
        "**",
        "_",
        "`",
        '"',
        "::",
    ],
    *["\n", "\n", "\n\n", " ", "  ", "\t", "- ", "- [tip] ", "1. ", "> ", "# ", "```", "---", "===", "|-|"],
    *[
        "<b>",
        "<div>",
        "<!--",
        "[^f]",
        "[r]: ",
        "[r]",
        "&#0;",
        "\0",
        "\u2028",
        "@due:2026 ",
        "k: ",
        "&a ",
        "*a",
    ],
    *["kale", "é", "中", "😀", "b.md", "[[Pond]]", "[p](Pond.md)"],
]
soup = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)
notes = soup | st.builds("---\nk: {}\n---\n{}".format, soup, soup)
keys = st.text(st.characters(exclude_characters="\0", codec="utf-8"), max_size=8)
scalars = (
    keys
    | st.sampled_from(["No", "null", "~", "1", "0x1F", "1_000", "a #b", "a:", "- a", "<<", "=", "---"])
    | st.booleans()
    | st.integers(-(10**17), 10**17)
    | st.floats(allow_nan=False, allow_infinity=False)
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@seeded
@given(notes | st.text())
def test_any_text_parses_to_something_storable(text):
    note = parse_note("a.md", text)
    assert note.passages
    assert "\\x00" not in repr(note).replace("\\\\", "")
    assert json.loads(json.dumps(note.head.properties, allow_nan=False)) == note.head.properties


@seeded
@given(notes)
def test_passages_are_their_lines_in_order(text):
    lines = text.replace("\0", "\ufffd").split("\n")
    reached = 0
    for passage in parse_note("a.md", text).passages:
        assert reached < passage.start_line <= passage.end_line
        assert passage.text == "\n".join(lines[passage.start_line - 1 : passage.end_line])
        reached = passage.end_line


@seeded
@given(st.lists(soup, min_size=1, max_size=4))
def test_every_word_of_the_body_is_in_a_passage_or_its_section(parts):
    text = "".join(f"{part}\n\nword{number}\n\n- [tip] item{number}\n" for number, part in enumerate(parts))
    note = parse_note("a.md", text)
    found = " ".join(" ".join([passage.text, *passage.section]) for passage in note.passages)
    assert all(word in found for word in re.findall(r"(?:word|item)\d", text[note.head.body_offset :]))


@seeded
@given(notes, st.sampled_from(["\r\n", "\r"]))
def test_line_endings_and_a_byte_order_mark_change_nothing(text, newline):
    plain, other = parse_note("a.md", text), parse_note("a.md", "\ufeff" + text.replace("\n", newline))
    assert (other.observations, other.relations) == (plain.observations, plain.relations)
    assert (other.passages, other.head.body_line) == (plain.passages, plain.head.body_line)


@seeded
@given(soup, st.sampled_from(["\n", "\r\n"]))
def test_retarget_touches_only_targets(before, newline):
    text = f"{before}[[Pond]] {before}".replace("\n", newline)
    renamed = {"Pond": "Bog", "Pond.md": "Bog.md"}
    edited = retarget(text, read_head("a.md", text), lambda link: renamed.get(link.target))
    assert edited.replace("Bog", "Pond") == text


@seeded
@given(notes, soup.filter(bool), st.sampled_from(["\n", "\r\n"]))
def test_append_only_adds_the_content_and_line_endings(text, content, newline):
    text = f"{text}\nend".replace("\n", newline)
    edited = edits.append(text, content)
    assert edited.startswith(text)
    assert edited[len(text) :].strip("\r\n") == content.replace("\n", newline).strip("\r\n")


@seeded
@given(soup.filter(bool))
def test_section_edits_leave_the_other_sections_alone(content):
    above, below = "\ufeff---\r\na: 1\r\n---\r\nIntro\n# A\r\n", "# B\r\nrest"
    text = f"{above}old\r\n\r\n{below}"
    for edited in (
        edits.append(text, content, "A"),
        edits.prepend(text, content, "A"),
        edits.insert_after_section(text, "A", content),
        edits.replace_section(text, "A", content, True),
    ):
        assert edited.startswith(above)
        assert edited.endswith(f"\r\n\r\n{below}")


@seeded
@given(
    st.sampled_from(["", "# c\nk: [x]\nkept: 1 # c\n", "k: |\n  x\n", '{\n  "k": 1\n}\n', "k:\n- x\n"]),
    st.dictionaries(keys | st.just("k"), values, min_size=1, max_size=3),
)
def test_properties_round_trip_here_and_in_another_reader(block, given_values):
    assume("kept" not in given_values)
    text = f"---\n{block}---\nBody"
    expected = read_head("a.md", text).properties | given_values
    edited = set_properties(text, given_values)
    assert edited.endswith("\n---\nBody")
    assert repr(read_head("a.md", edited).properties) == repr(expected)
    assert yaml.safe_load(edited.removesuffix("---\nBody")) == expected
