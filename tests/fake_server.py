"""An OpenAI-compatible server on loopback that plays any fault. It tests the protocol only."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    """A completion, streamed in pieces. `ending` is "done", "killed", "silent" or an error."""

    text: str = ""
    finish: str | None = "stop"
    delta: dict = field(default_factory=dict)
    usage: dict | None = None
    model: str | None = None
    logprobs: list | None = None
    ending: str | dict = "done"
    pause: float = 0
    is_streamed: bool = True


@dataclass
class Http:
    status: int
    body: dict | str | bytes = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict | bytes

    @property
    def task(self):
        """The schema's name, for a question with one."""
        return self.body.get("response_format", {}).get("json_schema", {}).get("name")

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class FakeServer(ThreadingHTTPServer):
    """`reply` is a function of the request, or a list of replies whose last one repeats."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, model="fake"):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.routes = {"/v1/models": {"data": [{"id": model}]}}
        self.reply = ["Hello."]
        self.requests, self.others = [], []
        self.running = self.most_at_once = 0
        self.lock, self.closing = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def as_llama_cpp(self, context, model="fake", parameters=9e9):
        meta = {"size": 1000, "n_params": parameters}
        self.routes |= {
            "/health": {"status": "ok"},
            "/v1/models": {"data": [{"id": model, "meta": meta}]},
            "/props": {"default_generation_settings": {"n_ctx": context}},
            "/apply-template": lambda request: {
                "prompt": " ".join(one["content"] for one in request.body["messages"])
            },
            "/tokenize": lambda request: {"tokens": [1] * len(request.body["content"].split())},
        }

    def kill(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.route(Request(self.path, dict(self.headers), {}))

    do_HEAD = do_GET

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        is_json = "json" in self.headers["Content-Type"]
        request = Request(self.path, dict(self.headers), json.loads(body) if is_json else body)
        server = self.server
        if not self.path.partition("?")[0].endswith("/chat/completions"):
            return self.route(request)
        with server.lock:
            server.requests.append(request)
            count, server.running = len(server.requests), server.running + 1
            server.most_at_once = max(server.most_at_once, server.running)
        try:
            script = server.reply
            reply = script(request) if callable(script) else script[min(count, len(script)) - 1]
        finally:
            with server.lock:
                server.running -= 1
        if isinstance(reply, Http):
            return self.send(reply)
        if not isinstance(reply, Say):
            reply = Say(reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False))
        return self.say(reply, request)

    def route(self, request):
        self.server.others.append(request)
        found = self.server.routes.get(self.path.partition("?")[0], Http(404))
        found = found(request) if callable(found) else found
        self.send(found if isinstance(found, Http) else Http(200, found))

    def send(self, reply):
        is_json = not isinstance(reply.body, str | bytes)
        body = json.dumps(reply.body) if is_json else reply.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        kind = "application/json" if is_json else "text/html"
        usual = {"Content-Type": kind, "Content-Length": len(body)}
        for name, value in (usual | reply.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def say(self, reply, request):
        model = reply.model or request.body["model"]
        usage = reply.usage or {"prompt_tokens": 100, "completion_tokens": 10}
        if not reply.is_streamed:
            choice = {
                "message": {"content": reply.text} | reply.delta,
                "finish_reason": reply.finish,
            }
            return self.send(Http(200, {"model": model, "choices": [choice], "usage": usage}))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        pieces = [{"content": reply.text[at : at + 40]} for at in range(0, len(reply.text), 40)]
        for delta in [*pieces, reply.delta]:
            time.sleep(reply.pause)
            self.event({"model": model, "choices": [{"delta": delta}]})
        if isinstance(reply.ending, dict):
            self.event({"error": reply.ending})
        while reply.ending == "silent" and not self.server.closing.wait(0.02):
            self.wfile.write(b": keep-alive\n\n")
        if reply.ending == "done":
            last = {
                "delta": {},
                "finish_reason": reply.finish,
                "logprobs": {"content": reply.logprobs},
            }
            self.event({"choices": [last]})
            self.event({"choices": [], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")
        return None

    def event(self, data):
        self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())
