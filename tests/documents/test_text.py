"""Extracted text and tables, as pure functions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.notes.derived import derived_note, is_as_written
from scrubjay.notes.document import Relation, parse_note
from scrubjay.notes.encoding import decode_text_file
from scrubjay.notes.extracted import part
from scrubjay.notes.formats import Format
from scrubjay.notes.tables import csv_rows

CLEAN = 'Crop,Kilos,Remark\nLeeks,11,"Rust, on two rows"\nMâche,2,\n'
ROWS = [
    "Crop | Kilos | Remark",
    "Crop: Leeks | Kilos: 11 | Remark: Rust, on two rows",
    "Crop: Mâche | Kilos: 2",
]
SEMICOLONS = "Crop;Kilos;Remark\nLeeks;11;Rust, on two rows\nMâche;2;\n"
MARKUP = [
    "\n",
    "\r",
    " ",
    "    ",
    "# ",
    "#tag",
    "```",
    "~~~",
    "<pre>",
    "<!--",
    "---",
    "===",
    "- ",
    "> ",
    "\\",
]
MARKUP += ["[[a]]", "[b] c", "[ ] d", "[e](f.md)", "[g]: h.md", "![[i]]", "word", "\0", "\x0c", "|", "1. "]
odd_text = st.lists(st.sampled_from(MARKUP), max_size=14).map("".join)


def rows_of(data):
    return [row.text for row in csv_rows(decode_text_file(data))]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n", "\n,,\n", ",,\n")),
        *(SEMICOLONS.replace(";", separator).encode() for separator in (";", "\t", "|", "; ")),
        f"sep=;\r\n{SEMICOLONS}".encode("utf-8-sig"),
        f"sep=;;;\n{SEMICOLONS}".encode(),
        CLEAN.rstrip().encode(),
    ],
)
def test_a_csv_file_gives_the_same_rows_however_it_was_saved(data):
    assert rows_of(data) == ROWS


@pytest.mark.parametrize(
    "above",
    ["Harvest\n\n", "Harvest, by bed\n", "Harvest;;\n;;\n", "Kept by;the club;\n", "Harvest;;14.03.2026\n"],
)
def test_a_title_is_kept_and_is_not_the_header(above):
    assert rows_of((above + SEMICOLONS).encode())[1:] == ROWS


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Leeks,11\nKale,2\n", "Kale | 2"),
        (",2025,2026\nKale,2,3\n", "Kale | 2025: 2 | 2026: 3"),
        ("Crop;Kilos\nLeeks;1,5\nKale;2,5\n", "Crop: Kale | Kilos: 2,5"),
        ("Crop\nKale\n", "Kale"),
        (
            "Account,Current\nHolder,Ann\nBranch,Leeds\n\nDay,Payee,Sum,Memo\nMonday,Baker,4,Bread\n",
            "Day: Monday | Payee: Baker | Sum: 4 | Memo: Bread",
        ),
        ("Crop,Kilos\nLeeks,1\nKale,2,late\n", "Crop: Kale | Kilos: 2 | late"),
    ],
)
def test_only_a_header_names_cells(text, last):
    assert rows_of(text.encode())[-1] == last


def test_csv_passages_cite_the_lines_that_they_quote():
    text = "Crop,Remark\n" + "".join(f'kale{number},"two\nlines"\n\n' for number in range(90))
    passages = parse_note("a.csv", text, format=Format.CSV).passages
    for each in passages:
        assert each.text == "\n".join(text.split("\n")[each.start_line - 1 : each.end_line])
    assert passages[-1].plain.endswith("Crop: kale89 | Remark: two lines")
    assert "".join(each.plain for each in passages).count("Crop: kale") == 90


def test_an_unclosed_quote_loses_no_text():
    text = 'Crop,Remark\nLeeks,"rust\n' + "Kale,fine\n" * 20_000 + "Sorrel,last\n"
    assert parse_note("a.csv", text, format=Format.CSV).passages[-1].text.endswith("Sorrel,last")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(odd_text)
def test_nothing_on_a_page_can_hide_the_next_or_pass_for_one(text):
    note = parse_note("a.pdf", part("Page 1", text) + part("Sheet _a_ <b> #", "last"), format=Format.PDF)
    assert {each.section for each in note.passages[:-1]} == {("Page 1",)}
    assert (note.passages[-1].section, note.passages[-1].text) == (("Sheet _a_ <b> #",), "last")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(odd_text)
def test_a_derived_note_has_one_relation_and_no_other_structure(text):
    note = parse_note("a.pdf.md", derived_note("a.pdf", "main/a.pdf", "0", part("Page 1", text)))
    assert (note.relations, note.observations, note.tasks) == ([Relation("derived_from", "a.pdf")], [], [])


def test_any_edit_shows_but_new_line_ends_do_not():
    note = derived_note("a.pdf", "main/a.pdf", "0", "Leeks\n")
    assert is_as_written("\ufeff" + note.replace("\n", "\r\n"))
    assert not any(map(is_as_written, [note + "x", note.replace("type:", "tags: [a]\ntype:"), "Leeks\n"]))
