"""Records spans with OpenTelemetry's SDK, which reads its own `OTEL_*` variables, and sends them by OTLP."""

import logging
import threading
from collections.abc import Callable
from importlib.metadata import version

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from everwhen.hosting.telemetry.traces import Outcome
from everwhen_client.tracing import Place

log = logging.getLogger(__name__)

_FAREWELL_SECONDS = 3.0


class Exporter:
    """Its provider must not become the global one: the MCP SDK would then record spans, with error messages in them."""

    def __init__(self, service_name: str) -> None:
        ours = Resource.create({"service.name": service_name, "service.version": version("everwhen")})
        self._provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()), shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("everwhen")

    def begin(self, name: str, parent: Place | None, is_server: bool) -> tuple[Place, Callable[[Outcome], None]]:
        """The new span's place, and the function that ends it."""
        context = Context()
        if parent:
            trace_id, span_id, flags = (int(part, 16) for part in parent)
            known = trace.SpanContext(trace_id, span_id, is_server, trace.TraceFlags(flags))
            context = trace.set_span_in_context(trace.NonRecordingSpan(known), context)
        span = self._tracer.start_span(name, context, trace.SpanKind.SERVER if is_server else trace.SpanKind.INTERNAL)

        def end(outcome: Outcome) -> None:
            span.set_attributes(outcome.attributes)
            if outcome.error:
                span.set_attribute("error.type", outcome.error)
                span.set_status(trace.StatusCode.ERROR)
            span.end()

        own = span.get_span_context()
        return Place(f"{own.trace_id:032x}", f"{own.span_id:016x}", f"{own.trace_flags:02x}"), end

    def close(self) -> None:
        closing = threading.Thread(target=self._provider.shutdown, daemon=True)
        closing.start()
        closing.join(_FAREWELL_SECONDS)
        if closing.is_alive():
            log.warning("the collector did not take the last spans in time")
