"""Logs, as JSON lines on standard error. They never hold a note's text, a query or a key."""

from __future__ import annotations

import json
import logging
import traceback
from datetime import UTC, datetime

from opentelemetry import trace

from scrubjay.notes.secrets import mask
from scrubjay.runtime.errors import Unavailable

# Their messages are ours, or name only code. Any other may quote the value that it failed on.
_QUOTABLE = (Unavailable, ImportError, NameError, AttributeError, TypeError)


def start_logging(level: str, service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    # Below a warning, libraries log the requests that they handle.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("scrubjay").setLevel(level)


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "service": self._service,
            "logger": record.name,
            "message": mask(record.getMessage()),
        }
        if (context := trace.get_current_span().get_span_context()).is_valid:
            line["trace_id"] = trace.format_trace_id(context.trace_id)
            line["span_id"] = trace.format_span_id(context.span_id)
        if record.exc_info and record.exc_info[1]:
            line["exception"] = mask(_described(record.exc_info[1], seen=set()))
        return json.dumps(line)


def _described(error: BaseException, seen: set[int]) -> str:
    """Where it was raised and its type, after the same for whatever led to it."""
    seen.add(id(error))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    earlier = [cause, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())]
    before = "".join(_described(each, seen) for each in earlier if each and id(each) not in seen)
    frames = "".join(traceback.format_tb(error.__traceback__))
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    words = (
        str(error) if isinstance(error, _QUOTABLE) else error.strerror if isinstance(error, OSError) else ""
    )
    return f"{before}Traceback (most recent call last):\n{frames}{name}{f': {words}' if words else ''}\n"
