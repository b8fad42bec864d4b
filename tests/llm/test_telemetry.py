import pytest

from itogi.llm.telemetry import REGISTRY
from tests.asking import ask, question
from tests.conftest import lacking
from tests.fake_server import Http


@pytest.fixture
def collector(new_server):
    try:
        import opentelemetry.sdk  # noqa: F401
    except ImportError:
        lacking("the telemetry extra is not installed")
    collector = new_server()
    collector.routes = {"/v1/traces": {}, "/otel/v1/traces": {}}
    return collector


def spans(request):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    (resource,) = ExportTraceServiceRequest.FromString(request.body).resource_spans
    return {span.name: span for span in resource.scope_spans[0].spans}


@pytest.mark.parametrize("with_content", [False, True])
def test_spans_hold_no_content_unless_asked(server, collector, monkeypatch, with_content):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url.removesuffix("/v1"))
    monkeypatch.setenv("ITOGI_TRACE_CONTENT", str(with_content))
    ask(server, question("The merger"))
    (export,) = collector.others
    found = spans(export)
    assert found["chat fake"].parent_span_id == found["test"].span_id
    assert (b"The merger" in export.body, b"Hello." in export.body) == (with_content, with_content)


def test_langsmith_needs_its_switch_as_well_as_its_key(server, collector, monkeypatch):
    monkeypatch.setenv("LANGSMITH_ENDPOINT", collector.url.removesuffix("/v1"))
    monkeypatch.setenv("LANGSMITH_API_KEY", "ls-key")
    ask(server)
    assert not collector.others
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    ask(server, question("Again"))
    (export,) = collector.others
    headers = {name.lower(): value for name, value in export.headers.items()}
    assert (export.path, headers["x-api-key"]) == ("/otel/v1/traces", "ls-key")


def test_metrics_count_latency_errors_and_rate_limits(new_server, tmp_path, monkeypatch):
    server = new_server("counted")
    server.reply = [Http(429), Http(500), "Hello."]
    monkeypatch.setenv("ITOGI_METRICS_FILE", str(tmp_path / "itogi.prom"))
    ask(server)

    def value(name, **labels):
        return REGISTRY.get_sample_value(f"itogi_llm_{name}", {"model": "counted"} | labels)

    assert value("call_seconds_count", task="test") == 3
    assert value("errors_total", fault="server_error") == value("rate_limits_total") == 1
    assert 'rate_limits_total{model="counted"} 1.0' in (tmp_path / "itogi.prom").read_text()
