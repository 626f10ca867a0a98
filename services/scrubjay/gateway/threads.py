"""Operations block, so the faces run them off the event loop."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")

# Writers wait their turn on a thread each, so there must be enough left for readers.
_POOL = ThreadPoolExecutor(96, "operation")


async def in_thread(function: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.wrap_future(_POOL.submit(copy_context().run, function, *arguments))
