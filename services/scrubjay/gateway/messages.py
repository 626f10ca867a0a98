"""Between an operation's models and the services' messages, whose fields share their names."""

from __future__ import annotations

import json
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from scrubjay.api.base import Arguments, Paged
from scrubjay.api.errors import require_range
from scrubjay.api.since import parse_expiry, parse_since
from scrubjay.gateway.access import Caller
from scrubjay.runtime.settings import Settings

M = TypeVar("M", bound=Message)

_LAST_PAGE = 1_000_000


def to_request(message_type: type[M], caller: Caller, arguments: Arguments, **others: Any) -> M:
    """An object travels as JSON text, and `since` as a time."""
    fields = {name: value for name, value in arguments if name in message_type.DESCRIPTOR.fields_by_name}
    fields |= {name: json.dumps(value) for name, value in fields.items() if isinstance(value, dict)}
    if "since" in fields:
        fields["since"] = since_of(fields["since"])
    return message_type(**fields | others | {"scope": caller.scope})


def since_of(text: str | None, argument: str = "since") -> int:
    return max(0, int(parse_since(text, datetime.now().astimezone(), argument).timestamp() * 1e6))


def expiry_of(text: str) -> int | None:
    moment = parse_expiry(text, datetime.now().astimezone())
    return int(moment.timestamp() * 1e6) if moment else None


def fields_of(message: Message) -> dict[str, Any]:
    """A nested message, such as a note's keys, is merged into the one that holds it."""
    fields: dict[str, Any] = {}
    for name, is_optional, convert in _shape_of(message.DESCRIPTOR):
        if is_optional and not message.HasField(name):
            continue
        if convert is fields_of:
            fields |= fields_of(getattr(message, name))
        else:
            fields[name] = convert(getattr(message, name)) if convert else getattr(message, name)
    return fields


@cache
def _shape_of(message: Descriptor) -> list[tuple[str, bool, Callable[[Any], Any] | None]]:
    """Asking a descriptor takes longer than reading the field."""
    return [(field.name, field.has_presence, _converter(field)) for field in message.fields]


def _converter(field: FieldDescriptor) -> Callable[[Any], Any] | None:
    if field.message_type is None:
        return list if field.is_repeated else None
    if field.message_type.GetOptions().map_entry:
        return dict
    return (lambda items: [fields_of(item) for item in items]) if field.is_repeated else fields_of


def require_page(arguments: Paged, settings: Settings) -> None:
    require_range("page", arguments.page, 1, _LAST_PAGE)
    require_range("page_size", arguments.page_size, 1, settings.max_page_size)
