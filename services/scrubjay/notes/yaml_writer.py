"""From values to YAML text that every reader takes the same way."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from scrubjay.notes.errors import NoteError
from scrubjay.notes.lines import storable
from scrubjay.notes.yaml_values import float_text

_SPECIAL_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_BREAKS_PLAIN = re.compile(r": | #|[: ]\Z")
_BREAKS_FLOW = re.compile(r"[,\[\]{}:?]")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Unquoted(str):
    """A scalar that someone typed without quotes, such as a date, to be written the same way."""


def quoted(text: str) -> str:
    as_json = json.dumps(storable(text), ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", as_json)


def scalar_text(value: Any) -> str:
    if isinstance(value, str):
        return value if _can_be_plain(value) else quoted(value)
    if isinstance(value, float):
        return float_text(value) if math.isfinite(value) else quoted(str(value))
    if isinstance(value, date):
        return value.isoformat()
    if value is None or isinstance(value, int):
        return json.dumps(value)
    raise NoteError(
        f"A property cannot hold a {type(value).__name__}. Give text, a number, a boolean, a list or a map."
    )


def flow_text(value: Any, *, as_json: bool) -> str:
    """The value on one line, for use inside brackets or braces."""
    if isinstance(value, Mapping):
        pairs = (
            f"{flow_text(str(key), as_json=as_json)}: {flow_text(item, as_json=as_json)}"
            for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(flow_text(item, as_json=as_json) for item in value) + "]"
    if isinstance(value, date):
        value = Unquoted(value.isoformat())
    if isinstance(value, str) and (as_json or _BREAKS_FLOW.search(value)):
        return quoted(value)
    return scalar_text(value)


def entry_text(key: Any, value: Any, indent: str) -> str:
    return f"{indent}{scalar_text(str(key))}:{block_text(value, indent)}"


def block_text(value: Any, indent: str) -> str:
    """What follows the colon of a key, or the dash of an item, that stands at `indent`."""
    inner = indent + "  "
    if not isinstance(value, Mapping | list | tuple):
        return " " + scalar_text(value)
    if not value:
        return " " + flow_text(value, as_json=False)
    if isinstance(value, Mapping):
        return "".join("\n" + entry_text(key, item, inner) for key, item in value.items())
    items = (block_text(item, inner).lstrip("\n ") for item in value)
    return "".join(f"\n{inner}- {item}" for item in items)


def _can_be_plain(text: str) -> bool:
    if not text.isprintable() or _BREAKS_PLAIN.search(text):
        return False
    if isinstance(text, Unquoted):
        return True
    # Whatever starts with a digit or a sign is a number, date or time to some reader.
    return text[:1].isalpha() and text.lower() not in _SPECIAL_WORDS
