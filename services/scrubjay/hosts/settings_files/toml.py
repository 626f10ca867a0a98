"""The same edits in TOML."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit


def loads(text: str) -> Any:
    return tomllib.loads(text)


def with_value(text: str, keys: Sequence[str | int], value: Any) -> str:
    """All keys but the last exist already."""
    document = tomlkit.parse(text)
    _table(document, keys[:-1])[keys[-1]] = value
    return tomlkit.dumps(document)


def without(text: str, keys: Sequence[str | int]) -> str:
    document = tomlkit.parse(text)
    del _table(document, keys[:-1])[keys[-1]]
    return tomlkit.dumps(document)


def _table(document: Any, keys: Sequence[str | int]) -> Any:
    return reduce(getitem, keys, document)
