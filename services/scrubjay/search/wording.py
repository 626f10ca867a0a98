"""A short text as the words that carry it, for telling a repeat from a contradiction."""

from __future__ import annotations

from typing import NamedTuple

import Stemmer

from scrubjay.search.stop_words import STOP_WORDS
from scrubjay.search.tokens import tokenize

# `t` is what the tokenizer leaves of n't.
_NEGATIONS = frozenset({"no", "not", "never", "none", "nor", "cannot", "without", "t"})
# Stop words to a search, but each can turn a statement round.
_TELLING = frozenset(
    {"on", "off", "before", "after", "above", "below", "over", "under", "up", "down", "only"}
)


class Wording(NamedTuple):
    # In order, without repeats.
    stems: tuple[str, ...]
    numbers: tuple[str, ...]
    is_negated: bool


def wording_of(text: str) -> Wording:
    tokens = tokenize(text)
    words = [each for each in tokens if each in _TELLING or each not in STOP_WORDS | _NEGATIONS]
    return Wording(
        tuple(dict.fromkeys(Stemmer.Stemmer("english", 0).stemWords(words))),
        tuple(token for token in tokens if any(map(str.isdigit, token))),
        not _NEGATIONS.isdisjoint(tokens),
    )
