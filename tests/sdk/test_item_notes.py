import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay import Refusal
from scrubjay.integrations.item_notes import from_markdown, from_property, name_for, to_markdown, to_property
from scrubjay.notes.paths import are_twins, file_name_for, windows_objection

TEXT = st.text() | st.text('-_ :`\n\r#[](%.aAé\\"\ud800\0')
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@seeded
@given(st.dictionaries(TEXT, JSON, max_size=4))
def test_any_value_comes_back_exactly_whatever_the_line_endings(value):
    body = to_markdown(value).encode().decode()
    assert repr(from_markdown(body)) == repr(from_markdown(body.replace("\n", "\r\n"))) == repr(value)


@seeded
@given(TEXT, TEXT)
def test_any_text_has_a_portable_name_of_its_own(first, second):
    name = name_for(first)
    assert file_name_for(name) == f"{name}.md"
    assert not windows_objection(name)
    assert are_twins(name, name_for(second)) == (first == second)
    assert from_property(to_property(first)) == first


def test_a_value_reads_as_a_list():
    value = {"text": "Likes pizza.\n\nNo olives: ever.", "stars": 5, "zip": "5", "see": "[[Menu]]"}
    assert to_markdown(value) == (
        '- text: Likes pizza.\n\n  No olives: ever.\n- stars: `5`\n- zip: 5\n- see: `"[[Menu]]"`\n'
    )


@pytest.mark.parametrize("field", [(1, 2), {1: "a"}, float("nan"), {"a"}, b"a"])
def test_what_would_come_back_changed_is_refused(field):
    with pytest.raises(Refusal, match="plain JSON"):
        to_markdown({"field": field})
