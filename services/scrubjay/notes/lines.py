r"""Lines end at \n, \r\n or a lone \r. `str.splitlines` knows more breaks than Markdown and editors do."""

import re
from collections.abc import Iterable
from io import StringIO
from itertools import accumulate

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

Splice = tuple[int, int, str]


def storable(text: str) -> str:
    """Put U+FFFD for what PostgreSQL or UTF-8 cannot hold. Offsets do not move."""
    return _UNSTORABLE.sub("\ufffd", text)


def with_newline(text: str, newline: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n", newline)


def normalised(text: str) -> str:
    """Without what git and editors change unasked: the line ends' style and the byte-order mark."""
    return with_newline(text.lstrip(BOM), "\n")


def newline_of(text: str) -> str:
    """The file's own line ending: its first."""
    match = LINE_END.search(text)
    return match[0] if match else "\n"


def after_bom(text: str) -> int:
    return int(text.startswith(BOM))


def line_at(text: str, offset: int) -> int:
    return 1 + text.count("\n", 0, offset) + text.count("\r", 0, offset) - text.count("\r\n", 0, offset)


def line_offsets(text: str) -> list[int]:
    """Line n is `text[offsets[n - 1] : offsets[n]]`. A final line ending starts no new line."""
    return list(accumulate(map(len, StringIO(text, newline="")), initial=0))


def start_of_line(text: str, offset: int) -> int:
    after_lf = text.rfind("\n", 0, offset) + 1
    return max(after_lf, text.rfind("\r", after_lf, offset) + 1)


def start_of_next_line(text: str, offset: int) -> int:
    match = LINE_END.search(text, offset)
    return match.end() if match else len(text)


def splice(text: str, changes: Iterable[Splice]) -> str:
    """Replace ranges that do not overlap, given as (start, end, new text) in any order."""
    parts = []
    position = 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        parts += [text[position:start], new]
        position = end
    return "".join([*parts, text[position:]])
