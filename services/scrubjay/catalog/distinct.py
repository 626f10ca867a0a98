"""`SELECT DISTINCT` by one seek for each value. Both databases would read every row."""

from __future__ import annotations

from sqlalchemy import Column, ColumnElement, Select, select


def each_value(column: Column[str], *conditions: ColumnElement[bool]) -> Select[str]:
    """It needs an index on the columns that `conditions` fix, followed by `column`."""
    least = select(column).where(*conditions).order_by(column).limit(1)
    found = select(least.scalar_subquery().label("value")).cte(recursive=True)
    following = least.where(column > found.c.value).correlate(found).scalar_subquery()
    found = found.union_all(select(following).select_from(found).where(found.c.value.is_not(None)))
    return select(found.c.value).where(found.c.value.is_not(None))
