"""What a reply may quote from notes and schemas: no secret, and nothing long."""

from __future__ import annotations

from typing import Any

from scrubjay.notes.schemas.checking import Fault
from scrubjay.notes.secrets import mask

_LONGEST = 1500


def shown(text: str) -> str:
    masked = mask(text)
    return masked if len(masked) <= _LONGEST else f"{masked[:_LONGEST]}…"


def shown_fault(fault: Fault) -> dict[str, Any]:
    return {
        "field": shown(fault.field),
        "kind": fault.kind,
        "line": fault.line or None,
        "message": shown(fault.message),
    }
