"""An OTLP/HTTP collector that keeps what it is sent."""

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.web import serving


def collecting(spans):
    """Yields its URL, and adds each span to `spans` with the name of its service."""

    def collect(_path, _headers, body):
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
            [name] = [
                each.value.string_value for each in resource.resource.attributes if each.key == "service.name"
            ]
            spans.extend((name, span) for scope in resource.scope_spans for span in scope.spans)
        return 200, b""

    return serving(collect)
