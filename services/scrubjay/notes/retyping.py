"""Puts what was typed in an editor into a file, whose line endings and byte-order mark it never shows."""

from scrubjay.notes.lines import BOM, newline_of, normalised, storable, with_newline
from scrubjay.notes.merge import line_edits, merge


def as_shown(text: str) -> str:
    """What a browser's textarea holds when given this text."""
    return storable(normalised(text))


def settled(base: str, winner: str, loser: str) -> str:
    """Both sides' changes, with the winner's where they clash."""
    merged = merge(*(as_shown(text).encode() for text in (base, winner, loser)), prose=True, local_wins=True)
    assert merged is not None
    return merged.decode()


def retyped(current: str, base: str, typed: str) -> str | None:
    """`current` with the changes that turned `base` into `typed`, or None if they clash with its own."""
    merged = merge(*(as_shown(text).encode() for text in (base, typed, current)), prose=True)
    if merged is None:
        return None
    body, newline = current.lstrip(BOM), newline_of(current)
    lines = body.encode().splitlines(keepends=True)
    edits = line_edits(as_shown(body).encode().splitlines(keepends=True), merged.splitlines(keepends=True))
    for edit in reversed(edits):
        lines[edit.start : edit.end] = [line.replace(b"\n", newline.encode()) for line in edit.lines]
    text = b"".join(lines).decode()
    # Where endings are mixed, a lone \r and the \n of a blank line after it would become one ending.
    if as_shown(text) != as_shown(merged.decode()):
        text = with_newline(merged.decode(), newline)
    return current.removesuffix(body) + text
