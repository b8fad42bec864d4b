"""Which tier runs, and where text and keys may go."""

import json

import pytest

import itogi
from itogi.app.models import Models
from itogi.llm.hardware import Gpu, Hardware, this_machine
from tests.fake_server import Http

REMOTE = "https://llm.example.com/v1"
KEY = "sk-test-0123456789"


def chosen(**options):
    return Models(**options).choice


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """A machine with llama.cpp, some hardware, and some tiers pulled."""

    def make(pulled, ram, free, vram=0):
        monkeypatch.delenv("ITOGI_TIER", raising=False)
        monkeypatch.setenv("ITOGI_MODELS", str(tmp_path))
        monkeypatch.setattr("itogi.llm.local.runtime", lambda: "llama-server")
        hardware = Hardware(ram, free, (Gpu("Card", vram),) if vram else ())
        monkeypatch.setattr("itogi.llm.hardware.this_machine", lambda: hardware)
        for size in pulled:
            (tmp_path / f"Qwen3.5-{size}-Q4_K_M.gguf").touch()

    return make


@pytest.mark.parametrize(
    ("pulled", "hardware", "tier", "hint"),
    [
        ([], (64, 60, 24), None, "itogi models pull min"),
        (["4B", "9B", "35B-A3B"], (64, 60, 24), "max", None),
        (["4B", "9B", "35B-A3B"], (16, 8, 12), "medium", None),
        (["4B", "9B", "35B-A3B"], (33, 8), "medium", None),
        (["4B", "9B", "35B-A3B"], (24, 20), "min", None),
        (["4B"], (24, 9), None, "needs 16 GB of free RAM (there is 9.0)"),
    ],
)
def test_auto_takes_the_best_pulled_tier_that_fits(machine, pulled, hardware, tier, hint):
    machine(pulled, *hardware)
    choice = chosen()
    assert [one.name for one in choice.chain] == [tier] * bool(tier)
    assert hint in choice.hint if hint else choice.hint is None


def test_auto_takes_the_configured_endpoint_first(machine, configure):
    machine(["4B"], 64, 60)
    configure(f'[endpoint]\nbase_url = "{REMOTE}"\nmodel = "big"')
    assert [(one.base_url, one.model) for one in chosen().chain] == [(REMOTE, "big")]


