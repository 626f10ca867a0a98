"""Compares each token of a query with each token of a passage, of which only the signs are stored."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from scrubjay.search.question import Floats

# What a token scores against a passage that holds its word, and against one that does not.
_HELD, _NOT_HELD = 0.85, 0.35


def best_matches(tokens: Floats, passages: Sequence[bytes | None], held: Floats) -> Floats:
    """For each passage and query token, about the best cosine with any of the passage's tokens.

    A passage that is not embedded yet is judged by `held`: whether it holds each token's word.
    """
    dimensions = tokens.shape[1]
    width = math.ceil(dimensions / 8)
    matches = np.asarray(_NOT_HELD + (_HELD - _NOT_HELD) * held, np.float32)
    embedded = {row: bits for row, bits in enumerate(passages) if bits}
    if embedded:
        packed = np.frombuffer(b"".join(embedded.values()), np.uint8).reshape(-1, width)
        # A sign is 2 * bit - 1, so the product needs only the bits.
        products = 2 * (
            np.unpackbits(packed, axis=1, count=dimensions).astype(np.float32) @ tokens.T
        ) - tokens.sum(axis=1)
        starts = np.cumsum([0, *(len(bits) // width for bits in embedded.values())])[:-1]
        # A unit vector's product with its own signs is about 0.8 * sqrt(dimensions).
        matches[list(embedded)] = np.maximum.reduceat(products, starts) / (0.8 * math.sqrt(dimensions))
    return matches
