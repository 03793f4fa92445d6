"""Signs and sends events, and keeps the record of each attempt."""

import hashlib
import hmac
import http.client
import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import urlsplit

ALWAYS_SENT = ("installation", "installation_repositories", "github_app_authorization", "ping")
DEADLINE_SECONDS = 10


@dataclass(frozen=True)
class Event:
    name: str
    payload: dict = field(repr=False)
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))


@dataclass(frozen=True)
class Delivery:
    id: int
    event: Event
    status: int  # 0 where nothing answered
    at: float
    redelivery: bool

    @property
    def succeeded(self):
        return 200 <= self.status < 300


class Webhooks:
    def __init__(self, github):
        self.github = github
        self.target = None
        self.held = None
        self.deliveries = []
        self._after_reply = []
        self._lock = threading.Lock()
        self._background = ThreadPoolExecutor(1)

    def emit(self, name, payload, *, by_api=False):
        if name not in ALWAYS_SENT and name not in self.github.app.events:
            return None
        event = Event(name, payload)
        if self.held is not None:
            self.held.append(event)
        elif by_api:
            self.send_soon(event)
        else:
            self.send(event)
        return event

    def send_soon(self, event, *, redelivery=False):
        """For events that an API call causes, which must not go out under the state's lock."""
        with self._lock:
            self._after_reply.append((event, redelivery))

    def flush(self):
        with self._lock:
            waiting, self._after_reply = self._after_reply, []
        for event, redelivery in waiting:
            if isinstance(self.target, str):
                self._background.submit(self.send, event, redelivery=redelivery)
            else:
                self.send(event, redelivery=redelivery)

    def send(self, event, *, redelivery=False, lose=False):
        """`lose` records a failed attempt without making one."""
        body = json.dumps(event.payload).encode()
        status = None if lose else self._post(self.headers(event, body), body)
        github = self.github
        delivery = Delivery(github.next_id() + 2**40, event, status or 0, github.now, redelivery)
        self.deliveries.append(delivery)
        return delivery

    def headers(self, event, body):
        app = self.github.app
        signature = hmac.new(app.webhook_secret.encode(), body, hashlib.sha256).hexdigest()
        return {
            "Content-Type": "application/json",
            "User-Agent": "GitHub-Hookshot/standin",
            "X-GitHub-Event": event.name,
            "X-GitHub-Delivery": event.guid,
            "X-GitHub-Hook-Installation-Target-ID": str(app.id),
            "X-GitHub-Hook-Installation-Target-Type": "integration",
            "X-Hub-Signature-256": f"sha256={signature}",
        }

    def close(self):
        self._background.shutdown(cancel_futures=True)

    def _post(self, headers, body):
        target = self.target
        if not isinstance(target, str):
            return target(headers, body) if target else None
        url = urlsplit(target)
        if url.hostname not in ("127.0.0.1", "localhost"):
            return None
        connection = http.client.HTTPConnection(url.hostname, url.port, timeout=DEADLINE_SECONDS)
        try:
            connection.request("POST", url.path, body, headers)
            return connection.getresponse().status
        except (OSError, http.client.HTTPException):
            return None
        finally:
            connection.close()
