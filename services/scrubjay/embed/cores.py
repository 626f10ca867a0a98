"""Shares the cores between jobs. The shortest goes first, so that a single write overtakes an import."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import PriorityQueue

from scrubjay.embed.encoder import Encoded


class Cores:
    def __init__(self, count: int, encode: Callable[[str], Encoded]) -> None:
        self._threads, self._encode = ThreadPoolExecutor(count, "encode"), encode
        self._waiting = PriorityQueue[tuple[int, int, str, Future[Encoded]]]()
        self._arrivals = itertools.count()

    def encode(self, texts: Sequence[str]) -> Iterator[Encoded]:
        results = deque(Future[Encoded]() for _ in texts)
        for text, result in zip(texts, results, strict=True):
            self._waiting.put((len(texts), next(self._arrivals), text, result))
            self._threads.submit(self._encode_next)
        # Token vectors are large, so none is held once it has been handed over.
        return (results.popleft().result() for _ in texts)

    def _encode_next(self) -> None:
        _, _, text, result = self._waiting.get()
        try:
            result.set_result(self._encode(text))
        except Exception as error:
            result.set_exception(error)
