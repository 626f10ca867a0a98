"""The rows of a sheet or a CSV file, each as a line that can be understood alone."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import chain, islice, zip_longest
from statistics import median_high
from typing import TYPE_CHECKING, NamedTuple

from scrubjay.notes.lines import BOM

if TYPE_CHECKING:
    from _csv import Reader

_SAMPLE_ROWS = 50
# It is repeated in every row.
_LONGEST_HEADER = 60
# Years head columns; other numbers, dates and amounts do not.
_FIGURE = re.compile(r"(?!(?:19|20)\d\d\Z)[\W\d]*\d[\W\d]*")
_EXCELS_HINT = re.compile(r'"?sep=([^"\r\n])"?\1*(?:\r\n?|\n)', re.IGNORECASE)


class Row(NamedTuple):
    first_line: int
    last_line: int
    text: str


def labelled(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """One line for each row, empty for an empty one. Below the header, a cell is `Column: value`."""
    cleaned = ([" ".join(cell.split()) for cell in row] for row in rows)
    sample = list(islice(cleaned, _SAMPLE_ROWS))
    header, names = _header_of(sample), list[str]()
    for row in chain(sample, cleaned):
        cells = zip_longest(names, row, fillvalue="")
        yield " | ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
        if row is header:
            names = [cell[:_LONGEST_HEADER].removesuffix(":") for cell in row]


def csv_rows(text: str) -> list[Row]:
    """The rows that hold anything. Raises `csv.Error` for a cell of absurd length."""
    text = text.removeprefix(BOM)
    hint = _EXCELS_HINT.match(text)
    separator = hint[1] if hint else max("\t;,|", key=lambda each: _regularity(text, each))
    reader, reached = _reader(text, separator), 0
    spans, rows = [], []
    for row in reader:
        if any(map(str.strip, row)) and (reached or not hint):
            spans.append((reached + 1, reader.line_num))
            rows.append(row)
        reached = reader.line_num
    return [Row(*span, line) for span, line in zip(spans, labelled(rows), strict=True)]


def _reader(text: str, separator: str) -> Reader:
    return csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows it cuts into the same number of cells. A title misleads `csv.Sniffer`."""
    with suppress(csv.Error):
        rows = islice(filter(None, _reader(text, separator)), _SAMPLE_ROWS)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    return 0


def _header_of(rows: list[list[str]]) -> list[str] | None:
    """The first row that spans the table, unless it holds figures. A title above it is narrower."""
    filled = [(row, [index for index, cell in enumerate(row) if cell]) for row in rows]
    wide = [(row, columns) for row, columns in filled if len(columns) > 1]
    if not wide:
        return None
    # Each cell has a vote, since a statement may have more lines of particulars than rows.
    usual = median_high(len(columns) for _, columns in wide for _ in columns)
    edge = median_high(columns[-1] for _, columns in wide for _ in columns)
    # The corner above a column of row names is often empty.
    spanning = [row for row, columns in wide if columns[-1] >= edge and len(columns) >= usual - 1]
    if len(spanning) > 2 and _is_title(*spanning[:3]):
        return spanning[1]
    return spanning[0] if spanning and not _has_figures(spanning[0]) else None


def _is_title(row: list[str], second: list[str], third: list[str]) -> bool:
    """A title with a date at the far side spans the table too, but a fuller row heads the figures."""
    is_sparser = sum(map(bool, row)) < sum(map(bool, second))
    return is_sparser and bool(row[0]) and not _has_figures(second) and _has_figures(third)


def _has_figures(row: list[str]) -> bool:
    return any(map(_FIGURE.fullmatch, row))
