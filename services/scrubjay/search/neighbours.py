"""Passages lend each other what they hold: an answer often stands just after the words of the question."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from scrubjay.search.entries import file_of
from scrubjay.search.question import Floats

_OFFSETS = (-2, -1, 1, 2)


class Layout:
    """Where some passages stand in their notes. An array has a row for each, in the given order."""

    def __init__(self, keys: Sequence[str], positions: Sequence[int]) -> None:
        numbers: dict[str, int] = {}
        self.note: NDArray[np.intp] = np.array(
            [numbers.setdefault(file_of(key), len(numbers)) for key in keys], np.intp
        )
        self.file_ids = list(numbers)
        codes = (self.note.astype(np.int64) << 32) + np.array(positions, np.int64)
        order, wanted = codes.argsort(), codes + np.array(_OFFSETS)[:, None]
        rows = order.take(codes[order].searchsorted(wanted), mode="clip")
        # For each offset, each passage's neighbour. One that is not among these is a last row, of zeros.
        self._beside = np.where(codes[rows] == wanted, rows, len(keys))

    def beside(self, values: Floats, offset: int) -> Floats:
        """Each passage gets the row of the one `offset` places on, or zeros if that is not among these."""
        return np.asarray(_padded(values)[self._beside[_OFFSETS.index(offset)]], np.float32)

    def near(self, values: Floats, discounts: Mapping[int, float]) -> Floats:
        """The larger of a passage's own value and its neighbours' discounted ones."""
        shares = np.array([discounts.get(offset, 0) for offset in _OFFSETS], np.float32)
        lent = _padded(values)[self._beside].T * shares
        return np.asarray(np.maximum(values, lent.T.max(axis=0)), np.float32)

    def by_note(self, values: Floats, combine: np.ufunc) -> Floats:
        """A row for each note."""
        combined = np.zeros((len(self.file_ids), *values.shape[1:]), np.float32)
        combine.at(combined, self.note, values)
        return combined


def _padded(values: Floats) -> Floats:
    return np.concatenate([values, np.zeros((1, *values.shape[1:]), np.float32)], dtype=np.float32)
