"""Start llama.cpp on loopback for a tier, and stop it."""

import asyncio
import importlib.util
import json
import logging
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from itogi.domain.errors import ModelError
from itogi.domain.extras import how_to_install
from itogi.llm.client import Client
from itogi.llm.faults import CallError
from itogi.llm.hardware import this_machine, usable_cores
from itogi.llm.tier import DEFAULT_CONTEXT, Tier

HOST = "127.0.0.1"
KEEPER = Path(__file__).with_name("keeper.py")
LIBRARY = "xllamacpp"
# llama.cpp's own default is 8 GiB.
PROMPT_CACHE_MIB = 1024
STARTING_POLL, STOPPING_TIMEOUT = 0.1, 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Running:
    url: str
    process: subprocess.Popen[bytes]


def runtime() -> str | None:
    """The program on PATH, which may be a GPU build, before the library of the `local` extra."""
    return shutil.which("llama-server") or (LIBRARY if importlib.util.find_spec(LIBRARY) else None)


def obstacle(tier: Tier, models: Path) -> ModelError | None:
    """What keeps us from serving the tier, hardware aside."""
    weights = tier.weights(models)
    if weights is None:
        return ModelError(f"Tier {tier.name} has no model", "Give it a gguf or a base_url")
    if not weights.is_file() and tier.gguf:
        return ModelError(f"There is no file {weights}", f"Correct the gguf of tier {tier.name}")
    if not weights.is_file():
        return ModelError(f"Tier {tier.name} is not pulled", f"Run `itogi models pull {tier.name}`")
    if runtime():
        return None
    remedy = f"{how_to_install('local')}, or put llama.cpp's llama-server on PATH"
    return ModelError("llama.cpp is not installed", remedy)


@asynccontextmanager
async def serving(tier: Tier, models: Path, port: int | None = None) -> AsyncIterator[Running]:
    """On a free port unless one is given. The server asks for the tier's key, if it has one."""
    if error := obstacle(tier, models):
        raise error
    if lack := this_machine().lack(tier):
        log.warning("Tier %s %s, so it may be slow or fail", tier.name, lack)
    log.info("Starting llama.cpp for tier %s", tier.name)
    port = _free_port(port)
    key = {"LLAMA_API_KEY": tier.api_key.get_secret_value()} if tier.api_key else {}
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [sys.executable, "-P", str(KEEPER), *_command(tier, models, port)],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            env=os.environ | key,
            start_new_session=True,  # Ctrl-C comes to us alone, and we stop it in good order
        )
        try:
            running = Running(f"http://{HOST}:{port}/v1", process)
            await _until_healthy(tier, running, output)
            yield running
        finally:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=STOPPING_TIMEOUT)  # closes its standard input
            process.kill()


def _command(tier: Tier, models: Path, port: int) -> list[str]:
    weights, program, slots = tier.weights(models), runtime(), tier.concurrency or 1
    assert weights and program
    context = (tier.context or DEFAULT_CONTEXT) * slots
    # Named after its file, the model cannot pass for another.
    alias = weights.stem.replace(",", " ")
    if program == LIBRARY:
        settings = {"path": str(weights), "alias": alias, "host": HOST, "port": port}
        sizes = {"context": context, "slots": slots, "cache_ram": PROMPT_CACHE_MIB}
        return [program, json.dumps(settings | sizes | {"threads": _threads()})]
    # Left alone, it counts cores that it may not use, and its threads then wait on each other.
    is_confined = usable_cores() < (os.cpu_count() or 1)
    return [
        program,
        *("--model", str(weights), "--alias", alias, "--host", HOST, "--port", str(port)),
        *("--ctx-size", str(context), "--parallel", str(slots)),
        *("--cache-ram", str(PROMPT_CACHE_MIB), "--jinja", "--no-slots"),
        *(("--threads", str(_threads())) if is_confined else ()),
        *tier.server_arguments,
    ]


def _threads() -> int:
    """One to a physical core, though a small virtual machine gains from all that it has."""
    return min(max(psutil.cpu_count(logical=False) or 0, 4), usable_cores())


def _free_port(wanted: int | None) -> int:
    try:
        with socket.create_server((HOST, wanted or 0)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise ModelError(f"Port {wanted} is not free", "Choose another --port") from error


async def _until_healthy(tier: Tier, running: Running, output: IO[bytes]) -> None:
    async with aclosing(Client(tier, running.url)) as client:
        with suppress(TimeoutError):
            async with asyncio.timeout(max(client.silence, 600)):
                while running.process.poll() is None:
                    with suppress(CallError):
                        if (await client.probe(f"{client.root}/health"))[0] == 200:
                            return
                    await asyncio.sleep(STARTING_POLL)
    output.seek(0)
    lines = output.read().decode(errors="replace").strip().splitlines() or ["no message"]
    telling = next((line for line in lines if "error" in line.lower()), lines[-1])
    raise ModelError(
        f"llama.cpp did not start for tier {tier.name} ({telling.strip()[:200]})",
        "Check the model's file, and the memory with `itogi doctor`",
    )
