from contextlib import nullcontext

import pytest

from itogi.llm import hardware, local
from itogi.llm.discovery import is_same_model
from itogi.llm.faults import CallError
from itogi.llm.tier import Tier, is_local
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


@pytest.mark.parametrize(("loaded", "context"), [([], 12000), (OLLAMA["/api/ps"]["models"], 2048)])
def test_the_context_that_is_set_counts_unless_the_server_reports_less(
    server, configure, loaded, context
):
    server.routes |= OLLAMA | {"/api/ps": {"models": loaded}}
    configure("[defaults]\ncontext = 12000")
    assert served(server).context == context


@pytest.mark.parametrize(("version", "is_told"), [("0.9.6", True), ("0.31.2-rc1", False)])
def test_an_ollama_that_ignores_schemas_is_told_of(server, caplog, version, is_told):
    server.routes |= OLLAMA | {"/api/version": {"version": version}}
    served(server)
    assert ("ignores a schema" in caplog.text) is is_told


def test_a_llama_cpp_router_is_asked_about_the_model_itself(server):
    def props(request):
        if not request.path.endswith("?model=fake"):
            return {"role": "router", "default_generation_settings": {"n_ctx": 0}}
        server.routes["/v1/models"] = {"data": [{"id": "fake", "meta": {"size": 7, "n_params": 5}}]}
        return {"default_generation_settings": {"n_ctx": 2048}}

    server.routes["/props"] = props
    found = served(server)
    assert (found.context, found.parameters, found.identity) == (2048, 5, "fake 7")


def test_a_server_that_is_up_is_asked_each_thing_once_and_not_for_its_health(server, configure):
    server.routes["/v1/models"] = {"data": [{"id": name} for name in "abc"]}
    configure('[defaults]\nsmall_model = "b"\nagent_model = "c"')
    served(server, model="a")
    paths = [request.path for request in server.others]
    assert len(paths) == len(set(paths)) and "/health" not in paths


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


@pytest.mark.parametrize(("read", "is_cut"), [(1026, True), (2048, True), (1100, False)])
def test_ollamas_cut_is_seen_in_a_prompt_that_seemed_to_fit(server, read, is_cut):
    server.routes |= OLLAMA
    server.reply = [Say("All is well.", usage={"prompt_tokens": read, "completion_tokens": 4})]
    with pytest.raises(CallError, match="does not fit") if is_cut else nullcontext():
        ask(server, question("word " * 1500))


@pytest.mark.parametrize("meanwhile", [Http(503), {"data": [{"id": "loading", "meta": None}]}])
def test_a_tier_waits_for_a_server_that_is_loading(server, meanwhile):
    server.as_llama_cpp(16384, model="/models/Qwen3.5-4B-Q4_K_M.gguf")
    states, listing = [Http(503), Http(503)], server.routes["/v1/models"]
    server.routes["/health"] = lambda request: states.pop() if states else {"status": "ok"}
    server.routes["/v1/models"] = lambda request: meanwhile if states else listing
    assert served(server, tier="min").name == "Qwen3.5-4B-Q4_K_M"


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


@pytest.mark.parametrize(("quota", "threads"), [("150000 100000", ["2"]), ("max 100000", [])])
def test_llama_server_keeps_to_a_containers_cores(monkeypatch, saved, tmp_path, quota, threads):
    monkeypatch.setattr(hardware, "CONTAINER_QUOTA", saved(quota))
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(local, "runtime", lambda: "llama-server")
    command = local._command(Tier(name="own", file="own.gguf"), tmp_path, 0)
    assert [command[at + 1] for at, one in enumerate(command) if one == "--threads"] == threads
