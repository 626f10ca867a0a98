"""The words of a body without their markup, retrievable for any span of it."""

import html
import re
from bisect import bisect_left
from operator import itemgetter

from scrubjay.notes.lines import storable

BLOCK_ID = re.compile(r"(?<!\S)\^([A-Za-z0-9-]+)\Z")
_HIGHLIGHT = re.compile(r"==(?=\S)([^=\n]+)(?<=\S)==")
_HTML_TAG = re.compile(rb"</?[A-Za-z][^<>]*>|<!--|-->")
_ENTITY = re.compile(r"&#?[A-Za-z0-9]{1,32};")


class PlainText:
    """Pieces are added in document order, each with the span of `source` that it came from."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._pieces: list[tuple[int, int, str]] = []
        self._link_targets: set[int] = set()

    def add(self, start: int, end: int, text: str) -> None:
        self._pieces.append((start, end, text))

    def add_prose(self, start: int, end: int, text: str) -> None:
        if "^" in text and (block_id := BLOCK_ID.search(text)):
            text, end = text[: block_id.start()], self._source.rfind(b"^", start, end)
        if "==" in text:
            text = _HIGHLIGHT.sub(r"\1", text)
        self._pieces.append((start, max(start, end), text))

    def add_link_target(self, start: int, target: str) -> None:
        """A labelled wikilink is still a mention of its target."""
        self._link_targets.add(len(self._pieces))
        self.add(start, start, target.removesuffix("\\") + " ")

    def add_html(self, start: int, end: int, *, is_block: bool) -> None:
        for tag in _HTML_TAG.finditer(self._source, start, end):
            self._add_escaped(start, tag.start())
            if is_block or tag[0].lower().startswith((b"<br", b"<!--")):
                self.add(tag.start(), tag.start(), " ")
            start = tag.end()
        self._add_escaped(start, end)

    def between(self, start: int, end: int, *, link_targets: bool = True) -> str:
        parts = []
        reached = start
        for index in range(bisect_left(self._pieces, start, key=itemgetter(1)), len(self._pieces)):
            piece_start, piece_end, text = self._pieces[index]
            if piece_start >= end:
                break
            if not link_targets and index in self._link_targets:
                continue
            if piece_start < start or piece_end > end:
                text = self._source[max(start, piece_start) : min(end, piece_end)].decode()
            if self._source.find(b"\n", reached, piece_start) >= 0:
                parts.append("\n")
            parts.append(text)
            reached = piece_end
        lines = (" ".join(line.split()) for line in storable("".join(parts)).split("\n"))
        return "\n".join(line for line in lines if line)

    def _add_escaped(self, start: int, end: int) -> None:
        if start < end:
            text = self._source[start:end].decode()
            # `html.unescape` raises on a numeric reference of thousands of digits.
            self.add(start, end, _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
