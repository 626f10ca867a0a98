"""bm_read, and notes in other encodings."""

import pytest

NOTE = "---\ntitle: Leeks\nrows: 3\n---\n## Sow\nMarch.\n\n## Lift\nNovember.\n"


def test_a_read_returns_the_lines_asked_for(project):
    project.put({"Leeks.md": NOTE})
    lines = NOTE.splitlines(keepends=True)
    for arguments, first, last in [
        ({}, 1, 9),
        ({"section": "Lift"}, 8, 9),
        ({"heading": "## Lift"}, 8, 9),
        ({"start_line": 5, "end_line": 6}, 5, 6),
        ({"start_line": 8, "end_line": 99}, 8, 9),
        ({"include_frontmatter": False}, 5, 9),
        ({"identifier": "Leeks.md#L5-L6"}, 5, 6),
    ]:
        note = project.call("read", **{"identifier": "Leeks"} | arguments)
        assert note["content"] == "".join(lines[first - 1 : last])
        assert (note["start_line"], note["end_line"], note["total_lines"]) == (first, last, 9)
    bare = project.call("read", identifier="Leeks", include_content=False)
    assert (bare["content"], bare["frontmatter"]) == ("", {"title": "Leeks", "rows": 3})
    heading = f"[Leeks.md, lines 1-9 of 9, version 1, checksum {bare['checksum']}]"
    assert project.text("read", identifier="Leeks") == f"{heading}\n{NOTE}"


def test_max_tokens_cuts_at_a_line_and_says_how_to_go_on(project):
    text = "".join(f"Line number {number} of the log.\n" for number in range(100))
    project.put({"Log.md": text})
    first = project.call("read", identifier="Log", max_tokens=50)
    rest = project.call("read", identifier="Log", start_line=first["end_line"] + 1)
    assert (first["truncated"], first["content"] + rest["content"]) == (True, text)
    assert f"start_line={first['end_line'] + 1}" in project.text("read", identifier="Log", max_tokens=50)


def test_an_earlier_version_reads_as_it_was(project):
    first = project.call("write", title="Old", content="one")
    project.call("write", identifier="Old", content="two", metadata={"title": "New"}, overwrite=True)
    then = project.call("read", identifier="New", version=1)
    assert (then["checksum"], then["frontmatter"]["title"], then["version"]) == (first["checksum"], "Old", 1)
    assert then["content"].endswith("one\n")
    assert "1 to 2" in project.refused("INVALID_ARGUMENT", "read", identifier="New", version=3).message


def test_a_file_that_is_not_text_reads_as_a_notice(project):
    project.put({"data.bin": bytes(range(256))})
    assert "cannot be shown as text" in project.text("read", identifier="data.bin")
    project.put({"notes.tar": "a.txt\0\0\0\0words", "empty.html": ""})
    replies = [project.call("read", identifier=name) for name in ("notes.tar", "empty.html")]
    assert [(each["is_binary"], each["is_source"]) for each in replies] == [(True, False), (False, True)]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_note_in_another_encoding_is_found_kept_and_saved_as_utf8_by_an_edit(project, encoding):
    text = "---\ntitle: Crème brûlée\n---\n- Une purée de châtaignes à 5 €\n"
    project.put({"Dessert.md": text.encode(encoding)})
    project.settle()
    assert project.found("châtaignes") == ["Dessert.md"]
    assert project.call("read", identifier="Crème brûlée")["content"] == text
    project.call("move", identifier="Dessert", destination="menu/")
    assert project.stored("menu/Dessert.md") == text.encode(encoding)
    assert "now saved as UTF-8" in project.text(
        "edit", identifier="Dessert", command="append", content="- Thé"
    )
    assert project.stored("menu/Dessert.md") == f"{text}- Thé\n".encode()
