"""Passages lend each other what they hold: an answer often stands just after the words of the question."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from scrubjay.search.entries import file_of
from scrubjay.search.question import Floats


class Layout:
    """Where some passages stand in their notes. An array has a row for each, in the given order."""

    def __init__(self, keys: Sequence[str], positions: Sequence[int]) -> None:
        numbers: dict[str, int] = {}
        self.note: NDArray[np.intp] = np.array(
            [numbers.setdefault(file_of(key), len(numbers)) for key in keys], np.intp
        )
        self.file_ids = list(numbers)
        self._codes = (self.note.astype(np.int64) << 32) + np.array(positions, np.int64)
        self._order = np.argsort(self._codes)
        self._beside: dict[int, tuple[NDArray[np.intp], NDArray[np.bool_]]] = {}

    def beside(self, values: Floats, offset: int) -> Floats:
        """Each passage gets the row of the one `offset` places on, or zeros if that is not among these."""
        if offset not in self._beside:
            wanted = self._codes + offset
            slots = np.searchsorted(self._codes[self._order], wanted)
            rows = self._order[np.minimum(slots, len(wanted) - 1)]
            self._beside[offset] = rows, self._codes[rows] == wanted
        rows, is_there = self._beside[offset]
        return np.asarray((values[rows].T * is_there).T, np.float32)

    def near(self, values: Floats, discounts: Mapping[int, float]) -> Floats:
        """The larger of a passage's own value and its neighbours' discounted ones."""
        lent = (discount * self.beside(values, offset) for offset, discount in discounts.items())
        return np.asarray(np.maximum.reduce([values, *lent]), np.float32)

    def by_note(self, values: Floats, combine: np.ufunc) -> Floats:
        """A row for each note."""
        combined = np.zeros((len(self.file_ids), *values.shape[1:]), np.float32)
        combine.at(combined, self.note, values)
        return combined
