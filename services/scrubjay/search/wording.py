"""A short text as the words that carry it, for telling a repeat from a contradiction."""

from __future__ import annotations

import re
from collections.abc import Sequence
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
# `[status] active` in two notes is about two things.
FEWEST_WORDS_ACROSS_NOTES = 3
# `A` in `plan A` is no article.
_LETTER = re.compile(r"(?<=\w )[AS]\b")
_NUMBER_OR_SIGN = re.compile(r"(?<![\w-])-(?=\d)|\d+(?:[.,:/]\d+)*|[<>=≤≥≠+%$€£¥~✓✔✅✗✘❌]|!(?==)|(?<=\w)#")
_DENIALS = """
    no not t never none nor neither nothing nobody cannot without non except unless rarely seldom hardly
    formerly previously once stop stopped avoid false dont doesnt didnt isnt arent cant wont
    nicht kein keine keinen keinem keiner nie niemals ohne ne n pas jamais sans aucun aucune
    nunca sin ningun ninguna nao sem mai senza niet geen nooit не нет ни никогда без
    不 没 沒 无 無 非 未 别 勿 ない なか せん ず 안 않 못 없
"""
_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty
    hundred thousand million billion half twice double first second third last
    一 二 三 四 五 六 七 八 九 十 百 千 万
"""
_DECISIVE = frozenset(f"{_DENIALS} {_NUMBER_WORDS}".split())


class Wording(NamedTuple):
    # In order, without repeats.
    stems: tuple[str, ...]
    numbers: tuple[str, ...]
    decisive: tuple[str, ...]


def wording_of(text: str) -> Wording:
    tokens = tokenize(text)
    words = [each for each in tokens if each in _TELLING or each not in STOP_WORDS | _NEGATIONS]
    return Wording(
        tuple(dict.fromkeys(Stemmer.Stemmer("english", 0).stemWords(words))),
        tuple(token for token in tokens if any(map(str.isdigit, token))),
        decisive_in(text, tokens),
    )


def decisive_in(text: str, tokens: Sequence[str]) -> tuple[str, ...]:
    """The numbers, signs and negations, any one of which makes it another statement."""
    return (*_LETTER.findall(text), *_NUMBER_OR_SIGN.findall(text), *(w for w in tokens if w in _DECISIVE))


def in_order(longer: Sequence[str], shorter: Sequence[str]) -> bool:
    """Another order may be the opposite. Only the opening may move to the end: `On Fridays we deploy`."""
    for turn in range(len(shorter)):
        rest = iter(longer)
        if all(word in rest for word in [*shorter[turn:], *shorter[:turn]]):
            return True
    return False
