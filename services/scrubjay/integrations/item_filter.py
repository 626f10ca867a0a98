"""LangGraph's filters. Scrubjay's own ignore case and see secrets masked, so they would answer otherwise."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any

from scrubjay.api.errors import Code, Refusal

_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def passes(value: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(_matches(value.get(name), each) for name, each in wanted.items())


def _matches(field: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        if any(name.startswith("$") for name in wanted):
            return all(_holds(field, name, operand) for name, operand in wanted.items())
        return isinstance(field, dict) and passes(field, wanted)
    if isinstance(wanted, list | tuple):
        return isinstance(field, list) and len(field) == len(wanted) and all(map(_matches, field, wanted))
    return bool(field == wanted)


def _holds(field: Any, name: str, operand: Any) -> bool:
    if name in _EQUALITIES:
        return bool(_EQUALITIES[name](field, operand))
    if name not in _ORDERS:
        known = ", ".join([*_EQUALITIES, *_ORDERS])
        raise Refusal(Code.INVALID_ARGUMENT, f"A filter has no operator {name!r}. They are: {known}.")
    try:
        return bool(_ORDERS[name](_number(field), _number(operand)))
    except (TypeError, ValueError):
        # ISO dates are in order as text.
        return isinstance(field, str) and isinstance(operand, str) and bool(_ORDERS[name](field, operand))


def _number(value: Any) -> float:
    """A float would round a 64-bit id or a time in nanoseconds."""
    return value if isinstance(value, int) else float(value)
