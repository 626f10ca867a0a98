"""A note's body in the form the Markdown parser reads, and the way back to the file's lines and offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from scrubjay.notes.head import Head
from scrubjay.notes.lines import line_at, line_offsets, storable, with_newline

_EMBED_THAT_MAY_NEST = re.compile(r"!(?=\[\[(?![^\[\]`<\\|]*+(?:\]\]|\\?\|)))")
_MAX_NESTED_EMBEDS = 200


class Body:
    r"""`source` is UTF-8 with \n line ends, and every position in this package's scans counts its bytes."""

    def __init__(self, text: str, head: Head) -> None:
        self._original = text[head.body_offset :]
        self._offset = head.body_offset
        self.first_line = head.body_line
        self._text = with_newline(storable(self._original), "\n")
        self.source = self._text.encode()
        unread = head.frontmatter if head.problem else None
        self._unread_fence = line_at(text, unread.end) if unread else None

    def for_parser(self) -> str:
        """The text with what would mislead or stall the parser swapped for as many harmless bytes."""
        text = self._text
        if self._unread_fence:
            # The closing fence of a block that was not read would turn its keys into a heading.
            start, _ = self.span_of_lines(self._unread_fence, self._unread_fence)
            text = (self.source[:start] + b"***" + self.source[start + 3 :]).decode()
        # Embeds inside embeds take the parser quadratic time. As plain wikilinks they cannot nest.
        flattened, count = _EMBED_THAT_MAY_NEST.subn(".", text)
        return flattened if count > _MAX_NESTED_EMBEDS else text

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.source.split(b"\n")), initial=0))

    @property
    def last_line(self) -> int:
        return self.line_at(len(self.source) - 1) if self.source else self.first_line - 1

    def line_at(self, position: int) -> int:
        return self.first_line + bisect_right(self._line_starts, position) - 1

    def span_of_lines(self, first: int, last: int) -> tuple[int, int]:
        """Without the last line's ending."""
        return self._line_starts[first - self.first_line], self._line_starts[last - self.first_line + 1] - 1

    def lines(self, first: int, last: int) -> str:
        return self.slice(*self.span_of_lines(first, last))

    def slice(self, start: int, end: int) -> str:
        return self.source[start:end].decode()

    def file_offsets(self, positions: Iterable[int]) -> dict[int, int]:
        """Each position as a character offset in the file's own text."""
        original_starts = line_offsets(self._original)
        offsets = {}
        reached = offset = 0
        for position in sorted(positions):
            index = self.line_at(position) - self.first_line
            if self._line_starts[index] > reached:
                reached, offset = self._line_starts[index], original_starts[index]
            offset += len(self.slice(reached, position))
            reached = position
            offsets[position] = self._offset + offset
        return offsets
