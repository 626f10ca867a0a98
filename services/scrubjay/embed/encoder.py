"""What an encoder is, whichever runtime it has."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    """All vectors have unit length."""

    vector: Floats
    # One for each piece of the text, and where in the text each ends. Only a mean-pooled model has them.
    tokens: Floats | None = None
    token_ends: Sequence[int] = ()

    @classmethod
    def of_tokens(cls, tokens: Floats, offsets: Sequence[Sequence[int]]) -> Encoded:
        """A special token, such as [CLS], has no span. It is part of the mean, but not of the text."""
        pieces = [row for row, (start, end) in enumerate(offsets) if end > start]
        return cls(unit(tokens.mean(axis=0)), unit(tokens[pieces]), [int(offsets[row][1]) for row in pieces])

    def without_prefix(self, length: int) -> Encoded:
        kept = [row for row, end in enumerate(self.token_ends) if end > length]
        tokens = None if self.tokens is None else self.tokens[kept]
        return Encoded(self.vector, tokens, [self.token_ends[row] - length for row in kept])


class Encoder(Protocol):
    """Thread-safe. One that cannot work right now raises `Unavailable`."""

    # Changes whenever the vectors would.
    identity: str

    def encode(self, texts: Sequence[str]) -> Iterable[Encoded]:
        """In order. They may come one by one, since a long text's token vectors take 400 KB."""


def unit(vectors: Floats) -> Floats:
    return np.asarray(
        vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12), np.float32
    )
