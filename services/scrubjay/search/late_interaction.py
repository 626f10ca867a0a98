"""Compares each token of a query with each token of a passage, of which only the signs are stored."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scrubjay.search.question import Floats

# What a token scores against a passage that holds its word, and against one that does not.
_HELD, _NOT_HELD = 0.85, 0.35
_SIGNS = 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32) - 1


def best_matches(
    tokens: Floats, passages: Sequence[bytes | None], held: Floats, literal: NDArray[np.bool_]
) -> Floats:
    """For each passage and query token, about the best cosine with any of the passage's tokens.

    A passage that is not embedded yet is judged by `held`: whether it holds each token's word.
    So is every passage for a `literal` token.
    """
    dimensions = tokens.shape[1]
    width = math.ceil(dimensions / 8)
    by_word = np.asarray(_NOT_HELD + (_HELD - _NOT_HELD) * held, np.float32)
    matches = by_word.copy()
    embedded = {row: bits for row, bits in enumerate(passages) if bits}
    if embedded:
        packed = np.frombuffer(b"".join(embedded.values()), np.uint8).reshape(-1, width)
        products = _products(tokens, packed)
        starts = np.cumsum([0, *(len(bits) // width for bits in embedded.values())])[:-1]
        # A unit vector's product with its own signs is about 0.8 * sqrt(dimensions).
        matches[list(embedded)] = np.maximum.reduceat(products, starts) / (0.8 * math.sqrt(dimensions))
    return np.where(literal, by_word, matches)


def _products(tokens: Floats, packed: NDArray[np.uint8]) -> Floats:
    """Each token's dot product with each row of packed signs.

    A table of all 256 values for each byte is several times quicker than unpacking the bits. It is
    quickest with rows of 32 bytes, and with no check of bounds.
    """
    width = packed.shape[1]
    padded = np.zeros((len(tokens) + -len(tokens) % 8, 8 * width), np.float32)
    padded[: len(tokens), : tokens.shape[1]] = tokens
    tables = _SIGNS @ padded.reshape(len(padded), width, 8).transpose(1, 2, 0)
    products = np.zeros((len(packed), len(padded)), np.float32)
    part = np.empty_like(products)
    for table, column in zip(tables, packed.T, strict=True):
        products += table.take(column, axis=0, out=part, mode="wrap")
    return products[:, : len(tokens)]
