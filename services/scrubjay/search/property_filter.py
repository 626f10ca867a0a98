"""The `filters` argument: a JSON object, turned into a test of a note's frontmatter."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.notes.paths import fold

Test = Callable[[Any], bool]

_ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_FORMS = (
    "A filter is a value, null, a list (holds all), or an object of $gt, $gte, $lt, $lte, $between, $in, "
    "$contains, $exists or $ne. $or takes a list of filters."
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DEEPEST = 8


def compile_filters(filters: Any, depth: int = 0) -> Test:
    """Refuses a form that it does not know, so that no filter is ever ignored."""
    if not isinstance(filters, Mapping) or depth > _DEEPEST:
        raise _invalid("$or needs a list of objects, nested 8 deep at most")
    tests = [_clause(key, wanted, depth) for key, wanted in filters.items()]
    return lambda properties: all(test(properties) for test in tests)


def value_at(properties: Any, key: str) -> Any:
    """A dotted key reaches into nested properties, unless one has that very name."""
    if not isinstance(properties, Mapping):
        return None
    if key in properties:
        return properties[key]
    first, dot, rest = key.partition(".")
    return value_at(properties.get(first), rest) if dot else None


def _clause(key: str, wanted: Any, depth: int) -> Test:
    if key == "$or" or (
        key == "or" and isinstance(wanted, list) and all(isinstance(w, dict) for w in wanted)
    ):
        options = [compile_filters(option, depth + 1) for option in _listed(key, wanted)]
        return lambda properties: any(option(properties) for option in options)
    if key.startswith("$"):
        raise _invalid(f"{key} cannot stand in place of a property")
    if isinstance(wanted, Mapping):
        tests = [_operation(name, operand) for name, operand in wanted.items()]
        if not tests:
            raise _invalid(f"{key} has an empty filter")
    else:
        tests = [_holds(each) for each in (_listed(key, wanted) if isinstance(wanted, list) else [wanted])]
    return lambda properties: all(test(value_at(properties, key)) for test in tests)


def _operation(name: str, operand: Any) -> Test:
    match name.removeprefix("$"):
        case ordering if ordering in _ORDERINGS:
            bound = _ordered(ordering, operand)
            return lambda value: any(map(bound, _items(value)))
        case "between" if isinstance(operand, list) and len(operand) == 2:
            low, high = _ordered("gte", operand[0]), _ordered("lte", operand[1])
            return lambda value: any(low(item) and high(item) for item in _items(value))
        case "in" if isinstance(operand, list):
            options = [_holds(each) for each in operand]
            return lambda value: any(option(value) for option in options)
        case "contains" if operand not in (None, []):
            parts = [(_holds(each), fold(str(each))) for each in _items(operand)]
            return lambda value: all(
                text in fold(value) if isinstance(value, str) else holds(value) for holds, text in parts
            )
        case "exists" if isinstance(operand, bool):
            return lambda value: (value is not None) == operand
        case "ne":
            equal = _holds(operand)
            return lambda value: not equal(value)
    raise _invalid(f"{name} with that value is no filter")


def _holds(wanted: Any) -> Test:
    """The property is this value, or is a list that holds it."""
    if wanted is None:
        return lambda value: value is None
    equal = _compared(operator.eq, wanted)
    return lambda value: any(map(equal, _items(value)))


def _ordered(name: str, bound: Any) -> Test:
    if bound is None or isinstance(bound, bool):
        raise _invalid(f"${name} needs a number, a date or text")
    return _compared(_ORDERINGS[name], bound)


def _compared(compare: Callable[[Any, Any], bool], wanted: Any) -> Test:
    """Numbers compare as numbers and dates as dates, however they were typed. Other kinds never match."""
    if isinstance(wanted, list | dict):
        raise _invalid("a list or an object stands where one value should")
    # Against a bare date, a time of day does not count.
    by_day = isinstance(wanted, str) and bool(_DATE.fullmatch(wanted))
    right = _comparable(wanted, by_day)

    def test(value: Any) -> bool:
        left = None if value is None or isinstance(value, list | dict) else _comparable(value, by_day)
        return type(left) is type(right) and compare(left, right)

    return test


def _comparable(value: Any, by_day: bool) -> float | datetime | str:
    text = str(value).strip()
    with suppress(ValueError):
        if _DATE.match(text):
            moment = datetime.fromisoformat(text[:10] if by_day else text)
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        if math.isfinite(number := float(text)):
            # Past this a float drops digits, and such a number is an id, not an amount.
            return number if abs(number) < 2**53 else text
    return fold(text)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _listed(key: str, wanted: Any) -> list[Any]:
    if not isinstance(wanted, list) or not wanted:
        raise _invalid(f"{key} needs a list with something in it")
    return wanted


def _invalid(cause: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, f"filters: {cause}. {_FORMS}")
