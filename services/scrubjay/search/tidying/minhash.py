"""Groups sets that are alike, comparing each with a bounded number of others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]

# Two sets with 60% in common agree on some band 999 times in 1,000; with 20%, one time in four.
_BANDS, _ROWS = 32, 3
# Text that every note has, such as a template, would otherwise make one bucket of the whole project.
_BUCKET = 16
_MOST_COMPARED = 8
_AT_ONCE = 4096

_FACTORS, _TERMS = np.random.default_rng(0).integers(0, 2**64, (2, _BANDS * _ROWS, 1), np.uint64) | np.uint64(
    1
)


def hashed(words: Iterable[str]) -> Hashes:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def shingles(words: Sequence[str]) -> Hashes:
    """Each distinct run of three words, sorted."""
    each = hashed(words)
    return np.unique(each[:-2] * np.uint32(0x9E3779B1) + each[1:-1] * np.uint32(0x85EBCA6B) + each[2:])


def jaccard(one: Hashes, other: Hashes) -> float:
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared / (len(one) + len(other) - shared)


def clusters(sets: Sequence[Hashes], is_alike: Callable[[int, int], bool]) -> list[list[int]]:
    """Each is the indexes of two or more sets, all `is_alike` to its first. So no chain drifts from it.

    A set that joins no earlier one may lead a cluster. Give the fullest first, and none that is empty.
    """
    buckets: defaultdict[int, list[int]] = defaultdict(list)
    members: defaultdict[int, list[int]] = defaultdict(list)
    for index, hashes in enumerate(sets):
        keys = _band_keys(hashes)
        shared = Counter(leader for key in keys for leader in buckets.get(key, ()))
        likely = (leader for leader, _ in shared.most_common(_MOST_COMPARED))
        if (leader := next((each for each in likely if is_alike(each, index)), None)) is not None:
            members[leader].append(index)
            continue
        for key in keys:
            if len(buckets[key]) < _BUCKET:
                buckets[key].append(index)
    return [[leader, *others] for leader, others in members.items()]


def _band_keys(hashes: Hashes) -> list[int]:
    parts = (hashes[start : start + _AT_ONCE].astype(np.uint64) for start in range(0, len(hashes), _AT_ONCE))
    least = np.minimum.reduce([(_FACTORS * part + _TERMS).min(axis=1) for part in parts])
    keys: list[int] = least.reshape(_BANDS, _ROWS).sum(axis=1).tolist()
    return keys
