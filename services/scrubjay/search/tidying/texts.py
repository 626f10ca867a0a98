"""The passages of whole notes, as parse stored them, with secrets masked."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import groupby

from sqlalchemy import ColumnElement, Connection, func, select

from scrubjay.catalog.tables import passages
from scrubjay.catalog.values import batches

MARKDOWN = passages.c.text
# Without markup, and without the title and headings that each passage is indexed under.
PLAIN = func.substr(passages.c.indexed_text, passages.c.label_length + 1)


def texts_of(
    connection: Connection, file_ids: Collection[str], form: ColumnElement[str]
) -> Iterator[tuple[str, list[str]]]:
    """A few notes at a time, so that a project's text is never all in memory."""
    in_order = select(passages.c.file_id, form).order_by(passages.c.file_id, passages.c.position)
    for batch in batches(file_ids, 200):
        rows = connection.execute(in_order.where(passages.c.file_id.in_(batch))).all()
        for file_id, group in groupby(rows, lambda row: row[0]):
            yield file_id, [row[1] for row in group]
