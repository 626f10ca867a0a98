"""The one error that callers see, in the same shape on every face."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Any


class Code(StrEnum):
    NOT_FOUND = "NOT_FOUND"
    AMBIGUOUS = "AMBIGUOUS"
    ALREADY_EXISTS = "ALREADY_EXISTS"
    REVISION_CONFLICT = "REVISION_CONFLICT"
    LOCKED = "LOCKED"
    OUTSIDE_PROJECT = "OUTSIDE_PROJECT"
    INVALID_ARGUMENT = "INVALID_ARGUMENT"
    TOO_LARGE = "TOO_LARGE"
    FORBIDDEN = "FORBIDDEN"
    RATE_LIMITED = "RATE_LIMITED"
    UNAVAILABLE = "UNAVAILABLE"
    OUTCOME_UNKNOWN = "OUTCOME_UNKNOWN"


class Refusal(Exception):
    """A call that changed nothing. The message gives the cause and the next step.

    OUTCOME_UNKNOWN is the exception: the change may have landed, and repeating the call with
    the `request_id` in `details` finds out.
    """

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def __reduce__(self) -> tuple[Any, ...]:
        """For process pools and task queues. An exception is otherwise rebuilt from its message alone."""
        return Refusal.from_dict, (self.as_dict(),)

    def as_dict(self) -> dict[str, Any]:
        return {"error": self.code.value, "message": self.message, **self.details}

    @classmethod
    def from_dict(cls, body: Mapping[str, Any]) -> Refusal:
        details = {key: value for key, value in body.items() if key not in ("error", "message")}
        return cls(Code(body["error"]), body["message"], **details)


def outcome_unknown(request_id: str) -> Refusal:
    return Refusal(
        Code.OUTCOME_UNKNOWN,
        "The connection broke before the answer came, so the change may or may not have landed. "
        f"Repeat the call with request_id={request_id}: it will be applied at most once.",
        request_id=request_id,
    )


def require_range(name: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise Refusal(Code.INVALID_ARGUMENT, f"{name} is {value}; give a value from {lowest} to {highest}.")
