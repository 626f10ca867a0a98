"""Weighs how passages stand, and keeps what is superseded below what took its place."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from sqlalchemy import Connection, select

from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import files, passages
from scrubjay.notes.days import Days
from scrubjay.search.entries import file_of
from scrubjay.search.question import Floats
from scrubjay.search.second_stage import Signals
from scrubjay.search.selection import Area
from scrubjay.search.standing import UNMARKED, Standing
from scrubjay.search.standings import Standings
from scrubjay.search.weights import STANDING

_BY_SOURCE = {"user": 1.0, "external": -1.0}
_LONGEST_CHAIN = 500
_OF_A_NOTE = 3
# Enough to show in a rounded score.
_ABOVE = 0.001

_PASSAGES = (
    select(passages.c.key)
    .join(files, files.c.id == passages.c.file_id)
    .where(
        is_among(passages.c.key, "keys")
        | (is_among(passages.c.file_id, "file_ids") & (passages.c.position == 0))
    )
)


@dataclass(frozen=True)
class Succession:
    standings: Standings
    # The days that the question is about.
    asked: Days

    def chains(self, keys: Collection[str]) -> dict[str, str]:
        """Each superseded passage's successor, and theirs in turn. A whole note's key is its id."""
        following: dict[str, str] = {}
        while keys and len(following) < _LONGEST_CHAIN:
            self.standings.load(keys)
            gone = [key for key in keys if self.standings.of(key).state(self.asked) == "superseded"]
            found = {old: new.key or new.file.id for old, new in self.standings.successors(gone).items()}
            following |= found
            keys = set(found.values()) - following.keys()
        return following

    def signals(self, keys: Sequence[str]) -> Signals:
        """None at all where no passage says anything of itself."""
        self.standings.load(keys)
        standings = [self.standings.of(key) for key in keys]
        if all(each is UNMARKED for each in standings):
            return {}
        columns = zip(*map(self._values, standings), strict=True)
        return {name: np.array(column, np.float32) for name, column in zip(STANDING, columns, strict=True)}

    def _values(self, standing: Standing) -> tuple[float, ...]:
        return (
            standing.state(self.asked) != "current",
            0 if standing.trust is None else 2 * standing.trust - 1,
            _BY_SOURCE.get(standing.source or "", 0),
            min(1, math.log(standing.fact.confirmed or 1, 8)),
        )


def successor_passages(
    connection: Connection, following: Mapping[str, str], shortlist: Collection[str], area: Area
) -> list[str]:
    """For a whole note, those that the query found, or else its first. All lie in the area."""
    keys, unfound = [], []
    for successor in dict.fromkeys(following.values()):
        if successor != file_of(successor):
            keys.append(successor)
        elif best := list(islice((key for key in shortlist if key.startswith(successor)), _OF_A_NOTE)):
            keys += best
        else:
            unfound.append(successor)
    if not (keys or unfound):
        return []
    return list(connection.scalars(_PASSAGES.where(area.clause()), {"keys": keys, "file_ids": unfound}))


def lift(
    scores: Floats, keys: Sequence[str], following: Mapping[str, str], signals: Signals
) -> dict[int, int]:
    """Gives a successor the score that its predecessor would have had. Returns, by row, whose it got."""
    if not following:
        return {}
    outdated, rows = signals["outdated"], dict[str, list[int]]()
    for row, key in enumerate(keys):
        rows.setdefault(key, []).append(row)
        rows.setdefault(file_of(key), []).append(row)
    heir_of: dict[int, int] = {}
    for old in sorted(following.keys() & rows.keys(), key=lambda key: (-scores[rows[key]].max(), key)):
        first = below = max(rows[old], key=lambda row: scores[row])
        link, seen = old, {old}
        while (link := following.get(link, "")) in rows and link not in seen:
            seen.add(link)
            best = max(rows[link], key=lambda row: scores[row])
            forgiven = -STANDING["outdated"] * max(0, outdated[below] - outdated[best])
            if (rise := scores[below] + forgiven + _ABOVE - scores[best]) > 0:
                scores[best] += rise
                heir_of[best] = first
            below = best
    return heir_of
