"""The one tokenizer behind both keyword indexes, and the terms that a question is asked by."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex
import Stemmer

from scrubjay.search.stop_words import STOP_WORDS

LONGEST_TOKEN = 40
SHORTEST_PREFIX = 3
MOST_TERMS = 32

# Every search tokenizes its candidates, so English takes a quick way: lower case, and spaces for the rest.
_ASCII_FOLDED = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in bytes(range(256)).lower())
_SHAPE = bytes(byte if byte == ord(" ") else ord("x") for byte in range(256))
_TOO_LONG = b"x" * (LONGEST_TOKEN + 1)
_COMMON_PUNCTUATION = re.compile("[‘’“”–—…←→•·\u00a0]")
_WORD_CHARACTERS = r"[\p{L}\p{N}\p{M}]"
_UNSPACED_SCRIPTS = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー\u3099\u309a]"
)
_RUN = regex.compile(
    rf"([{_WORD_CHARACTERS}--{_UNSPACED_SCRIPTS}]+)|([{_WORD_CHARACTERS}&&{_UNSPACED_SCRIPTS}]+)", regex.V1
)
_GRAPHEME = regex.compile(r"\X")
# Normalisation would glue the signs to their word, and the others would not end one.
_SEPARATORS = re.compile("[™℠ʼ\u200b]")
# Only what writers leave out at will. Dakuten and Thai or Indic vowel signs make different words.
_OPTIONAL_MARKS = regex.compile(
    r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"  # accents
    r"\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670"  # Hebrew and Arabic vowel points
    r"\p{Default_Ignorable_Code_Point}]+"
)
# Accented letters that Unicode does not decompose.
_PLAIN_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i"}


@dataclass(frozen=True)
class Term:
    text: str
    prefix: bool = False

    @property
    def matches_longer(self) -> bool:
        """A very short prefix would match half the index, so it stands for a whole token."""
        return self.prefix and len(self.text) >= SHORTEST_PREFIX


def tokenize(text: str) -> list[str]:
    """Folded words, in order. A run of an unspaced script gives each character and each adjacent pair.

    The tokens of a phrase are always a contiguous part of the tokens of a text that holds it.
    """
    return haystack(text).split()


def haystack(text: str) -> str:
    """The text's tokens, with a space before and after each."""
    if not text.isascii():
        text = _COMMON_PUNCTUATION.sub(" ", text)
    if text.isascii():
        spaced = f" {text} ".encode().translate(_ASCII_FOLDED)
        while b"  " in spaced:
            spaced = spaced.replace(b"  ", b" ")
        if len(spaced) > 1 and _TOO_LONG not in spaced.translate(_SHAPE):
            return spaced.decode()
    tokens: list[str] = []
    for word, unspaced in _runs(text):
        if word:
            tokens.append(word[:LONGEST_TOKEN])
            continue
        tokens.append(unspaced[0])
        for pair in _pairs(unspaced):
            tokens += (pair, pair[1])
    return f" {' '.join(tokens)} "


def located_tokens(text: str) -> Iterator[tuple[str, int, int]]:
    """What `tokenize` gives, each with where it starts and ends in the text as it was written."""
    letters = [(letter, each.span()) for each in _GRAPHEME.finditer(text) for letter in _folded(each[0])]
    folded = "".join(letter for letter, _ in letters)

    def token(start: int, end: int) -> tuple[str, int, int]:
        return folded[start:end][:LONGEST_TOKEN], letters[start][1][0], letters[end - 1][1][1]

    for run in _RUN.finditer(folded):
        start, end = run.span()
        yield token(start, end if run[1] else start + 1)
        for second in () if run[1] else range(start + 1, end):
            yield from (token(second - 1, second + 1), token(second, second + 1))


def query_terms(text: str) -> list[Term]:
    """What to look up for a question: its distinct telling words, cut so as to match their other forms."""
    words: list[str] = []
    for word, unspaced in _runs(text):
        words += [word[:LONGEST_TOKEN]] if word else _pairs(unspaced) or [unspaced]
    telling = [word for word in words if word not in STOP_WORDS] or words
    # A stemmer is cheap to make, and not safe to share between threads.
    stemmer = Stemmer.Stemmer("english", 0)
    return list(dict.fromkeys(_term(word, stemmer.stemWord(word)) for word in telling))[:MOST_TERMS]


def holds(tokens: Collection[str], term: Term) -> bool:
    """Whether an index would match an entry of these tokens."""
    if term.matches_longer:
        return any(token.startswith(term.text) for token in tokens)
    return term.text in tokens


def _runs(text: str) -> Iterator[tuple[str, str]]:
    """Each run of letters as (word, "") or, in an unspaced script, as ("", run)."""
    runs: list[tuple[str, str]] = _RUN.findall(_fold(text))
    return iter(runs)


def _fold(text: str) -> str:
    text = unicodedata.normalize("NFKD", _SEPARATORS.sub(" ", text))
    text = _OPTIONAL_MARKS.sub("", text).casefold()
    for letter, plain in _PLAIN_LETTERS.items():
        text = text.replace(letter, plain)
    return unicodedata.normalize("NFC", text)


_folded = lru_cache(4096)(_fold)


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def _term(word: str, stem: str) -> Term:
    if word[-1].isdigit():  # 404 is not a form of 4040
        return Term(word)
    if word.endswith(("ies", "ied")):  # berries has the stem berri, and must find berry
        stem = stem.removesuffix("i")
    while not word.startswith(stem):
        stem = stem[:-1]
    text = stem if len(stem) >= SHORTEST_PREFIX else word
    return Term(text, prefix=len(text) >= SHORTEST_PREFIX)
