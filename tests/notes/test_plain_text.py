import pytest

from scrubjay.notes.document import parse_note
from scrubjay.notes.encoding import plain_text

PARAGRAPH = "Some words\u2028on a line,\x0c and\n" * 8
TEXT = f"---\ntitle: No\n---\n# [[Link]]\n- [fact] one #tag\n- [ ] task\n\n\n{PARAGRAPH}\n" * 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_line_is_cited_truly_and_none_is_structure(encoding, newline):
    note = parse_note("a.txt", plain_text(TEXT.replace("\n", newline).encode(encoding)))
    lines = TEXT.split("\n")
    assert (note.observations, note.relations, note.tasks, note.head.title) == ([], [], [], "a.txt")
    assert len(note.passages) > 1
    assert all(each.text == "\n".join(lines[each.start_line - 1 : each.end_line]) for each in note.passages)
    assert "".join(each.text for each in note.passages).replace("\n", "") == TEXT.replace("\n", "")


@pytest.mark.parametrize("data", [b"", b"\n\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"words " * 99 + b"\0"])
def test_a_file_with_no_text_is_found_by_its_name(data):
    assert [passage.plain for passage in parse_note("a.dat", plain_text(data)).passages] == ["a.dat"]
