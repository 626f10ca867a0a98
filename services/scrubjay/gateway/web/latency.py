"""Search times, summed up for a chart."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_BOUNDS = (10, 25, 50, 100, 250, 500, 1000)


class Latency:
    """Of at least one search, in milliseconds."""

    def __init__(self, times: Iterable[float]) -> None:
        self.times = sorted(times)

    def percentile(self, percent: int) -> str:
        """By nearest rank, so it is a time that some search really took."""
        return _duration(self.times[math.ceil(len(self.times) * percent / 100) - 1])

    def histogram(self) -> list[tuple[str, int]]:
        counts = Counter(bisect_left(_BOUNDS, each) for each in self.times)
        labels = [f"{low:,} to {high:,} ms" for low, high in pairwise((0, *_BOUNDS))]
        labels.append(f"Over {_duration(_BOUNDS[-1])}")
        return [(label, counts[index]) for index, label in enumerate(labels)]


def _duration(milliseconds: float) -> str:
    whole = round(milliseconds)
    return f"{whole} ms" if whole < 1000 else f"{round(whole / 1000, 1):g} s"
