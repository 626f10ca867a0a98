"""Facts that say the same: one has the other's words, in the same order, and at most a few more."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import Stemmer

from scrubjay.catalog.files import File
from scrubjay.notes.secrets import MASK
from scrubjay.search.tidying.minhash import clusters, hashed
from scrubjay.search.tokens import tokenize

_ALIKE = 0.75
# `[status] active` in two notes is about two things.
_FEWEST_WORDS_ACROSS_NOTES = 3
_MOST_WORDS = 200
_FILLERS = frozenset(["a", "an", "the", "is", "are", "be", "that", "our", "its", "their", "of", "for", "s"])
_TAGS_AT_END = re.compile(r"(?: #[^\s#\d][^\s#]*)+\Z")
_NUMBER_OR_SIGN = re.compile(r"(?<![\w-])-(?=\d)|\d+(?:[.,:/]\d+)*|[<>=≤≥≠+%$€£¥~✓✔✅✗✘❌]|!(?==)|(?<=\w)#")
_NEGATIONS = """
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
_DECISIVE = frozenset(f"{_NEGATIONS} {_NUMBER_WORDS}".split())


class Stated(NamedTuple):
    file: File
    line: int
    category: str
    text: str
    context: str | None
    block_id: str | None
    # Its time qualifiers. The same words for another day are another fact.
    when: str

    @property
    def wording(self) -> str:
        return f"{self.text} ({self.context})" if self.context else self.text


class _Claim(NamedTuple):
    words: tuple[str, ...]
    # What must be equal: numbers, signs, negations, times and, for a short fact, its note and category.
    decisive: tuple[str, ...]


def duplicate_facts(facts: Iterable[Stated]) -> list[list[Stated]]:
    """The largest clusters first, and in each the fullest wording first."""
    stemmer = Stemmer.Stemmer("english")
    saying: defaultdict[_Claim, list[Stated]] = defaultdict(list)
    for fact in facts:
        # Two secrets look the same once they are masked.
        if MASK not in fact.wording and (claim := _claim(fact, stemmer)).words:
            saying[claim].append(fact)
    rivals: defaultdict[tuple[str, ...], list[_Claim]] = defaultdict(list)
    for claim in sorted(saying, key=lambda claim: -len(claim.words)):
        rivals[claim.decisive].append(claim)
    found = [
        [fact for claim in group for fact in saying.pop(claim)]
        for claims in rivals.values()
        for group in _alike(claims)
    ]
    return sorted([*found, *(each for each in saying.values() if len(each) > 1)], key=len, reverse=True)


def _claim(fact: Stated, stemmer: Stemmer.Stemmer) -> _Claim:
    text = f"{_TAGS_AT_END.sub('', fact.text)} {fact.context or ''}"
    tokens = tokenize(text)
    # `A` in `plan A` is no article.
    letters = re.findall(r"(?<=\w )[AS]\b", text)
    words = tuple(stemmer.stemWords([word for word in tokens if word not in _FILLERS]))
    decisive = [fact.when, *letters, *_NUMBER_OR_SIGN.findall(text), *(w for w in tokens if w in _DECISIVE)]
    if len(words) < _FEWEST_WORDS_ACROSS_NOTES:
        decisive += [fact.file.id, fact.category.casefold()]
    return _Claim(words, tuple(decisive))


def _alike(claims: list[_Claim]) -> list[list[_Claim]]:
    claims = [claim for claim in claims if len(claim.words) <= _MOST_WORDS]
    if len(claims) < 2:
        return []
    sets = [hashed(set(claim.words)) for claim in claims]
    found = clusters(sets, lambda one, other: _includes(claims[one].words, claims[other].words))
    return [[claims[index] for index in group] for group in found]


def _includes(longer: tuple[str, ...], shorter: tuple[str, ...]) -> bool:
    """Another word in the same place is a conflict, and another order may be the opposite.

    Only moving the opening to the end is allowed: `On Fridays we deploy`.
    """
    if len(shorter) < _ALIKE * len(longer) or not set(shorter) <= set(longer):
        return False
    for turn in range(len(shorter)):
        rest = iter(longer)
        if all(word in rest for word in shorter[turn:] + shorter[:turn]):
            return True
    return False
