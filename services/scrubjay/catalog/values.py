"""Ids and times as the catalog stores them."""

from __future__ import annotations

import secrets
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

SECOND = 1_000_000


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> int:
    return time.time_ns() // 1000


def iso(moment: int) -> str:
    return datetime.fromtimestamp(moment / SECOND, UTC).isoformat(timespec="milliseconds")


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """By default, few enough for one `IN (...)` in either database."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def page_of(items: Iterable[T], page: int, page_size: int) -> tuple[list[T], bool]:
    """One page, counted from 1, and whether another follows."""
    found = list(islice(items, (page - 1) * page_size, page * page_size + 1))
    return found[:page_size], len(found) > page_size
