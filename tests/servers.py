"""Real servers on free ports of loopback: Itogi's own, PostgreSQL and Temporal."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

API = "/api/v1"


def until(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Process:
    """A long-running `itogi` command, once it has said that it is ready."""

    def __init__(self, *arguments, **settings):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        own = {f"ITOGI_{name.upper()}": str(value) for name, value in settings.items()}
        line = [sys.executable, "-m", "itogi", *map(str, arguments)]
        self.process = subprocess.Popen(line, stderr=self._log, env=os.environ | own)
        try:
            until(lambda: "Ctrl-C" in self.log or self.process.poll() is not None)
            assert self.process.poll() is None, self.log
        except BaseException:
            self.kill()
            raise

    @property
    def log(self):
        return Path(self._log.name).read_text("utf-8")

    @property
    def url(self):
        return re.search(r"Open (\S+)", self.log)[1]

    def api(self):
        return Api(httpx2.Client(base_url=self.url, timeout=120, trust_env=False))

    def kill(self):
        self.process.kill()
        self.process.wait()


class Api:
    """The JSON API, where anything but success fails the test. `http` is the bare client."""

    def __init__(self, http):
        self.http = http

    def get(self, path, **query):
        return self._json(self.http.get(API + path, params=query))

    def post(self, path, **body):
        return self._json(self.http.post(API + path, json=body))

    def upload(self, *files, order='{"kind": "minutes"}'):
        named = [(one.name, one.read_bytes()) if isinstance(one, Path) else one for one in files]
        parts = [("files", one) for one in named]
        sent = self.http.post(f"{API}/jobs/files", files=parts, data={"order": order})
        return [job["id"] for job in self._json(sent)]

    def ended(self, key, seconds=120):
        until(lambda: self.get(f"/jobs/{key}")["state"] not in ("queued", "running"), seconds)
        return self.get(f"/jobs/{key}")

    def done(self, key, seconds=120):
        job = self.ended(key, seconds)
        assert job["state"] == "done", job
        return key

    def made(self, kind="minutes", **order):
        return self.done(self.post("/jobs", kind=kind, **order)["id"])

    def taken(self, *paths):
        return [self.done(self.upload(path)[0]) for path in paths]

    def _json(self, response):
        assert response.is_success, response.text
        return response.json()


def postgresql_folder():
    """Debian keeps the server's programs off PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


@contextmanager
def postgresql():
    """Its URL, without a database's name."""
    programs, port = postgresql_folder(), free_port()
    user = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, **user)
        quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **user}
        setup = [
            "-D",
            "data",
            "-U",
            "itogi",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run([programs / "initdb", *setup], check=True, **quiet)
        line = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with subprocess.Popen(line, **quiet) as server:
            try:
                probe = [programs / "pg_isready", "-h", "127.0.0.1", "-p", str(port), "-U", "itogi"]
                until(lambda: subprocess.run(probe, **quiet).returncode == 0)
                yield f"postgresql://itogi@127.0.0.1:{port}"
            finally:
                server.send_signal(3)  # at once, whoever is connected


def new_database(server):
    import psycopg

    name = f"test_{os.urandom(4).hex()}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"


@contextmanager
def temporal():
    """Its address."""
    port = free_port()
    line = [
        "temporal",
        "server",
        "start-dev",
        "--headless",
        "--ip",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    address, quiet = (
        f"127.0.0.1:{port}",
        {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL},
    )
    with subprocess.Popen(line, **quiet) as server:
        try:
            probe = [
                "temporal",
                "operator",
                "namespace",
                "describe",
                "-n",
                "default",
                "--address",
                address,
            ]
            until(lambda: subprocess.run(probe, **quiet).returncode == 0)
            yield address
        finally:
            with suppress(OSError):
                server.kill()
