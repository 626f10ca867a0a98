"""Tells a passage that only says again what another has said."""

from __future__ import annotations

import re
from typing import NamedTuple

from scrubjay.notes.observations import categories_agree
from scrubjay.search.wording import FEWEST_WORDS_ACROSS_NOTES, Wording, in_order, wording_of

_CATEGORY = re.compile(r"\[([^\]]*)\] ")
# Of the words that the two have between them.
_SHARED = 0.8


class _Said(NamedTuple):
    file_id: str
    category: str | None
    wording: Wording


class Repeats:
    def __init__(self) -> None:
        self._said: list[_Said] = []

    def is_new(self, file_id: str, plain: str) -> bool:
        """A new one is remembered."""
        typed = _CATEGORY.match(plain)
        said = _Said(file_id, typed[1] if typed else None, wording_of(plain[typed.end() if typed else 0 :]))
        if any(_same_subject(said, each) and _repeats(said.wording, each.wording) for each in self._said):
            return False
        self._said.append(said)
        return True


def _same_subject(later: _Said, earlier: _Said) -> bool:
    leans_on_note = later.category and len(later.wording.stems) < FEWEST_WORDS_ACROSS_NOTES
    return categories_agree(later.category, earlier.category) and (
        later.file_id == earlier.file_id or not leans_on_note
    )


def _repeats(later: Wording, earlier: Wording) -> bool:
    if later.decisive != earlier.decisive or not later.stems:
        return False
    ours, theirs = set(later.stems), set(earlier.stems)
    # In a sentence or two, one word in place of another is the whole point.
    swapped = min(len(ours - theirs), len(theirs - ours))
    return (
        len(ours & theirs) >= _SHARED * len(ours | theirs)
        and swapped <= len(ours) // 25
        and in_order(earlier.stems, [stem for stem in later.stems if stem in theirs])
    )
