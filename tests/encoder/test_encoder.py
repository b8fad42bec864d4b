import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from itogi import ModelError
from itogi.encoder.install import FILES, installed_encoder


@pytest.fixture
def refusing_hub():
    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.server.requests += 1
            self.send_error(403)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def run_minutes(example, hub, **variables):
    variables["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
    command = [sys.executable, "-m", "itogi", "minutes", example]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_a_failed_download_says_how_to_supply_a_folder(example, refusing_hub, tmp_path):
    folders = {"ITOGI_MODELS": str(tmp_path), "HF_HOME": str(tmp_path), "ITOGI_ENCODER": ""}
    result = run_minutes(example, refusing_hub, **folders)
    assert (result.returncode, result.stdout) == (1, "")
    assert "set ITOGI_ENCODER" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_once_installed_it_asks_the_hub_nothing(encoder, example, refusing_hub):
    assert run_minutes(example, refusing_hub).returncode == 0
    assert refusing_hub.requests == 0


def test_a_supplied_folder_must_be_whole_and_sound(tmp_path):
    models = tmp_path / "models"
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        installed_encoder(models, tmp_path)
    for name in FILES:
        (tmp_path / name).write_text("{}")
    with pytest.raises(ModelError, match="damaged"):
        installed_encoder(models, tmp_path)
    assert not [path for path in models.iterdir() if path.is_dir()]


def test_a_translation_is_nearer_than_another_subject(encoder):
    cat, translated, budget = encoder.encode(["Кошка спит", "The cat is asleep", "Бюджет вырос"])
    assert cat.vector @ translated.vector > 0.8
    assert cat.vector @ budget.vector < 0.3
