"""An OpenAI-compatible server on loopback, whose answers a test chooses."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return json.dumps({"object": "chat.completion", "choices": [choice]}).encode()


def faithful(facts):
    return f"Worked on {facts['changes'][0]['title']}."


class ModelServer(ThreadingHTTPServer):
    """`write` gives a sentence for one project's facts.

    `fault` is a status, a body, "hang", "drip", "cut", or "newer": a model that, like OpenAI's
    newer ones, refuses `max_tokens`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.write = faithful
        self.fault = None
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self)
        fault = self.server.fault
        if fault == "hang":
            self.server.closing.wait()
            return
        facts = json.loads(self.sent["messages"][-1]["content"])
        written = json.dumps({part: self.server.write(each) for part, each in facts.items()})
        body = fault if isinstance(fault, bytes) else completion(written)
        if fault == "newer" and "max_tokens" in self.sent:
            error = {"message": "Use 'max_completion_tokens' instead.", "param": "max_tokens"}
            fault, body = 400, json.dumps({"error": error}).encode()
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.send_header("Content-Length", str(10**6 if fault in ("drip", "cut") else len(body)))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(body)
            while fault == "drip" and not self.server.closing.wait(0.01):
                self.wfile.write(b" ")

    def log_message(self, *_):
        pass