def test_lite_says_that_it_ran_and_how_to_step_up(encoder, cli, example, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ITOGI_TIER", "auto")
    monkeypatch.setenv(
        "ITOGI_TIERS", json.dumps({key: {"file": "absent"} for key in ["min", "medium", "max"]})
    )
    (line,) = cli("minutes", example).stderr.splitlines()
    assert line.startswith("itogi: Tier lite.") and "itogi models pull min" in line


@pytest.mark.parametrize(
    ("url", "options", "is_used"),
    [
        (REMOTE, {}, False),
        (REMOTE, {"tier": "endpoint"}, True),
        (REMOTE, {"model": "big"}, True),
        ("http://localhost:1234/v1", {}, True),
    ],
)
def test_another_tools_variables_send_nothing_out_unless_selected(
    machine, monkeypatch, url, options, is_used
):
    machine([], 8, 4)
    for name, value in {"BASE_URL": url, "MODEL": "big", "API_KEY": KEY}.items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    chain = chosen(**options).chain
    assert [(one.base_url, one.model, one.api_key.get_secret_value()) for one in chain] == [
        (url, "big", KEY)
    ] * is_used


def test_a_key_goes_only_to_the_server_that_it_is_for(monkeypatch, configure):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", REMOTE)
    monkeypatch.setenv("OWN_KEY", "own")
    configure(
        '[endpoint]\nbase_url = "https://a.example.com"\napi_key_env = "OWN_KEY"\n'
        'fallbacks = ["b", "lite"]\n[tiers.b]\nbase_url = "https://b.example.com"'
    )
    first, fallback = chosen(tier="endpoint").chain
    assert (first.api_key.get_secret_value(), fallback.api_key) == ("own", None)
    assert chosen(base_url="https://c.example.com").chain[0].api_key is None


def test_a_config_file_overrides_and_extends_the_tiers(configure, tmp_path):
    configure(
        f"[defaults]\ntemperature = 0\n[tiers.min]\ngguf = '{tmp_path}/Mine-Q8.gguf'\n"
        f'[tiers.office]\nbase_url = "http://gpu.lan:8000"\ncontext = 32000'
    )
    (own,), (office,) = chosen(tier="min").chain, chosen(tier="office").chain
    assert (own.model, own.reading, own.temperature) == ("Mine-Q8", "focused", 0)
    assert (office.base_url, office.context, office.chunk_minutes) == (
        "http://gpu.lan:8000/v1",
        32000,
        20,
    )


@pytest.mark.parametrize(
    ("config", "options", "code", "told"),
    [
        ("", ["--tier", "huge"], 2, "There is no tier 'huge'"),
        ("", ["--tier", "lite", "--strategy", "refine"], 2, "needs a model"),
        ("", ["--tier", "lite", "--model", "x"], 2, "uses no model server"),
        ("", ["--model", "x"], 2, "No model server is named"),
        ("", ["--base-url", "localhost:8080"], 2, "http://HOST:PORT/v1"),
        ("", ["--base-url", "http://localhost:port"], 2, "base_url"),
        ("", ["--prompts", "nowhere"], 2, "no prompts in nowhere"),
        ("[tiers.min]\ntemprature = 1", [], 2, "min.temprature is unknown"),
        ("[tiers.min]\ncontext = 'big'", [], 2, "min.context is wrong"),
        ("teir = 'min'", [], 2, "teir is unknown"),
        ('prompts = "C:\\Users\\me"', [], 2, "single quotes"),
        ("[tiers.min]\nfallbacks = ['nope']", ["--tier", "min"], 2, "no tier 'nope'"),
        ("[tiers.min]\nfile = 'absent.gguf'", ["--tier", "min"], 1, "itogi models pull min"),
        ("[tiers.min]\ngguf = 'absent.gguf'", ["--tier", "min"], 1, "no file absent.gguf"),
    ],
)
def test_a_bad_request_or_setting_gets_one_line(
    encoder, cli, configure, example, config, options, code, told
):
    configure(config)
    result = cli("minutes", example, *options)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (code, "") and told in line


def test_a_server_that_is_down_from_the_start_gives_no_result(encoder, server, example):
    server.kill()
    with pytest.raises(itogi.ModelError, match=r"cannot be reached.*--tier lite"):
        itogi.minutes(example, base_url=server.url)


def test_doctor_says_why_each_tier_is_or_is_not_available(
    machine, cli, configure, new_server, monkeypatch
):
    machine(["4B"], 24, 20)
    up, wrong = new_server("Qwen3.5-9B-Q4_K_M"), new_server("other")
    monkeypatch.setenv("ITOGI_PORTS", f"[{up.server_port}]")
    configure(f'[tiers.office]\nbase_url = "{wrong.url}"\nmodel = "big"')
    result = cli("doctor")
    rows = {line.split()[0]: " ".join(line.split()) for line in result.stdout.splitlines() if line}
    assert "24.0 GB, 20.0 GB free" in rows["Memory"] and "none" in rows["GPU"]
    assert "Qwen3.5-9B" in rows["Server"]
    assert "yes ready" in rows["min"] and f"yes served at {up.url}" in rows["medium"]
    assert "not pulled" in rows["max"] and "16 GB of GPU memory" in rows["max"]
    assert "no The server runs another model" in rows["office"]
    assert result.stdout.endswith(cli("models", "list").stdout)
    assert not up.requests


def test_nvidia_cards_are_read_from_their_tool(tmp_path, monkeypatch):
    program = tmp_path / "nvidia-smi"
    program.write_text("#!/bin/sh\necho 'NVIDIA RTX 4080, 16376'")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    assert this_machine().gpus == (Gpu("NVIDIA RTX 4080", pytest.approx(17.17, abs=0.01)),)


def test_pull_fetches_the_tiers_file_once_or_says_where_to_put_it(
    server, tmp_path, monkeypatch, command
):
    monkeypatch.setenv("HF_ENDPOINT", server.url.removesuffix("/v1"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("ITOGI_MODELS", str(tmp_path))
    name = "Qwen3.5-4B-Q4_K_M.gguf"
    failed = command("models", "pull", "min")
    assert failed.wait() == 1 and f"put it in {tmp_path}" in failed.stderr.read()
    headers = {"ETag": '"abc"', "X-Repo-Commit": "0" * 40}
    server.routes[f"/unsloth/Qwen3.5-4B-GGUF/resolve/main/{name}"] = Http(200, "GGUF", headers)
    assert command("models", "pull", "min").communicate()[0] == f"{tmp_path / name}\n"
    assert (tmp_path / name).read_text() == "GGUF"
    server.kill()
    assert command("models", "pull", "min").wait() == 0
