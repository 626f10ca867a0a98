import pytest

from scrubjay.notes.errors import NoteError
from scrubjay.notes.excerpt import Excerpt, excerpt
from scrubjay.notes.head import read_head
from scrubjay.notes.tokens import estimate_tokens

NOTE = "---\r\na: 1\r\n---\r\n# Care\r\nWeed often\r\n## Water\r\nDaily\r\n# Harvest\r\nLate"


def read(text=NOTE, **options):
    return excerpt(text, read_head("a.md", text), **options)


@pytest.mark.parametrize(
    ("options", "first", "last", "truncated"),
    [
        ({}, 1, 9, False),
        ({"include_frontmatter": False}, 4, 9, False),
        ({"section": "Care"}, 4, 7, False),
        ({"section": "Care", "start_line": 6, "end_line": 99}, 6, 7, False),
        ({"start_line": 5, "end_line": 5}, 5, 5, False),
        ({"start_line": 9, "end_line": 900}, 9, 9, False),
        ({"start_line": 4, "max_tokens": 6}, 4, 5, True),
        ({"max_tokens": 1000}, 1, 9, False),
    ],
)
def test_content_is_exactly_the_lines_reported(options, first, last, truncated):
    content = "".join(NOTE.splitlines(keepends=True)[first - 1 : last])
    assert read(**options) == Excerpt(content, first, last, 9, truncated)


def test_a_first_line_over_the_budget_is_cut():
    assert read("浇水" * 50 + "\nmore", max_tokens=4) == Excerpt("浇水浇水", 1, 1, 2, True)


def test_nothing_to_read():
    assert read("") == read("", start_line=1) == Excerpt("", 1, 0, 0, False)
    assert read("---\na: 1\n---", include_frontmatter=False) == Excerpt("", 4, 3, 3, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start_line": 900}, "1 to 9"),
        ({"start_line": 0}, "1 to 9"),
        ({"start_line": 5, "end_line": 4}, "5 to 9"),
        ({"section": "Water", "start_line": 1}, "6 to 7"),
        ({"section": "Sow"}, "# Care.*## Water.*# Harvest"),
        ({"max_tokens": 0}, "1 or more"),
    ],
)
def test_refusals_name_what_is_valid(options, message):
    with pytest.raises(NoteError, match=message):
        read(**options)


@pytest.mark.parametrize(("text", "tokens"), [("", 0), ("a", 1), ("word" * 5, 5), ("浇水", 2), ("вода", 2)])
def test_estimate_tokens(text, tokens):
    assert estimate_tokens(text) == tokens
