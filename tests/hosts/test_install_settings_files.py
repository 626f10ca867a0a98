import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.api.errors import Refusal
from scrubjay.hosts.settings_files import SettingsFile, jsonc


def edited(tmp_path, text, name="settings.json"):
    (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return SettingsFile(path)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}", '{\n  "new": 1\n}'),
        ('{"a": "//"}', '{"a": "//", "new": 1}'),
        ('{\n\t"a": 0 // why\n}\n', '{\n\t"a": 0, // why\n\t"new": 1\n}\n'),
        ('{\r\n    "a": [0,], \r\n}', '{\r\n    "a": [0,], \r\n    "new": 1,\r\n}'),
        ('{\n  // "a": 0,\n}', '{\n  // "a": 0,\n  "new": 1\n}'),
        ('/* { */{\n "a": "\\",}"\n /* } */\n}', '/* { */{\n "a": "\\",}",\n "new": 1\n /* } */\n}'),
    ],
)
def test_a_value_is_added_in_the_style_of_the_file_and_leaves_no_trace(tmp_path, before, after):
    file = edited(tmp_path, before)
    file.set(["new"], 1)
    assert file.text == after
    file.remove(["new"])
    assert file.text == before


def test_a_list_is_edited_by_position(tmp_path):
    file = edited(tmp_path, before := '{"hooks": {"Stop": [\n  "theirs" // keep\n]}}')
    file.set(["hooks", "Stop", 1], "ours")
    assert file.text == '{"hooks": {"Stop": [\n  "theirs", // keep\n  "ours"\n]}}'
    file.remove(["hooks", "Stop", 1])
    assert file.text == before
    file.set(["hooks", "Start", 0], "ours")
    assert file.get(["hooks"]) == {"Stop": ["theirs"], "Start": ["ours"]}


GAPS = st.sampled_from(["", " ", "\n", "\r\n\t", "/*§,}*/", ' // § "\n', "\n/*§\n*/ "])
NAMES = st.sampled_from(["a", "b", "c//"])


@st.composite
def objects(draw):
    members = draw(st.lists(st.tuples(NAMES, st.sampled_from([0, "/*", [1], {"a": "}"}])), max_size=4))
    items = [
        "".join(draw(GAPS) + part for part in (json.dumps(name), ":", json.dumps(value), ""))
        for name, value in members
    ]
    comma = draw(st.sampled_from(["", ","])) if items else ""
    return f"{draw(GAPS)}{{{','.join(items)}{comma}{draw(GAPS)}}}{draw(GAPS)}", dict(members)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(objects(), NAMES)
def test_any_layout_keeps_its_other_values_and_comments(layout, name):
    text, values = layout
    assert jsonc.loads(text) == values
    changed = jsonc.with_value(text, [name], {"x": [1]})
    assert jsonc.loads(changed) == values | {name: {"x": [1]}}
    assert changed.count("§") == text.count("§")
    removed = jsonc.without(changed, [name])
    assert jsonc.loads(removed) == {key: value for key, value in values.items() if key != name}
    assert name in values or removed.count("§") == text.count("§")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_saving_keeps_the_encoding_the_link_and_the_mode(tmp_path, codec):
    real = edited(tmp_path, '\ufeff{"é": 0}'.encode(codec)).path
    real.chmod(0o640)
    (link := tmp_path / "link.json").symlink_to(real)
    file = SettingsFile(link)
    file.set(["b"], "ü")
    file.save()
    assert real.read_bytes() == '\ufeff{"é": 0, "b": "ü"}'.encode(codec)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert sorted(tmp_path.iterdir()) == [link, real]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{\n// note\n"a": 1\n"b": 2}', "not valid JSON.*line 4"),
        ("a.json", "{,}", "not valid JSON"),
        ("a.json", "{} /* open", "not valid JSON"),
        ("a.json", "[]", "an object of settings"),
        ("a.json", '{"servers": []}', "`servers` that is not an object"),
        ("a.toml", "a = 1\n[b", "not valid TOML"),
        ("a.toml", "servers = 1", "`servers` that is not an object"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    with pytest.raises(Refusal, match=cause):
        edited(tmp_path, text, name).set(["servers", "new"], 1)


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(tmp_path):
    file = edited(tmp_path, "{}")
    file.set(["a"], 1)
    file.path.write_text('{"theirs": 1}')
    with pytest.raises(Refusal, match="just changed"):
        file.save()
    assert file.path.read_text() == '{"theirs": 1}'
