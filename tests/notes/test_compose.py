import pytest

from scrubjay.notes.compose import new_note, overwrite_note
from scrubjay.notes.errors import NoteError
from scrubjay.notes.head import read_head

OLD = "---\r\n# mine\r\ntitle: 'Plan'\r\nsown: 2026-03-04\r\nstatus:\r\ntags: [a]\r\n---\r\nOld\r\n"


def create(content, **given):
    defaults = {"title": "Plan", "note_type": None, "permalink": "p/plan", "tags": None, "metadata": {}}
    return new_note(content, **defaults | given)


def overwrite(old, content, **given):
    return overwrite_note(
        old, content, **{"title": None, "note_type": None, "tags": None, "metadata": {}} | given
    )


def test_a_new_note_has_its_keys_in_order_and_its_content_as_whole_lines():
    assert create("Body", title="No", tags=["#soil", "2026"], metadata={"at": "10:30"}) == (
        '---\ntitle: "No"\ntype: note\npermalink: p/plan\nat: "10:30"\n'
        'tags:\n  - soil\n  - "2026"\n---\nBody\n'
    )


def test_the_contents_own_block_is_merged_as_typed():
    content = "---\ntags: ['#a']\n# when\nsown: 2026-03-04\npermalink: my/plan\ntitle:\n---\n\nBody\n"
    assert create(content) == (
        "---\ntitle: Plan\ntype: note\npermalink: my/plan\n# when\nsown: 2026-03-04\ntags: [a]\n---\n\nBody\n"
    )


@pytest.mark.parametrize(
    "yaml", ["title: Own\ntype: own\ntags: own\nk: own", '{"title": "Own", "type": "own", "k": "own"}']
)
def test_explicit_arguments_win_over_the_contents_block(yaml):
    text = create(f"---\n{yaml}\n---\n", note_type="log", tags=["t"], metadata={"k": 1, "type": "x"})
    expected = {"title": "Own", "type": "log", "permalink": "p/plan", "k": 1, "tags": ["t"]}
    assert read_head("a.md", text).properties == expected


def test_an_anchor_stays_above_its_alias():
    assert read_head("a.md", create("---\nname: &n Kale\ntitle: *n\n---\n")).title == "Kale"


def test_tags_in_metadata_are_cleaned_too():
    assert read_head("a.md", create("", metadata={"tags": "#a, b"})).properties["tags"] == ["a", "b"]


@pytest.mark.parametrize("write", [create, lambda content: overwrite(OLD, content)])
def test_content_with_broken_yaml_is_refused(write):
    with pytest.raises(NoteError, match="line 2"):
        write("---\ntitle: Kale: a guide\n---\n")


@pytest.mark.parametrize(
    ("content", "given", "old", "new"),
    [
        ("New\n", {"title": "Plan"}, "", ""),
        (OLD.replace("Old", "New"), {}, "", ""),
        ("New\n", {"tags": ["#b"]}, "[a]", "[b]"),
        ("New\n", {"tags": []}, "tags: [a]\r\n", ""),
        ("---\nsown: 2027-01-02\n---\nNew\n", {}, "2026-03-04", "2027-01-02"),
        ("---\nstatus: own\n---\nNew\n", {"metadata": {"status": "done"}}, "status:", "status: done"),
    ],
)
def test_overwriting_keeps_the_other_keys_byte_for_byte(content, given, old, new):
    assert overwrite(OLD, content, **given) == OLD.replace("Old", "New").replace(old, new)


@pytest.mark.parametrize(
    ("old", "given", "expected"),
    [
        ("Old", {}, "New"),
        ("\ufeffOld", {"note_type": "log"}, "\ufeff---\ntype: log\n---\nNew"),
        ("---\na: 1\n---", {}, "---\na: 1\n---\nNew"),
        ("---\na: b: c\n---\nOld", {}, "New"),
    ],
)
def test_overwriting_adds_a_block_only_for_keys_given(old, given, expected):
    assert overwrite(old, "New", **given) == f"{expected}\n"
