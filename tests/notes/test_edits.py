import pytest

from scrubjay.notes import edits
from scrubjay.notes.errors import NoteError

NOTE = "## Care\n\nWeed\n\n### Water\n- a\n```\n## not a heading\n```\n\n## Harvest\nLate"
LOGS = "# 2025\n## Log\na\n# 2026\n## Log\nb\n## C# *notes* ##\nc\n"


@pytest.mark.parametrize(
    ("text", "content", "expected"),
    [
        ("", "a", "a\n"),
        ("\ufeff", "a", "\ufeffa\n"),
        ("- a", "- b", "- a\n- b\n"),
        ("- a\r\n", "- b\n- c", "- a\r\n- b\r\n- c\r\n"),
        ("One\n", "Two\n", "One\nTwo\n"),
        ("One\n", "- b", "One\n- b\n"),
        ("One\n", "## H", "One\n## H\n"),
        ("One\n", "---", "One\n\n---\n"),
        ("One\n", "Title\n===", "One\n\nTitle\n===\n"),
        ("- [tip] a\n  wraps\n", "Prose", "- [tip] a\n  wraps\n\nProse\n"),
        ("- a\n", "  - nested", "- a\n  - nested\n"),
        ("|a|\n|-|\n", "|b|", "|a|\n|-|\n|b|\n"),
        ("|a|\n|-|\n", "Prose", "|a|\n|-|\n\nProse\n"),
        ("> q\n", "Prose", "> q\n\nProse\n"),
        ("<div>\n", "## H", "<div>\n\n## H\n"),
        ("---\na: 1\n---", "Body", "---\na: 1\n---\nBody\n"),
    ],
)
def test_append_joins_without_changing_what_is_there(text, content, expected):
    assert edits.append(text, content) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Old", "New\nOld"),
        ("\ufeff# H\r\n", "\ufeffNew\r\n# H\r\n"),
        ("---\na: 1\n---\n# H\n", "---\na: 1\n---\nNew\n# H\n"),
        ("---\na: b: c\n---\n", "---\na: b: c\n---\nNew\n"),
        ("Title\n---\n", "New\n\nTitle\n---\n"),
    ],
)
def test_prepend_goes_below_the_frontmatter(text, expected):
    assert edits.prepend(text, "New") == expected


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda: edits.append(NOTE, "- b", "Water"), "```\n\n", "```\n- b\n\n"),
        (lambda: edits.append(NOTE, "- b", "### Water"), "```\n\n", "```\n- b\n\n"),
        (lambda: edits.append(NOTE, "Hoe", "care"), "Weed\n", "Weed\nHoe\n"),
        (lambda: edits.append(NOTE, "### Feed", "Care"), "```\n\n", "```\n### Feed\n\n"),
        (lambda: edits.append(NOTE, "Dry", "Harvest"), "Late", "Late\nDry\n"),
        (lambda: edits.prepend(NOTE, "Hoe", "Care"), "Weed\n", "Hoe\nWeed\n"),
        (lambda: edits.insert_after_section(NOTE, "Care", "Hoe"), "Care\n", "Care\nHoe\n"),
        (lambda: edits.insert_before_section(NOTE, "Harvest", "## Feed"), "## Harv", "## Feed\n## Harv"),
        (lambda: edits.replace_section(NOTE, "## Care", "Hoe", False), "Weed", "Hoe"),
        (lambda: edits.replace_section(NOTE, "Care", "\n## Care\n\nHoe\n\n", False), "Weed", "Hoe"),
        (lambda: edits.replace_section(NOTE, "Care", "Hoe", True), NOTE[9 : NOTE.index("\n\n## H")], "Hoe"),
        (lambda: edits.replace_section(NOTE, "Harvest", "", True), "Late", ""),
    ],
)
def test_section_edits(edit, old, new):
    assert edit() == NOTE.replace(old, new)


def test_replacing_an_empty_section():
    assert edits.replace_section("\ufeffA\r\n=", "A", "x", True) == "\ufeffA\r\n=\r\nx\r\n"
    assert edits.replace_section("# A\n\n# B\n", "A", "x", True) == "# A\nx\n\n# B\n"


@pytest.mark.parametrize(
    ("section", "old"),
    [
        ("2026 > Log", "b"),
        ("# 2025 > ## Log", "a"),
        ("2026#Log", "b"),
        ("C# notes", "c"),
        ("## C# *notes*", "c"),
        ("2026 > C# notes", "c"),
    ],
)
def test_naming_a_section(section, old):
    assert edits.replace_section(LOGS, section, "x", True) == LOGS.replace(f"\n{old}\n", "\nx\n")


@pytest.mark.parametrize(
    ("text", "section", "message"),
    [
        ("## Pests\n", "## Pest", "No heading matches.*'## Pests'"),
        ("## Pests\n", "### Pests", "No heading matches"),
        (LOGS, "## Log", "2 headings match.*line 2, under 2025.*line 5, under 2026"),
        (NOTE, "not a heading", "No heading matches"),
        ("---\n# comment\na: 1\n---\n> # comment", "comment", "has none"),
        ("# h\n" * 60, "x", "and 10 more"),
    ],
    ids=["near", "level", "twice", "fenced", "none", "many"],
)
def test_an_unclear_section_is_refused(text, section, message):
    with pytest.raises(NoteError, match=message):
        edits.replace_section(text, section, "x", True)


def test_adding_nothing_is_refused():
    with pytest.raises(NoteError, match="empty"):
        edits.append("a", "")


@pytest.mark.parametrize(
    ("text", "find", "replacement", "count", "expected"),
    [
        ("a.b* axbb", "a.b*", "$& \\1 $5", 1, "$& \\1 $5 axbb"),
        ("pea pea", "pea", "", 2, " "),
        ("a\r\nb\r\nc\n", "a\nb", "x\ny", 1, "x\r\ny\r\nc\n"),
        ("a\r\nb", "\nb", "", 1, "a"),
    ],
)
def test_find_replace(text, find, replacement, count, expected):
    assert edits.find_replace(text, find, replacement, count) == expected


@pytest.mark.parametrize(
    ("text", "find", "count", "message"),
    [
        ("bean", "pea", 1, "Found 0"),
        ("pea pea pea", "pea", 1, "Found 3"),
        ("a\r\nb", "a\n\nb", 1, "Found 0"),
        ("pea", "", 1, "empty"),
        ("bean", "pea", 0, "1 or more"),
    ],
)
def test_find_replace_refusals(text, find, count, message):
    with pytest.raises(NoteError, match=message):
        edits.find_replace(text, find, "x", count)
