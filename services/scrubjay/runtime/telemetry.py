"""Logs and traces. Neither ever holds a note's text or a key, and no trace leaves without an endpoint."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from datetime import UTC, datetime

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from scrubjay.notes.secrets import mask
from scrubjay.runtime.settings import Settings

tracer = trace.get_tracer("scrubjay")
propagator = TraceContextTextMapPropagator()


def trace_headers() -> dict[str, str]:
    """What carries the current trace to another service."""
    headers: dict[str, str] = {}
    propagator.inject(headers)
    return headers


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": mask(record.getMessage()),
        }
        if trace_id := trace.get_current_span().get_span_context().trace_id:
            line["trace_id"] = trace.format_trace_id(trace_id)
        if record.exc_info:
            line["exception"] = mask(self.formatException(record.exc_info))
        return json.dumps(line)


def start_telemetry(settings: Settings, service: str) -> Callable[[], None]:
    """Returns the function that sends the last spans."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("scrubjay").setLevel(settings.log_level)
    if not settings.otlp_endpoint:
        return lambda: None

    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    from scrubjay.runtime.masked_spans import MaskingExporter

    provider = TracerProvider(resource=Resource.create({"service.name": service}))
    exporter = OTLPSpanExporter(f"{settings.otlp_endpoint.rstrip('/')}/v1/traces", timeout=3)
    provider.add_span_processor(BatchSpanProcessor(MaskingExporter(exporter), schedule_delay_millis=500))
    trace.set_tracer_provider(provider)
    return provider.shutdown
