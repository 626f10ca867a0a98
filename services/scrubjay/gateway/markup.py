"""What the web app and share pages have in common when they turn a note into HTML.

They do not share a renderer: the web app's asks the project about every link, and a share page must not.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import Any

import pyromark

WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
FORMATTING_TAGS = {
    *("h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "blockquote", "pre", "hr", "br"),
    *("ul", "ol", "li", "dl", "dt", "dd", "details", "summary"),
    *("table", "thead", "tbody", "tr", "th", "td"),
    *("a", "span", "em", "strong", "i", "b", "u", "s", "del", "mark", "code", "kbd", "sub", "sup"),
}
# It takes a wikilink for text.
PLAIN_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
)

# The sanitiser's time grows with the square of the depth, and anyone with a share link can ask for a page.
_DEEPEST = 1000
_TAG = re.compile(r"<(/?)(?!(?:br|hr|img)\b)([a-z][a-z0-9]*+)[^<>]*+", re.IGNORECASE)


class Prose:
    """Finds marks, such as a comment's, outside the code of some Markdown."""

    def __init__(self, markdown: str) -> None:
        self._markdown = markdown

    def search(self, mark: re.Pattern[bytes], source: bytes, start: int) -> re.Match[bytes] | None:
        """`source` has the Markdown's offsets. Code that opened before `start`, in a comment, is no code."""
        position = start
        while found := mark.search(source, position):
            index = bisect_right(self._code, (found.start(), len(source))) - 1
            if index < 0 or self._code[index][0] < start or self._code[index][1] <= found.start():
                return found
            position = self._code[index][1]
        return None

    @cached_property
    def _code(self) -> list[tuple[int, int]]:
        events: Any = PLAIN_PARSER.events_with_range(self._markdown)
        return [
            (span["start"], span["end"])
            for event, span in events
            if type(event) is dict and ("Code" in event or "CodeBlock" in event.get("Start", ()))
        ]


def is_too_deep(markup: str) -> bool:
    unclosed: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(markup):
        name = tag[2].lower()
        step = -min(unclosed[name], 1) if tag[1] else 1
        unclosed[name] += step
        depth += step
        if depth > _DEEPEST:
            return True
    return False
