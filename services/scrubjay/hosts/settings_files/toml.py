"""The same edits in TOML.

tomlkit takes the comments above a table for the end of the table before, and would write below them or
delete them. So new lines and whole tables are spliced, and tomlkit is left the edits within a line.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

Keys = Sequence[str | int]

# A header and the blank line above it, down to the last line of the table that is no comment.
_TABLE = re.compile(
    r"(?:^\r?\n)?^(?P<header>[ \t]*\[.*\n?)(?:(?:[ \t]*(?:#.*)?\r?\n)*+[ \t]*[^\s#\[].*\n?)*", re.MULTILINE
)

loads = tomllib.loads


def with_value(text: str, keys: Keys, value: Any) -> str:
    """All keys but the last exist already."""
    return _first_right(text, keys, value)


def without(text: str, keys: Keys) -> str:
    return _first_right(text, keys, None)


def _first_right(text: str, keys: Keys, value: Any) -> str:
    """TOML has several ways to spell a table, so an edit counts only if it reads back as was meant."""
    meant = _edited(loads(text), keys, value)
    is_crlf = "\r\n" in text and not re.search(r"(?<!\r)\n", text)
    for attempt in (_by_line, _by_table, _by_tomlkit):
        with suppress(ValueError, TOMLKitError):
            edited = attempt(text, keys, value)
            edited = re.sub(r"\r?\n", "\r\n", edited) if is_crlf else edited
            if _pruned(loads(edited)) == _pruned(meant):
                return edited
    raise ValueError(f"`{'.'.join(map(str, keys))}` is written in a way that cannot be edited safely")


def _by_line(text: str, keys: Keys, value: Any) -> str:
    """Adds to a nested table. A name that is taken does not parse, so it falls to the other ways."""
    for table in _TABLE.finditer(text) if value is not None and len(keys) > 2 else ():
        if _names(table["header"]) == list(keys[:-1]):
            line = tomlkit.dumps({str(keys[-1]): _inline(value)})
            return (
                text[: table.end()] + ("" if table[0].endswith("\n") else "\n") + line + text[table.end() :]
            )
    raise ValueError("no table to add to")


def _by_table(text: str, keys: Keys, value: Any) -> str:
    if not isinstance(value, dict | None) or not all(isinstance(key, str) for key in keys):
        raise ValueError("not a table")
    text = _TABLE.sub(
        lambda table: "" if _names(table["header"])[: len(keys)] == list(keys) else table[0], text
    )
    if value is None:
        return text
    for key in reversed(keys):
        value = {key: value}
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + gap + tomlkit.dumps(value)


def _by_tomlkit(text: str, keys: Keys, value: Any) -> str:
    return tomlkit.dumps(_edited(tomlkit.parse(text), keys, _inline(value)))


def _edited(document: Any, keys: Keys, value: Any) -> Any:
    parent = reduce(getitem, keys[:-1], document)
    if value is None:
        del parent[keys[-1]]
    elif keys[-1] == len(parent):
        parent.append(value)
    else:
        parent[keys[-1]] = value
    return document


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def _names(header: str) -> list[str]:
    names = []
    with suppress(ValueError):
        table = loads(header)
        while isinstance(table, dict) and table:
            [(name, table)] = table.items()
            names.append(name)
    return names


def _pruned(value: Any) -> Any:
    """A table that only its children's headers spell goes with the last of them."""
    if not isinstance(value, dict):
        return value
    return {key: kept for key, item in value.items() if (kept := _pruned(item)) != {}}
