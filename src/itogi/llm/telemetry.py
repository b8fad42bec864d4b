"""Metrics of every call, and spans for whoever has asked for them."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Counter, Histogram

from itogi.domain.calls import Call
from itogi.domain.extras import how_to_install

if TYPE_CHECKING:
    from opentelemetry.sdk.trace.export import SpanExporter
    from opentelemetry.trace import Tracer

LANGSMITH = "https://api.smith.langchain.com"
EXPORT_TIMEOUT = 5

REGISTRY = CollectorRegistry()
LATENCY = Histogram(
    "itogi_llm_call_seconds",
    "Time of a call to a model.",
    ["model", "task"],
    buckets=(0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600),
    registry=REGISTRY,
)
ERRORS = Counter("itogi_llm_errors", "Failed calls.", ["model", "fault"], registry=REGISTRY)
RATE_LIMITS = Counter("itogi_llm_rate_limits", "Rate-limit hits.", ["model"], registry=REGISTRY)
TOKENS = Counter("itogi_llm_tokens", "Tokens.", ["model", "kind"], registry=REGISTRY)

# The run's tracer, and whether its spans may hold prompts and replies.
_tracing: "ContextVar[tuple[Tracer, bool] | None]" = ContextVar("tracing", default=None)

log = logging.getLogger(__name__)


def record(call: Call, started: float) -> None:
    LATENCY.labels(call.model, call.task).observe(call.seconds)
    TOKENS.labels(call.model, "prompt").inc(max(call.prompt_tokens, 0))
    TOKENS.labels(call.model, "completion").inc(max(call.completion_tokens, 0))
    if call.fault:
        ERRORS.labels(call.model, call.fault).inc()
    if call.fault == "rate_limit":
        RATE_LIMITS.labels(call.model).inc()
    if tracing := _tracing.get():
        _add_span(*tracing, call, started)


@contextmanager
def traced(name: str, with_content: bool) -> Iterator[None]:
    """One trace around a run, if the environment names somewhere to send it."""
    try:
        exporters = list(_exporters())
    except ImportError:
        log.warning("Tracing is asked for but not installed. %s.", how_to_install("telemetry"))
        exporters = []
    if not exporters:
        yield
        return
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    service = os.environ.get("OTEL_SERVICE_NAME", "itogi")
    provider = TracerProvider(resource=Resource.create({"service.name": service}))
    for exporter in exporters:
        provider.add_span_processor(BatchSpanProcessor(exporter))
    tracer = provider.get_tracer("itogi")
    token = _tracing.set((tracer, with_content))
    try:
        # An exception's text may quote the meeting.
        with tracer.start_as_current_span(
            name, record_exception=False, set_status_on_exception=False
        ):
            yield
    finally:
        _tracing.reset(token)
        provider.shutdown()


def _exporters() -> Iterator["SpanExporter"]:
    env = os.environ
    has_collector = env.get("OTEL_EXPORTER_OTLP_ENDPOINT") or env.get(
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
    )
    key = (
        env.get("LANGSMITH_API_KEY")
        if env.get("LANGSMITH_TRACING", "").lower() in ("true", "1")
        else None
    )
    if not has_collector and not key:
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    if has_collector:
        yield OTLPSpanExporter(timeout=EXPORT_TIMEOUT)
    if key:
        yield OTLPSpanExporter(
            endpoint=f"{(env.get('LANGSMITH_ENDPOINT') or LANGSMITH).rstrip('/')}/otel/v1/traces",
            headers={"x-api-key": key, "Langsmith-Project": env.get("LANGSMITH_PROJECT", "itogi")},
            timeout=EXPORT_TIMEOUT,
        )


def _add_span(tracer: "Tracer", with_content: bool, call: Call, started: float) -> None:
    from opentelemetry.trace import SpanKind, StatusCode

    attributes: dict[str, str | int] = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": call.model,
        "gen_ai.usage.input_tokens": call.prompt_tokens,
        "gen_ai.usage.output_tokens": call.completion_tokens,
        "langsmith.span.kind": "llm",
        "itogi.task": call.task,
        "itogi.attempt": call.attempt,
        "itogi.stage": call.stage,
    }
    if with_content:
        attributes["gen_ai.prompt"] = json.dumps(call.request["messages"], ensure_ascii=False)
        attributes["gen_ai.completion"] = json.dumps(call.reply, ensure_ascii=False)
    span = tracer.start_span(
        f"chat {call.model}",
        kind=SpanKind.CLIENT,
        attributes=attributes,
        start_time=int(started * 1e9),
    )
    if call.fault:
        span.set_attribute("error.type", call.fault)
        span.set_status(StatusCode.ERROR)
    span.end()
