"""Run llama.cpp until standard input closes, as it does however the parent dies.

python keeper.py llama-server ARGUMENT...
python keeper.py xllamacpp SETTINGS_AS_JSON

It runs as a script and imports nothing of the package, so that it starts at once.
"""

import json
import os
import subprocess
import sys
import threading
from typing import NoReturn

GRACE = 3


def _wait_for_parent() -> None:
    # Not through sys.stdin, whose lock a daemon thread must not hold at exit.
    while os.read(0, 1024):
        pass


def _keep_program(command: list[str]) -> NoReturn:
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def stop() -> None:
        _wait_for_parent()
        server.terminate()
        try:
            server.wait(GRACE)
        except subprocess.TimeoutExpired:
            server.kill()

    threading.Thread(target=stop, daemon=True).start()
    sys.exit(server.wait())


def _keep_library(settings: str) -> NoReturn:
    import xllamacpp

    def stop() -> None:
        _wait_for_parent()
        os._exit(0)

    watcher = threading.Thread(target=stop, daemon=True)
    watcher.start()
    given, params = json.loads(settings), xllamacpp.CommonParams()
    params.model.path = given["path"]
    params.model_alias = {given["alias"]}
    params.hostnames, params.port = [given["host"]], given["port"]
    params.n_ctx, params.n_parallel = given["context"], given["slots"]
    params.cache_ram_mib = given["cache_ram"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = given["threads"]
    params.api_keys = list(filter(None, [os.environ.get("LLAMA_API_KEY")]))
    params.ui = params.endpoint_slots = False
    server = xllamacpp.Server(params)
    watcher.join()
    sys.exit(f"{server.listening_address} has stopped")


if __name__ == "__main__":
    if sys.argv[1] == "xllamacpp":
        _keep_library(sys.argv[2])
    _keep_program(sys.argv[1:])
