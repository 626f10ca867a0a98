"""The things that a query looks for in a passage: a word in any of its forms, a prefix or a phrase."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import Stemmer

from scrubjay.search.tokens import Term, haystack, query_terms, tokenize

_ENDINGS = ("", "s", "e", "es", "ed", "ing", "y", "ies", "ied")


@dataclass(frozen=True)
class Word:
    """`terms` are what an index is asked for. `needle` then decides, in a passage's `haystack`."""

    text: str
    terms: tuple[Term, ...]
    needle: str
    # Whole tokens that are this very word, as `tab` and `tabs` are but `table` is not.
    forms: tuple[str, ...] = ()

    @property
    def is_phrase(self) -> bool:
        return self.needle.strip().count(" ") > 0

    def is_exactly_in(self, haystack: str) -> bool:
        return any(map(haystack.__contains__, self._exact_needles))

    @cached_property
    def _exact_needles(self) -> list[str]:
        return [f" {form} " for form in self.forms] or [self.needle]


def phrase(text: str, prefix: bool = False) -> Word | None:
    """These tokens side by side, as typed. With `prefix`, the last may go on."""
    tokens = tokenize(text)
    if not tokens:
        return None
    last = Term(tokens[-1], prefix)
    terms = tuple(dict.fromkeys([*map(Term, tokens[:-1][:31]), last]))
    return Word(text, terms, haystack(text).rstrip() if last.matches_longer else haystack(text))


def plain_words(text: str) -> list[Word]:
    """One word or, for a run of an unspaced script, its pairs of characters."""
    tokens = tokenize(text)
    return [
        Word(
            tokens[0] if len(tokens) == 1 else term.text,
            (term,),
            f" {term.text}" if term.matches_longer else f" {term.text} ",
            _forms(tokens[0], term) if len(tokens) == 1 and term.matches_longer else (),
        )
        for term in query_terms(text)
    ]


def _forms(token: str, term: Term) -> tuple[str, ...]:
    stemmer = Stemmer.Stemmer("english", 0)
    stem = stemmer.stemWord(token)
    bases = (term.text, term.text + term.text[-1], term.text.removesuffix("y"), token)
    candidates = dict.fromkeys([token, *(base + ending for base in bases for ending in _ENDINGS)])
    return tuple(form for form in candidates if stemmer.stemWord(form) == stem)
