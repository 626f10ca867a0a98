"""Join Markdown so that neither side changes the other's meaning, with as few added bytes as that takes."""

import re

from scrubjay.notes.lines import LINE_END, with_newline

# How far to look on each side of a seam.
_REACH = 4000
_LINE_KINDS = re.compile(
    r"(?P<blank>[ \t]*\Z)"
    r"|(?P<closed> {0,3}(?:#{1,6}(?:\s|\Z)|```|~~~))"
    r"|(?P<underline> {0,3}(?:-+|=+)[ \t]*\Z)"
    r"|(?P<item>[ \t]*(?:[-+*]|\d{1,9}[.)])(?:\s|\Z))"
    r"|(?P<quote> {0,3}>)"
    r"|(?P<row> {0,3}\|)"
    r"|(?P<html> {0,3}<[A-Za-z/!][^\s<>:]*(?:[\s>]|\Z))"
    r"|(?P<indented>  |\t)"
)
_INTERRUPTS_PARAGRAPH = re.compile(r"(?:[-+*]|1[.)])[ \t]+\S|>")


def join(above: str, content: str, below: str, newline: str) -> str:
    """Put `content` between two parts of a body as whole lines, in the file's line ending."""
    content = with_newline(content, newline)
    text = above
    if content:
        text = _joined(above, terminated(content, newline), newline)
    return _joined(text, below, newline) if below else text


def terminated(text: str, newline: str) -> str:
    return text if not text or text.endswith(("\n", "\r")) else text + newline


def _joined(above: str, below: str, newline: str) -> str:
    above = terminated(above, newline)
    lines_above = LINE_END.split(above[-_REACH:])[:-1]
    lines_below = LINE_END.split(below[:_REACH], maxsplit=2)
    return above + (newline if _needs_blank_line(lines_above, lines_below) else "") + below


def _needs_blank_line(lines_above: list[str], lines_below: list[str]) -> bool:
    above, below = _open_block(lines_above), _kind(lines_below[0])
    if above == "closed" or below == "blank":
        return False
    if below == "underline" or (below == "text" and "underline" in map(_kind, lines_below[1:2])):
        return True
    if below == above:
        return False
    if below == "closed":
        return above == "html"
    if below == "indented":
        return above not in ("item", "html")
    return not (above == "text" and _INTERRUPTS_PARAGRAPH.match(lines_below[0]))


def _open_block(lines: list[str]) -> str:
    """The kind of block that the next line would run on from."""
    wrapped = None
    for line in reversed(lines):
        kind = _kind(line)
        if kind in ("blank", "closed", "underline"):
            break
        if kind not in ("text", "indented"):
            return kind
        # An indented paragraph belongs to a list item further up.
        wrapped = "item" if kind == "indented" else "text"
    return wrapped or "closed"


def _kind(line: str) -> str:
    match = _LINE_KINDS.match(line)
    return (match and match.lastgroup) or "text"
