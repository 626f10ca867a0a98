"""Forgives one slip in a word that matches nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection, bindparam, select

from scrubjay.catalog.tables import vocabulary

# A shorter word is one slip away from too many others.
_SHORTEST, _LONGEST = 5, 24
_ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω")

_KNOWN = select(vocabulary.c.word).where(
    vocabulary.c.project_id.in_(bindparam("project_ids", expanding=True)),
    vocabulary.c.word.in_(bindparam("words", expanding=True)),
)


def worth_knowing(tokens: Iterable[str]) -> set[str]:
    return {token for token in tokens if _SHORTEST - 1 <= len(token) <= _LONGEST + 1 and token.isalpha()}


def near_words(connection: Connection, project_ids: Sequence[str], word: str) -> list[str]:
    """Words that the projects have held at some time. Only an index knows if the caller may see one now."""
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isalpha()):
        return []
    return sorted(
        set(connection.scalars(_KNOWN, {"project_ids": project_ids, "words": [*{*_slips(word)} - {word}]}))
    )


def _slips(word: str) -> Iterator[str]:
    letters = next((alphabet for alphabet in _ALPHABETS if word[0] in alphabet), word)
    for cut in range(len(word) + 1):
        before, after = word[:cut], word[cut:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in letters:
            yield before + letter + after
            yield before + letter + after[1:]
