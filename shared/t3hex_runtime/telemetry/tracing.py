"""OpenTelemetry traces. Until `start` is called, no code of OpenTelemetry runs for a call."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

NO_SPAN: AbstractContextManager[object] = nullcontext()

_tracer: "Tracer | None" = None


def start(service: str, endpoint: str) -> Callable[[], None]:
    """Turns tracing on, and returns the function that flushes the last spans."""
    global _tracer
    from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=Resource.create({"service.name": f"t3hex-{service}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint, timeout=2)))
    _tracer = provider.get_tracer("t3hex")
    return provider.shutdown


def is_on() -> bool:
    return _tracer is not None


def span(name: str, parent: str) -> AbstractContextManager[object]:
    """Starts a span under `parent`, a W3C traceparent. If that is empty, the span starts a new trace."""
    if _tracer is None:
        return NO_SPAN
    from opentelemetry.context import Context
    from opentelemetry.propagate import extract

    context = extract({"traceparent": parent}, Context())
    return _tracer.start_as_current_span(name, context, record_exception=False)


def span_until(name: str, parent: str, then: Callable[..., None]) -> tuple[str, Callable[..., None]]:
    """Starts a span that no task owns. Returns its traceparent, and a callback that calls `then` and ends it."""
    from opentelemetry.context import Context
    from opentelemetry.propagate import extract
    from opentelemetry.trace import use_span

    assert _tracer is not None
    started = _tracer.start_span(name, extract({"traceparent": parent}, Context()))

    def finish(*arguments: Any) -> None:
        with use_span(started, end_on_exit=True):
            then(*arguments)

    with use_span(started):
        return traceparent(), finish


def traceparent() -> str:
    """Returns the current span's W3C traceparent, to pass to other services."""
    carrier: dict[str, str] = {}
    if _tracer is not None:
        from opentelemetry.propagate import inject

        inject(carrier)
    return carrier.get("traceparent", "")


def headers() -> tuple[tuple[str, str], ...]:
    parent = traceparent()
    return (("traceparent", parent),) if parent else ()


def trace_id() -> str:
    return traceparent()[3:35]
