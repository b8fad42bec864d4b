import pytest

from itogi.llm.discovery import is_same_model
from itogi.llm.faults import CallError
from itogi.llm.tier import is_local
from tests.asking import ask, question, with_gateway
from tests.fake_server import Http, Say

OLLAMA = {
    "/v1/models": {"data": [{"id": "fake:latest"}]},
    "/api/version": {"version": "0.40.0"},
    "/api/ps": {"models": [{"name": "fake:latest", "context_length": 2048}]},
}
LM_STUDIO = {"id": "fake", "max_context_length": 32768, "loaded_context_length": 6000}


def served(server, **options):
    return with_gateway(server, lambda gateway: gateway.open(), **options)[0].models["main"]


@pytest.mark.parametrize(
    ("routes", "kind", "context", "quirk"),
    [
        (
            {"/props": {"default_generation_settings": {"n_ctx": 3000}}},
            "llama.cpp",
            3000,
            {"chat_template_kwargs": {"enable_thinking": False}},
        ),
        (OLLAMA, "ollama", 2048, {"reasoning_effort": "none"}),
        (OLLAMA | {"/api/ps": {"models": []}}, "ollama", 4096, {}),
        ({"/api/v0/models": {"data": [LM_STUDIO]}}, "lm-studio", 6000, {}),
        ({"/v1/models": {"data": [{"id": "fake", "max_model_len": 9000}]}}, "vllm", 9000, {}),
        ({}, "other", 16384, {}),
    ],
)
def test_a_server_is_recognised_with_its_real_context(server, routes, kind, context, quirk):
    server.routes |= routes
    found = served(server, model="fake")
    assert (found.kind, found.context) == (kind, context)
    ask(server)
    assert quirk.items() <= server.requests[0].body.items()


@pytest.mark.parametrize(
    ("kind", "quirk"),
    [
        ("openrouter", {"plugins": [{"id": "context-compression", "enabled": False}]}),
        ("openai", {"max_completion_tokens": 100}),
    ],
)
def test_hosted_services_get_their_own_fields_and_no_other_servers(server, configure, kind, quirk):
    configure(f'[endpoint]\nbase_url = "{server.url}"\nserver = "{kind}"')
    ask(None)
    assert quirk.items() <= server.requests[0].body.items()
    assert not {"chat_template_kwargs", "reasoning_effort"} & server.requests[0].body.keys()


def test_llama_cpp_counts_the_prompt_and_one_too_long_is_never_sent(server):
    server.as_llama_cpp(context=1000)
    assert ask(server, question("достопримечательность " * 890)) == "Hello."
    with pytest.raises(CallError) as raised:
        ask(server, question("a " * 910))
    assert (raised.value.fault, len(server.requests)) == ("overflow", 1)


def test_a_prompt_that_the_server_cut_in_silence_is_an_overflow(server):
    server.reply = [Say("All is well.", usage={"prompt_tokens": 2050, "completion_tokens": 4})]
    with pytest.raises(CallError) as raised:
        ask(server, question("word " * 6000))
    assert raised.value.fault == "overflow"


def test_a_tier_waits_for_a_server_that_is_loading(server):
    server.as_llama_cpp(16384, model="/models/Qwen3.5-4B-Q4_K_M.gguf")
    states = iter([Http(503), Http(503)])
    server.routes["/health"] = lambda request: next(states, {"status": "ok"})
    assert served(server, tier="min").name == "Qwen3.5-4B-Q4_K_M"
    assert next(states, None) is None


def test_a_tier_refuses_a_server_with_another_model(server):
    server.as_llama_cpp(16384, model="/models/Qwen3.5-9B-Q4_K_M.gguf")
    with pytest.raises(CallError, match=r"Qwen3\.5-4B is wanted.*Qwen3\.5-9B"):
        ask(server, tier="min")
    assert not server.requests


def test_a_server_restarted_with_another_model_is_caught(server):
    server.as_llama_cpp(16384)
    server.reply = [Say("Hello.", model="another")]
    with pytest.raises(CallError, match="another model"):
        ask(server)


def test_a_tier_uses_a_server_that_already_has_its_model(new_server, monkeypatch):
    other, ours = new_server("Qwen3.5-9B-Q4_K_M"), new_server("Qwen3.5-4B-Q4_K_M")
    monkeypatch.setenv("ITOGI_PORTS", f"[{other.server_port}, {ours.server_port}]")
    assert ask(None, tier="min") == "Hello."
    assert ours.requests and not other.requests


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Qwen3.5-4B", True),
        ("C:\\models\\qwen3.5-4b-q8_0.gguf", True),
        ("unsloth/Qwen3.5-4B-GGUF:Q4_K_M", True),
        ("qwen3.5:4b", True),
        ("Qwen3.5-14B", False),
        ("Qwen3.5-0.4B", False),
        ("Qwen3-4B", False),
        ("/Qwen3.5-4B/llama.gguf", False),
    ],
)
def test_a_model_is_known_under_a_servers_name_for_it(name, expected):
    assert is_same_model("Qwen3.5-4B", name) is expected


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("localhost", True),
        ("[::1]", True),
        ("192.168.1.5", True),
        ("llama", True),
        ("llm.example.com", False),
    ],
)
def test_local_servers_are_told_from_hosted_ones(host, expected):
    assert is_local(f"http://{host}:8080/v1") is expected
