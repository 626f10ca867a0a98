"""Traces. They never hold a note's text, a query or a key, and none leaves without an endpoint."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from scrubjay import __version__
from scrubjay.runtime.settings import Settings

tracer = trace.get_tracer("scrubjay")
propagator = TraceContextTextMapPropagator()


def trace_headers() -> dict[str, str]:
    """What carries the current trace to another service."""
    headers: dict[str, str] = {}
    propagator.inject(headers)
    return headers


def continued_span(name: str, headers: Mapping[str, str]) -> AbstractContextManager[object]:
    """A span in the caller's trace. A call with none is a probe or a sweep, and those come all day."""
    if "traceparent" not in headers:
        return nullcontext()
    return tracer.start_as_current_span(
        name,
        propagator.extract(headers),
        trace.SpanKind.SERVER,
        set_status_on_exception=False,
        record_exception=False,
    )


def start_tracing(settings: Settings, service: str | None) -> Callable[[], None]:
    """Returns the function that sends the last spans."""
    if not settings.otlp_endpoint:
        return lambda: None

    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    from scrubjay.runtime.masked_spans import MaskingExporter

    name = f"scrubjay-{service}" if service else "scrubjay"
    provider = TracerProvider(
        resource=Resource.create({"service.name": name, "service.version": __version__})
    )
    exporter = OTLPSpanExporter(f"{settings.otlp_endpoint.rstrip('/')}/v1/traces", timeout=3)
    provider.add_span_processor(BatchSpanProcessor(MaskingExporter(exporter), schedule_delay_millis=500))
    trace.set_tracer_provider(provider)
    return provider.shutdown
