"""Reads a query: words to rank by, and a condition that whole notes must meet."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from scrubjay.search.stop_words import STOP_WORDS
from scrubjay.search.tokens import MOST_TERMS, tokenize
from scrubjay.search.words import Word, phrase, plain_words

_PIECE = regex.compile(r"""(?:tag:)?["“][^"“”]*["”]|[()]|[^\s()"“”]+""")
_POSSESSIVE = regex.compile(r"(?<=\w)['’]s\b")
_CONTRACTION = regex.compile(r"\w['’ʼ]\w")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_OPERATORS = {"AND", "OR", "NOT"}
_DEEPEST = 32


@dataclass(frozen=True)
class Tag:
    name: str


@dataclass(frozen=True)
class Not:
    part: Condition


@dataclass(frozen=True)
class Group:
    """All of its parts, or any."""

    needs_all: bool
    parts: tuple[Condition, ...]


Condition = Word | Tag | Not | Group


@dataclass(frozen=True)
class Query:
    # What is asked for, without operators, tags or excluded words: the text to encode.
    text: str
    words: tuple[Word, ...]
    condition: Condition | None = None
    has_operators: bool = False
    # Without operators: the tags that it requires, and the rest as it was typed.
    tags: tuple[Tag, ...] = ()
    typed: str = ""
    # The same without its quotes, for a question that quotes something loosely.
    loosened: Query | None = None
    warning: str = ""

    @property
    def tags_only(self) -> Condition:
        return Group(True, self.tags)


class _Malformed(ValueError):
    pass


def parse_query(text: str) -> Query:
    """Never raises: operators that make no sense are searched for as words."""
    pieces = _PIECE.findall(text)
    if not _OPERATORS & set(pieces):
        return _plain(text, pieces)
    try:
        # A piece with no word in it would be a condition that every note meets.
        remaining = deque(piece for piece in pieces if piece in "()" or tokenize(piece))
        condition = _any(remaining, 0)
        if remaining:
            raise _Malformed("a bracket is closed but never opened")
    except _Malformed as error:
        return replace(_plain(text, pieces), warning=f"Searched as plain words: {error}.")
    wanted = tuple(dict.fromkeys(_wanted(condition)))[:MOST_TERMS]
    return Query(" ".join(word.text for word in wanted), wanted, condition, has_operators=True)


def _plain(text: str, pieces: list[str]) -> Query:
    """Words only rank. Phrases in quotes and tags are required."""
    tags = tuple(tag for piece in pieces if (tag := _tag(piece)))
    quoted = [piece for piece in pieces if piece[0] in '"“']
    loose = [piece for piece in pieces if piece not in quoted and not _tag(piece)]
    phrases = tuple(filter(None, map(phrase, quoted)))
    telling = [piece for piece in loose if not _only_stop_words(piece)] or ([] if phrases else loose)
    words = [*phrases, *(word for piece in telling for word in _words(piece))]
    asked = " ".join(_PIECE.sub(lambda piece: "" if _tag(piece[0]) else piece[0], text).split())
    unquoted = " ".join(
        piece[1:-1].lower().replace("tag:", "tag ") if piece[0] in '"“' else piece for piece in pieces
    )
    return Query(
        asked.replace("*", "") or asked,
        tuple({word.needle: word for word in words}.values())[:MOST_TERMS],
        Group(True, tags + phrases) if tags or phrases else None,
        tags=tags,
        typed=asked,
        loosened=_plain(unquoted, _PIECE.findall(unquoted)) if phrases and telling else None,
    )


def _only_stop_words(piece: str) -> bool:
    """`won't` is one, but `AT&T` and `to-do` are not."""
    tokens = tokenize(piece)
    if piece.endswith("*") or (len(tokens) > 1 and not _CONTRACTION.search(piece)):
        return False
    return STOP_WORDS.issuperset(tokens) or tokens[1:] == ["t"]


def _words(piece: str) -> list[Word]:
    if piece.endswith("*"):
        return list(filter(None, [phrase(piece.rstrip("*"), prefix=True)]))
    piece = _POSSESSIVE.sub("", piece)
    if len(tokenize(piece)) > 1 and not _UNSPACED.search(piece):
        return list(filter(None, [phrase(piece)]))
    return plain_words(piece)


def _tag(piece: str) -> Tag | None:
    name = piece[4:].strip('"“”#,') if piece.startswith("tag:") else ""
    return Tag(name) if name else None


def _any(pieces: deque[str], depth: int) -> Condition:
    parts = [_all(pieces, depth)]
    while pieces and pieces[0] == "OR":
        pieces.popleft()
        parts.append(_all(pieces, depth))
    return Group(False, tuple(parts))


def _all(pieces: deque[str], depth: int) -> Condition:
    """Beside an operator, words side by side are all required."""
    parts = [_one(pieces, depth)]
    while pieces and pieces[0] not in ("OR", ")"):
        if pieces[0] == "AND":
            pieces.popleft()
        parts.append(_one(pieces, depth))
    return Group(True, tuple(parts))


def _one(pieces: deque[str], depth: int) -> Condition:
    if depth > _DEEPEST:
        raise _Malformed("it nests too deeply")
    if not pieces or pieces[0] in ("AND", "OR", ")"):
        raise _Malformed("AND, OR and NOT each need something to apply to")
    piece = pieces.popleft()
    if piece == "NOT":
        return Not(_one(pieces, depth + 1))
    if piece == "(":
        inner = _any(pieces, depth + 1)
        if not pieces:
            raise _Malformed("a bracket is never closed")
        pieces.popleft()
        return inner
    if tag := _tag(piece):
        return tag
    exact = piece[0] in '"“' or (_UNSPACED.search(piece) and not piece.endswith("*"))
    return Group(True, tuple(filter(None, [phrase(piece)]) if exact else _words(piece)))


def _wanted(condition: Condition, negated: bool = False) -> Iterator[Word]:
    match condition:
        case Word() if not negated:
            yield condition
        case Not(part):
            yield from _wanted(part, not negated)
        case Group(_, parts):
            for part in parts:
                yield from _wanted(part, negated)
