"""Tells a passage that only says again what another has said."""

from __future__ import annotations

import re

from scrubjay.search.wording import Wording, wording_of

_CATEGORY = re.compile(r"\A\[[^\]]*\] ")
# Of the words that the two have between them.
_SHARED = 0.8


class Repeats:
    def __init__(self) -> None:
        self._said: list[Wording] = []

    def is_new(self, plain: str) -> bool:
        """A new one is remembered. Another number, or a negation, makes any text new."""
        wording = wording_of(_CATEGORY.sub("", plain))
        if any(_repeats(wording, earlier) for earlier in self._said):
            return False
        self._said.append(wording)
        return True


def _repeats(later: Wording, earlier: Wording) -> bool:
    if (later.numbers, later.is_negated) != (earlier.numbers, earlier.is_negated) or not later.stems:
        return False
    ours, theirs = set(later.stems), set(earlier.stems)
    # In a sentence or two, one word in place of another is the whole point.
    swapped = min(len(ours - theirs), len(theirs - ours))
    return len(ours & theirs) >= _SHARED * len(ours | theirs) and swapped <= len(ours) // 25
