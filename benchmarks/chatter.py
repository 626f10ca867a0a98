"""Generated text for the benchmarks of load: a skewed vocabulary, with facts and links."""

from __future__ import annotations

import random
from itertools import accumulate, product

_STEMS = (
    "team cache deploy review garden invoice client server budget meeting design release backup index "
    "queue harbor winter market sensor ticket policy window bridge ledger"
)
_ENDINGS = ("", "s", "ing", "ed", "er", "able", "less", "ward")
_WORDS = [
    *_STEMS.split(),
    *("".join(parts) for parts in product(_STEMS.split(), _STEMS.split(), _ENDINGS)),
]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, cum_weights=_WEIGHTS, k=count))


def note(chance: random.Random, others: int) -> str:
    """Five passages. Its link leads to one of `note-0` and the `others` after it."""
    first, second, third = (words(chance, 40) for _ in range(3))
    return (
        f"{first}.\n\n## {words(chance, 2)}\n\n{second}.\n\n{third}.\n\n"
        f"- [decision] {words(chance, 10)}\n- follows [[note-{chance.randint(0, others)}]]\n"
    )
