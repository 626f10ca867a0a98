import random

import pytest

from scrubjay.notes.merge import merge

MERGES = {
    "distant lines": (b"a\nb\nc\n", b"A\nb\nc\n", b"a\nb\nC\n", b"A\nb\nC\n"),
    "neighbouring lines": (b"a\nb\n", b"A\nb\n", b"a\nB\n", b"A\nB\n"),
    "the same edit twice": (b"a\nb\nc\n", b"A\nb\nc\n", b"A\nb\nC\n", b"A\nb\nC\n"),
    "deletion and edit": (b"a\nb\nc\n", b"b\nc\n", b"a\nb\nC\n", b"b\nC\n"),
    "both append": (b"a\n", b"a\nhand\n", b"a\nagent\n", b"a\nagent\nhand\n"),
    "one append extends the other": (b"a\n", b"a\nb\nc\n", b"a\nb\n", b"a\nb\nc\n"),
    "appends that open alike": (b"a\n", b"a\n\nhand\n", b"a\n\nagent\n", b"a\n\nagent\n\nhand\n"),
    "no final newline": (b"a", b"a\nhand", b"a\nagent", b"a\nagent\nhand"),
    "one side adds the final newline": (b"a\nb", b"A\nb", b"a\nb\nc\n", b"A\nb\nc\n"),
    "last line edited and followed": (b"a\nb\n", b"a\nB\n", b"a\nb\nc\n", b"a\nB\nc\n"),
    "CRLF": (b"a\r\nb", b"a\r\nb\r\nhand", b"A\r\nb", b"A\r\nb\r\nhand"),
    "Windows-1252": (b"caf\xe9\nb\n", b"caf\xe9\nB\n", b"th\xe9\nb\n", b"th\xe9\nB\n"),
    "different properties": (
        b"---\n---\n",
        b"---\na: 1\n---\n",
        b"---\nb: 2\n---\n",
        b"---\nb: 2\na: 1\n---\n",
    ),
}
CLASHES = {
    "one line, two edits": (b"a\nb\n", b"a\nhand\n", b"a\nagent\n"),
    "edit of a deleted line": (b"a\nb\nc\n", b"a\nB\nc\n", b"a\nc\n"),
    "insertion among deleted lines": (b"a\nb\nc\nd\n", b"a\nb\nnew\nc\nd\n", b"a\nd\n"),
    "one property, two values": (b"---\n---\n", b"---\nstate: open\n---\n", b"---\nstate: done\n---\n"),
    "two new frontmatter blocks": (b"a\n", b"---\nx: 1\n---\na\n", b"---\ny: 2\n---\na\n"),
    "UTF-16": tuple(text.encode("utf-16") for text in ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n")),
}


@pytest.mark.parametrize(("base", "local", "remote", "merged"), MERGES.values(), ids=MERGES)
def test_merges(base, local, remote, merged):
    assert merge(base, local, remote, prose=True) == merged


@pytest.mark.parametrize(("base", "local", "remote"), CLASHES.values(), ids=CLASHES)
def test_clashes(base, local, remote):
    assert merge(base, local, remote, prose=True) is None
    assert merge(base, remote, local, prose=True) is None


def test_data_files_merge_only_where_order_cannot_matter():
    assert merge(b"a\nb\n", b"A\nb\n", b"a\nB\n", prose=False) == b"A\nB\n"
    assert merge(b"[\n]\n", b"[\n1\n]\n", b"[\n2\n]\n", prose=False) is None


def test_a_long_note_merges():
    lines = [b"line %d\n" % number for number in range(50_000)]
    base = b"".join(lines)
    assert merge(base, b"top\n" + base, base + b"end\n", prose=True) == b"top\n" + base + b"end\n"


def edited(random, lines, author):
    lines = list(lines)
    for number in range(random.randint(0, 3)):
        at = random.randint(0, len(lines))
        lines[at : at + random.randint(0, 2)] = [b"%s %d\n" % (author, number)] * random.randint(0, 1)
    return lines


def test_a_merge_holds_exactly_what_was_added_or_left_alone_in_order():
    rng, merges = random.Random(7), 0
    for _ in range(3000):
        base = [b"base %d\n" % number for number in range(rng.randint(0, 9))]
        local, remote = edited(rng, base, b"hand"), edited(rng, base, b"agent")
        merged = merge(b"".join(base), b"".join(local), b"".join(remote), prose=True)
        if merged is None:
            continue
        merges += 1
        lines = merged.splitlines(keepends=True)
        added = (set(local) | set(remote)) - set(base)
        assert sorted(lines) == sorted(added | (set(local) & set(remote)))
        for side in (local, remote):
            assert [line for line in lines if line in side] == [line for line in side if line in lines]
    assert merges > 1500


@pytest.mark.parametrize(
    ("base", "resaved", "other", "merged"),
    [
        (b"a\nb\nc\n", b"a\r\nb\r\nC\r\n", b"A\nb\nc\nd\n", b"A\r\nb\r\nC\r\nd\r\n"),
        (b"a\r\nb\r\nc", b"a\nb\nC", b"A\r\nb\r\nc", b"A\nb\nC"),
        (b"a\nb\r\nc\n", b"a\nb\nC\n", b"A\nb\r\nc\n", b"A\nb\nC\n"),
        (b"a\nb\n", b"a\r\nours\r\n", b"a\ntheirs\n", None),
    ],
)
def test_saving_with_other_line_endings_clashes_with_nothing(base, resaved, other, merged):
    assert merge(base, resaved, other, prose=True) == merge(base, other, resaved, prose=True) == merged
