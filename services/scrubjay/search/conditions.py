"""Finds the notes that meet a query's condition."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from scrubjay.search.query import Condition, Group, Not, Tag
from scrubjay.search.words import Word


class FileSet(NamedTuple):
    """These files or, when `inverted`, all the others. So `a NOT b` never lists a whole project."""

    ids: frozenset[str]
    inverted: bool = False

    def inverse(self) -> FileSet:
        return FileSet(self.ids, not self.inverted)

    def both(self, other: FileSet) -> FileSet:
        if self.inverted and other.inverted:
            return FileSet(self.ids | other.ids, True)
        if self.inverted or other.inverted:
            return FileSet(other.ids - self.ids if self.inverted else self.ids - other.ids)
        return FileSet(self.ids & other.ids)

    def has(self, file_id: str) -> bool:
        return (file_id in self.ids) != self.inverted


EVERY_FILE = FileSet(frozenset(), inverted=True)


def meeting(condition: Condition, holding: Callable[[Word | Tag], frozenset[str]]) -> FileSet:
    match condition:
        case Not(part):
            return meeting(part, holding).inverse()
        case Group(needs_all, parts):
            # "Any of them" is "not none of them".
            result = EVERY_FILE
            for each in (meeting(part, holding) for part in parts):
                result = result.both(each if needs_all else each.inverse())
            return result if needs_all else result.inverse()
    return FileSet(holding(condition))
