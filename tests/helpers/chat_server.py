"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class CutShort(str):
    """An answer that ran into the server's length limit."""


class Chat(BaseHTTPRequestHandler):
    """Answers with `server.reply(last turn)`: text, or a number for an HTTP error. It `refuses` some options."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "time": time.monotonic()})
        self.server.headers.append(self.headers)
        for option in self.server.refuses & request.keys():
            return self.send_json(400, {"error": {"message": f"Unsupported parameter: '{option}'.", "param": option}})
        reply = self.server.reply(request["messages"][-1]["content"]) if self.path == "/v1/chat/completions" else 404
        if isinstance(reply, int):
            return self.send_json(reply, {"error": {"message": self.server.explanation}})
        reason = "length" if isinstance(reply, CutShort) else "stop"
        choice = {"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": reason}
        self.send_json(200, {"object": "chat.completion", "choices": [choice]})

    def send_json(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        for name, value in self.server.extra_headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.headers = [], []
        server.reply, server.refuses, server.explanation, server.extra_headers = str.lower, set(), "No.", {}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with chat_server() as server:
        yield server
