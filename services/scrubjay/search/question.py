"""A query as ranking sees it: its words with their weights, and its meaning."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from scrubjay.rpc.v1.embed_pb2 import EncodeQueryResponse
from scrubjay.search.stop_words import STOP_WORDS
from scrubjay.search.tokens import holds, tokenize
from scrubjay.search.words import Word

Floats = NDArray[np.float32]

_RUN = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_STOP_WORD_WEIGHT = 0.6


@dataclass(frozen=True)
class Meaning:
    model: str
    vector: Floats
    # One unit vector for each piece of the text. None for an encoder that gives none.
    tokens: Floats | None = None
    token_weights: Floats | None = None
    # For each token, the index of the query's word that it is part of, or -1.
    token_words: NDArray[np.intp] | None = None


@dataclass(frozen=True)
class Question:
    text: str
    words: Sequence[Word]
    # For each word, its idf and how many passages hold it.
    idf: Floats
    counts: Sequence[int]
    meaning: Meaning | None

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.idf / max(float(self.idf.sum()), 1e-9), np.float32)


def idf(matching: int, total: int) -> float:
    return math.log(1 + (max(total - matching, 0) + 0.5) / (matching + 0.5))


def meaning_of(encoded: EncodeQueryResponse, text: str, words: Sequence[Word], weights: Floats) -> Meaning:
    """The vector is the mean of the tokens, weighted so that the rare words of the question steer it."""
    pooled = np.frombuffer(encoded.vector, np.float32)
    runs = list(_RUN.finditer(text))
    starts = [run.start() for run in runs]
    run_of = np.array([bisect_right(starts, end - 1) - 1 for end in encoded.token_ends], np.intp)
    inside = np.array(
        [run >= 0 and end <= runs[run].end() for run, end in zip(run_of, encoded.token_ends, strict=True)],
        bool,
    )
    if not inside.any():
        return Meaning(encoded.model, pooled)
    run_of = run_of[inside]
    tokens = np.frombuffer(encoded.token_vectors, np.float32).reshape(-1, len(pooled))[inside]
    token_words = np.array([_word_of(run[0], words) for run in runs], np.intp)[run_of]
    # A word that the encoder cuts into many pieces should not count many times over.
    token_weights = np.append(weights, _STOP_WORD_WEIGHT)[token_words] / np.sqrt(np.bincount(run_of)[run_of])
    token_weights = (token_weights / token_weights.sum()).astype(np.float32)
    vector = token_weights @ tokens
    return Meaning(encoded.model, vector / np.linalg.norm(vector), tokens, token_weights, token_words)


def _word_of(run: str, words: Sequence[Word]) -> int:
    tokens = tokenize(run)
    held = [
        (len(term.text), index)
        for index, word in enumerate(words)
        for term in word.terms
        if holds(tokens, term)
    ]
    return -1 if not held or STOP_WORDS.issuperset(tokens) else max(held)[1]
