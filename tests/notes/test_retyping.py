"""From an editor's text back to the file's."""

import random

import pytest

from scrubjay.notes.retyping import as_shown, retyped, settled


@pytest.mark.parametrize(
    "file",
    [
        "one\r\ntwo\r\n",
        "\ufeff\ufeff\r\none\r\ntwo",
        "one\rtwo\r",
        "a\r\nb\none\r\nc\rd\0\n\u2028e",
        "one",
    ],
)
def test_only_what_was_typed_changes(file):
    shown = as_shown(file)
    assert retyped(file, shown, shown) == file
    assert retyped(file, shown, shown.replace("one", "1")) == file.replace("one", "1")


def test_new_lines_get_the_files_ending():
    assert retyped("\ufeffa\r\nb", "a\nb", "\na\nb\nc") == "\ufeff\r\na\r\nb\r\nc"


def test_the_editor_gets_back_what_it_saved_and_every_clash_can_be_settled():
    chance = random.Random(1)

    def text():
        return "".join(
            chance.choices(["a", "b", "---", "k: v", "\n", "\n", "\r\n", "\r"], k=chance.randrange(12))
        )

    for _ in range(2000):
        file, typed, other = text(), as_shown(text()), text()
        assert as_shown(retyped(file, file, typed)) == typed
        merged, both = retyped(other, file, typed), settled(file, typed, other)
        assert merged is None or as_shown(merged) == both


def test_settling_keeps_the_changes_that_do_not_clash():
    base, mine, theirs = "a\n\nb\n\nc\n", "A\n\nmine\n\nc\n", "a\n\ntheirs\n\nC\n"
    assert retyped(theirs, base, mine) is None
    assert settled(base, mine, theirs) == "A\n\nmine\n\nC\n"
    assert settled(base, theirs, mine) == "A\n\ntheirs\n\nC\n"
