import pytest

from scrubjay.notes.frontmatter import FrontmatterLimits
from scrubjay.notes.head import Head, read_head


def head_of(yaml, **limits):
    return read_head("a/Note.md", f"---\n{yaml}\n---\nbody\n", FrontmatterLimits(**limits))


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *(
            (text, text)
            for text in ["No", "True", "0042", "12:30", "2.10", "1e3", ".nan", "2026-02-31", "-0"]
        ),
        ("9" * 30, "9" * 30),
        ("1.0e+999", "1.0e+999"),
        ("true", True),
        ("null", None),
        ("", None),
        ("-7", -7),
        ("0.9", 0.9),
        ("'7'", "7"),
        ("!!str 7", "7"),
        ("!!binary aGk=", "aGk="),
        ("{{date}}", "{{date}}"),
        ('"a\\0b"', "a\ufffdb"),
        ("a\0b", "a\ufffdb"),
        ("{1: [a, {b: 2}]}", {"1": ["a", {"b": 2}]}),
    ],
)
def test_scalars_keep_what_was_typed(typed, value):
    assert repr(head_of(f"key: {typed}").properties) == repr({"key": value})


def test_aliases_and_merges_are_expanded():
    properties = head_of("a: &x {p: 1, q: 2}\nb:\n  <<: *x\n  q: 3\nc: *x").properties
    assert properties == {"a": {"p": 1, "q": 2}, "b": {"p": 1, "q": 3}, "c": {"p": 1, "q": 2}}


def test_known_keys():
    head = head_of('aliases: [Barrel, 42, null]\nlocked: true\ntags: "#a #b, a"')
    assert (head.aliases, head.locked, head.tags) == (["Barrel", "42"], True, ["a", "b"])


@pytest.mark.parametrize(
    ("text", "line"),
    [("body", 1), ("\ufeffbody", 1), ("\ufeff---\r\né: 😀\r\n---\r\nbody", 4), ("---\ra: 1\r...\rbody", 4)],
)
def test_where_the_body_starts(text, line):
    head = read_head("a.md", text)
    assert (text[head.body_offset :], head.body_line) == ("body", line)


@pytest.mark.parametrize(
    ("yaml", "line"),
    [
        ("a: 1\ntitle: Kale: a guide", 3),
        ('a: 1\nb: "half open\nc: 2', 3),
        ("a: 1\nno colon\nc: 2", 3),
        ("a: é\nb: \x01", 3),
        ("a: &x [*x]", 2),
        ("title:Kale\nb: 1", 3),
    ],
)
def test_broken_yaml_names_its_line(yaml, line):
    head = head_of(yaml)
    assert f"line {line}:" in head.problem
    assert (head.title, head.properties, head.body_offset, head.over_limit) == ("Note", {}, 0, False)


@pytest.mark.parametrize("banner", ["Notice board", "- a\n- b", "# Slide", "**Bold** start", "[a] b"])
def test_a_prose_banner_is_body_and_no_problem(banner):
    assert head_of(banner) == Head("Note", "note")


ALIAS_BOMB = "a0: &a0 [x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]" for n in range(10))
ALIAS_TOWER = "a0: &a0 [x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}]" for n in range(40))


@pytest.mark.parametrize(
    ("yaml", "limit"),
    [
        (ALIAS_BOMB, "aliases"),
        (ALIAS_TOWER, "32 levels"),
        ("a: " + "[" * 100_000, "32 levels"),
        ("a:\n" + "- " * 100_000, "32 levels"),
        ("a: " + "é" * 140_000, "262,144 bytes"),
    ],
    ids=["bomb", "tower", "brackets", "dashes", "size"],
)
def test_limits(yaml, limit):
    head = head_of(yaml)
    assert head.over_limit
    assert limit in head.problem


def test_limits_are_settings():
    assert not head_of("a: [b]", max_depth=2).over_limit
    assert head_of("a: [[b]]", max_depth=2).over_limit
    assert head_of("a: [b]", max_bytes=5).over_limit


def test_other_files_go_by_their_name():
    assert read_head("data/rain.csv", "") == Head("rain.csv", "file")


def test_a_typo_elsewhere_does_not_unlock():
    assert head_of("locked: true\nx: [").locked
    assert not head_of("locked: false\n# locked: true\nunlocked: true\nx: [").locked
