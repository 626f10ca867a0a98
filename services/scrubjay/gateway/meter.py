"""Counts and times the calls that reach the gateway, by face and operation."""

from __future__ import annotations

from starlette.requests import ClientDisconnect

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.operations import TOOLS
from scrubjay.gateway.credentials import Unknown
from scrubjay.gateway.sign_in.oauth import mcp_path_of
from scrubjay.runtime.measuring import UNAUTHENTICATED, Meter
from scrubjay.runtime.metrics import OPERATION_SECONDS, OPERATIONS

# In place of an operation's name, for a call that was refused before it named a real one.
NO_OPERATION = "none"
_FOR_PROGRAMS = ("/api/", "/openapi.json", "/.well-known/", "/healthz", "/readyz")

METER = Meter(OPERATIONS, OPERATION_SECONDS, hang_ups=(ClientDisconnect,))


def expect_calls() -> None:
    for face in ("mcp", "rest"):
        for tool in TOOLS:
            METER.expect(face, tool.name)
    for face in ("mcp", "rest", "web"):
        for outcome in (
            UNAUTHENTICATED,
            Code.FORBIDDEN.value,
            Code.RATE_LIMITED.value,
            Code.UNAVAILABLE.value,
        ):
            OPERATIONS.labels(face, NO_OPERATION, outcome)


def face_of(path: str) -> str:
    if mcp_path_of(path):
        return "mcp"
    return "share" if path.startswith("/s/") else "rest" if path.startswith(_FOR_PROGRAMS) else "web"


def count_turned_away(path: str, refusal: Refusal) -> None:
    outcome = UNAUTHENTICATED if isinstance(refusal, Unknown) else refusal.code.value
    OPERATIONS.labels(face_of(path), NO_OPERATION, outcome).inc()
