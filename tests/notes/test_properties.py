import json
from datetime import date

import pytest

from scrubjay.notes.errors import NoteError, TooLarge
from scrubjay.notes.properties import set_properties


def fenced(yaml):
    return f"---\n{yaml}---\nBody"


def test_setting_one_key_changes_one_line():
    text = '\ufeff---\r\n# 😀\r\nsown: 2026-03-04\r\nstatus: open # why\r\nnear: "[[Pond]]"\r\n---\r\nBody'
    assert set_properties(text, {"status": "done"}) == text.replace("open", "done")
    assert set_properties(text, {"rows": 2}) == text.replace('"\r\n---', '"\r\nrows: 2\r\n---')
    assert set_properties(text, {"sown": "2026-03-04", "absent": None}) == text


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("", {"a": 1}, "a: 1\n"),
        ("a:\nb: 2\n", {"a": "x"}, "a: x\nb: 2\n"),
        ("a: 1\n", {"a": True}, "a: true\n"),
        ("a: 1\n", {"a": ["x", {"y": 1, "z": []}]}, 'a:\n  - x\n  - "y": 1\n    z: []\n'),
        ("a: [x]\n", {"a": ["x", "p, q"]}, 'a: [x, "p, q"]\n'),
        ("a:\n- x\n- y\n# b\nb: 2\n", {"a": "z"}, "a: z\n# b\nb: 2\n"),
        ("a: |\n  x\n\n# b\nb: 2\n", {"a": "l1\nl2"}, 'a: "l1\\nl2"\n\n# b\nb: 2\n'),
        ("a:\n  x: 1 # x\n# b\nb: 2\n", {"a": None}, "# b\nb: 2\n"),
        ("a:\n\nb: 2\n", {"a": None}, "\nb: 2\n"),
        ("a: 1\n", {"a": None}, ""),
        ("# note\na: 1\n", {"a": None}, "# note\n{}\n"),
        ("a: 1\na: 2\n", {"a": 3}, "a: 1\na: 3\n"),
        ("a: 1\nb: 1\na: 2\n", {"a": None}, "b: 1\n"),
        ("  a: 1\n", {"b": [1]}, "  a: 1\n  b:\n    - 1\n"),
        ("a: !!str 1\n", {"a": 2}, "a: 2\n"),
        ("a: 1\n", {"d": date(2026, 3, 4), "f": 1e-7}, "a: 1\nd: 2026-03-04\nf: 1.0e-07\n"),
        ("{a: 1, b: 2}\n", {"a": None, "c": "x"}, '{b: 2, "c": "x"}\n'),
        ("{a: 1,}\n", {"a": None}, "{}\n"),
        ("{}\n", {"a": 1}, '{"a": 1}\n'),
    ],
)
def test_set_properties(before, values, after):
    assert set_properties(fenced(before), values) == fenced(after)


def test_json_stays_json():
    before = json.dumps({"a": 1, "b": "x", "c": 3}, indent=2)
    after = json.dumps({"a": 1, "b": "No", "d": 0.5}, indent=2)
    assert set_properties(fenced(before + "\n"), {"b": "No", "c": None, "d": 0.5}) == fenced(after + "\n")


@pytest.mark.parametrize(
    "text", ["No", "on", "10:30", "2026", "1e3", "2026-03-04", "", " a", "[[A]]", "a: b"]
)
def test_strings_that_could_be_misread_are_quoted(text):
    assert set_properties("Body", {"a": text}) == fenced(f'a: "{text}"\n')


def test_a_block_is_made_only_when_needed():
    assert set_properties("\ufeffBody\r\n", {"a": 1}) == "\ufeff---\r\na: 1\r\n---\r\nBody\r\n"
    assert set_properties("---\nBanner\n---\n", {"a": 1}) == "---\na: 1\n---\n---\nBanner\n---\n"
    assert set_properties("Body", {"a": None}) == "Body"


@pytest.mark.parametrize(
    ("yaml", "values", "error", "message"),
    [
        ("a: 1\nb: c: d\n", {"a": 2}, NoteError, "line 3"),
        ("a: &x 1\nb: *x\n", {"a": 2}, NoteError, "find_replace"),
        ("a: &x 1\nb: *x\n", {"a": None}, NoteError, "find_replace"),
        ("", {"a": b"bytes"}, NoteError, "cannot hold"),
        ("", {"a": "x" * 300_000}, TooLarge, "262,144"),
        ("", {"a": json.loads("[" * 40 + "]" * 40)}, TooLarge, "32 levels"),
    ],
)
def test_refusals(yaml, values, error, message):
    with pytest.raises(error, match=message):
        set_properties(fenced(yaml), values)
