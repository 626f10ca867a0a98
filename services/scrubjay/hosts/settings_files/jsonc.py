"""Splices into JSON that may have comments and trailing commas. Keys are names, or positions in a list."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_STRING_OR_COMMENT = re.compile(f"({_STRING})|{_COMMENT}")
_STRING_OR_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{]\s*+,)|,(?=\s*+[\]}}])")
_REST_OF_LINE = re.compile(rf"(?:[ \t]*+(?:{_COMMENT}))*+[ \t]*+(?=\r?\n)")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int
    # Just after its comma, or `end` if it has none.
    after: int


def loads(text: str) -> Any:
    # Claude Code's file is plain JSON, and grows to megabytes.
    with suppress(ValueError):
        return json.loads(text)
    strict = _blanked(_STRING_OR_TRAILING_COMMA, _blanked(_STRING_OR_COMMENT, text))
    return json.loads(strict) if strict.strip() else {}


def with_value(text: str, keys: Sequence[str | int], value: Any) -> str:
    """All keys but the last exist already."""
    source = _Source(text)
    if not source.code.strip():
        line_break = source.newline if text and not text.endswith("\n") else ""
        return with_value(f"{text}{line_break}{{}}{source.newline}", keys, value)
    opening = source.start_of(keys[:-1])
    items, closing = source.items(opening)
    is_inline = bool(items) and "\n" not in text[opening:closing]
    if old := _named(items, keys[-1]):
        new = source.dumps(value, None if is_inline else source.indent_at(old.start))
        return text[: old.value_start] + new + text[old.end :]

    name = f"{json.dumps(keys[-1], ensure_ascii=False)}: " if isinstance(keys[-1], str) else ""
    outer = source.indent_at(opening)
    if not items:
        indent, at = outer + source.step, len(text[:closing].rstrip())
        item = source.newline + indent + name + source.dumps(value, indent)
        return text[:at] + item + ("" if "\n" in text[at:closing] else source.newline + outer) + text[at:]
    last = items[-1]
    comma_before, comma_after = ("", ",") if last.after > last.end else (",", "")
    indent = source.indent_at(last.start)
    lead = " " if is_inline else source.newline + indent
    item = lead + name + source.dumps(value, None if is_inline else indent) + comma_after
    # A comment at the end of the last line stays with the item that it is about.
    at = rest.end() if (rest := _REST_OF_LINE.match(text, last.after)) else last.after
    return text[: last.after] + comma_before + text[last.after : at] + item + text[at:]


def without(text: str, keys: Sequence[str | int]) -> str:
    """The keys exist. Comments outside the item stay."""
    source = _Source(text)
    opening = source.start_of(keys[:-1])
    items, closing = source.items(opening)
    old = _named(items, keys[-1])
    assert old is not None
    head = text[: old.start].rstrip()
    tail = text[old.end : old.after].removesuffix(",") + text[old.after :]
    if "\n" in text[len(head) : old.start] and not re.match(r"[ \t]*\r?\n", tail):
        # What shares the item's line must not move up, where a comment could swallow it.
        head, tail = text[: old.start], tail.lstrip(" \t")
    elif "\n" in text[len(head) : old.start]:
        head = text[: old.start].rstrip(" \t").removesuffix("\n").removesuffix("\r")
    if len(items) == 1 and not (text[opening + 1 : old.start] + text[old.end : closing]).strip(", \t\r\n"):
        return text[: opening + 1] + text[closing:]
    if len(items) > 1 and old.after == old.end:
        head = head[: items[-2].after - 1] + head[items[-2].after :]
    # An earlier item of the same name would come into force.
    is_repeated = sum(item.key == old.key for item in items) > 1
    return without(head + tail, keys) if is_repeated else head + tail


class _Source:
    def __init__(self, text: str) -> None:
        self._text = text
        self.code = _blanked(_STRING_OR_COMMENT, text)
        self._strict = _blanked(_STRING_OR_TRAILING_COMMA, self.code)
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.step = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "

    def start_of(self, keys: Sequence[str | int]) -> int:
        at = self._skip(0)
        for key in keys:
            item = _named(self.items(at)[0], key)
            assert item is not None
            at = item.value_start
        return at

    def items(self, opening: int) -> tuple[list[_Item], int]:
        """Those of the object or list that opens here, and where it closes."""
        items: list[_Item] = []
        start = self._skip(opening + 1)
        while self.code[start] not in "]}":
            key, at = (
                _DECODER.raw_decode(self._strict, start) if self.code[opening] == "{" else (len(items), start)
            )
            end = _DECODER.raw_decode(self._strict, value_start := self._skip(at))[1]
            following = self._skip(end)
            items.append(_Item(key, start, value_start, end, self.code.find(",", end, following) + 1 or end))
            start = following
        return items, start

    def indent_at(self, at: int) -> str:
        line = self._text[self._text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def dumps(self, value: Any, indent: str | None) -> str:
        """On one line if there is no indent."""
        dumped = json.dumps(value, ensure_ascii=False, indent=None if indent is None else self.step)
        return dumped.replace("\n", self.newline + (indent or ""))

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self.code, at)
        return gap.end() if gap else at


def _named(items: list[_Item], key: str | int) -> _Item | None:
    return next((item for item in reversed(items) if item.key == key), None)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of each match outside the pattern's group, so that positions stay true."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
