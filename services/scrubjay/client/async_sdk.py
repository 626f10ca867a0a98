"""The SDK for asyncio. Each call is `Client`'s, on a thread, so both repeat and refuse by the same rules."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Self, TypeVar

from scrubjay.api.base import A, Operation, R
from scrubjay.api.journal import Blob
from scrubjay.client.async_methods import AsyncMethods
from scrubjay.client.paging import Item, P, PageT, Results
from scrubjay.client.sdk import Client

T = TypeVar("T")


@cache
def _threads(_process: int) -> ThreadPoolExecutor:
    """Calls that wait out a rate limit would fill the loop's own few threads, which also look up host names.

    Each process has its own pool: a fork inherits a pool without its threads, and would wait for ever.
    """
    return ThreadPoolExecutor(32, thread_name_prefix="scrubjay")


async def in_thread(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    work = partial(function, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_threads(os.getpid()), work)


class AsyncClient(AsyncMethods):
    """Takes `Client`'s arguments, or a `Client`. A change that is cancelled once begun may still land."""

    def __init__(
        self,
        url: str | Client | None = None,
        key: str = "",
        agent: str = "sdk",
        *,
        project: str | None = None,
    ) -> None:
        if isinstance(url, Client) and (key, agent, project) != ("", "sdk", None):
            raise TypeError("A Client has its own key, agent and project. Give them to it.")
        self._client = url if isinstance(url, Client) else Client(url, key, agent, project=project)

    async def call(self, operation: Operation[A, R], arguments: A) -> R:
        return await in_thread(self._client.call, operation, arguments)

    async def pages(
        self, method: Callable[P, Awaitable[PageT]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[PageT]:
        """Each page of `method(...)`, fetched when it is reached."""
        while True:
            yield (reply := await method(*args, **kwargs))
            if not reply.has_more:
                return
            kwargs["page"] = reply.page + 1

    async def each(
        self, method: Callable[P, Awaitable[Results[Item]]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[Item]:
        """Each result on each page of `method(...)`."""
        async for page in self.pages(method, *args, **kwargs):
            for result in page.results:
                yield result

    async def upload(self, project: str, chunks: Iterable[bytes]) -> Blob:
        return await in_thread(self._client.upload, project, chunks)

    async def download(self, project: str, checksum: str) -> AsyncIterator[bytes]:
        chunks = self._client.download(project, checksum)
        while chunk := await in_thread(lambda: next(chunks, b"")):
            yield chunk

    async def close(self) -> None:
        self._client.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self.close()

    async def _call_tool(self, name: str, given: Mapping[str, Any]) -> object:
        return await in_thread(self._client._call_tool, name, given)
