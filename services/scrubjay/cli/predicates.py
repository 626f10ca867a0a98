"""Turns each `find --meta` condition into the `filters` that bm_find takes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from scrubjay.api.errors import Code, Refusal

_PREDICATE = re.compile(r"([^=<>!]+?)\s*(!=|>=|<=|==?|>|<|\s(?:in|has|between)\s)\s*(.+)", re.DOTALL)
_OPERATORS = {"!=": "$ne", ">": "$gt", ">=": "$gte", "<": "$lt", "<=": "$lte"}
_FORMS = (
    "status=open, status!=done, rows>3 (or >=, <, <=), 'priority in high,low', 'tags has db', "
    "'score between 1,5' or owner=null"
)


def filters_of(predicates: Iterable[str]) -> dict[str, Any]:
    filters: dict[str, Any] = {}
    for key, condition in map(_parsed, predicates):
        level = filters
        while key in level:
            # An object holds a key once. A choice of one option is a further condition.
            [level] = level.setdefault("$or", [{}])
        level[key] = condition
    return filters


def _parsed(predicate: str) -> tuple[str, Any]:
    found = _PREDICATE.fullmatch(predicate.strip())
    if not found or found[1].startswith("$") or found[3][0] in "=<>":
        raise Refusal(Code.INVALID_ARGUMENT, f"--meta is {predicate!r}. Write it as {_FORMS}.")
    key, operator, text = found[1], found[2].strip(), found[3]
    if operator in ("in", "has", "between"):
        values = [_value(each.strip()) for each in text.split(",")]
        return key, values if operator == "has" else {f"${operator}": values}
    return key, {_OPERATORS[operator]: _value(text)} if operator in _OPERATORS else _value(text)


def _value(text: str) -> str | None:
    """The server compares numbers and dates as such, however they arrive."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    return None if text == "null" else text
