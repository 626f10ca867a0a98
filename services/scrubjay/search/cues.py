"""What the shape of a passage says about whether it answers a question."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from scrubjay.search.question import Question
from scrubjay.search.stop_words import STOP_WORDS
from scrubjay.search.tokens import haystack
from scrubjay.search.words import Word

_ASKS_WHEN = re.compile(
    r"\W*(?:when|how long|(?:in |on |at )?(?:what|which) (?:day|date|month|year|time))\b", re.I
)
_TELLS_WHEN = re.compile(
    r" (?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:19|20)\d\d|(?:hour|day|week|month|year)s"
    r"|(?:last|next|this|past) (?:night|week|weekend|month|year|summer|winter|spring|fall|autumn)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
    r"|january|february|march|april|june|july|august|september|october|november|december) "
)
_LEAD = re.compile(r"([^:\n]{1,30}):\s")


def asks_when(question: str) -> bool:
    return bool(_ASKS_WHEN.match(question))


def tells_when(words: str) -> bool:
    return bool(_TELLS_WHEN.search(words))


def leads_with(plain: str, words: Sequence[Word]) -> bool:
    """`Name: ...` in a transcript, or `Setting: ...` in a list, where the question has that name."""
    lead = _LEAD.match(plain)
    leading = haystack(lead[1]) if lead else ""
    return any(word.needle in leading for word in words)


def side_by_side(words: str, question: Question, held: Sequence[bool]) -> float:
    """The share of the question's adjacent words that are adjacent in the passage too, stop words aside."""
    pairs = [(first, first + 1) for first in range(len(held) - 1) if held[first] and held[first + 1]]
    if not pairs:
        return 0.0
    telling = [f" {token} " for token in words.split() if token not in STOP_WORDS]
    return sum(
        float(question.shares[first] + question.shares[second]) / 2
        for first, second in pairs
        if any(
            question.words[first].needle in a and question.words[second].needle in b
            for a, b in pairwise(telling)
        )
    )
