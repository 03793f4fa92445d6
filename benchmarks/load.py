"""Sends signed deliveries over many connections, and counts what a process spends on them."""

import asyncio
import json
import time
import uuid
from contextlib import suppress

import psutil

CONNECTIONS = 16


def deliver(port, github, events):
    """Each event gets a new GUID. Returns the status and the seconds of every answer."""
    waiting = [delivery(github, event) for event in reversed(events)]
    answers = []

    async def one_connection():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while waiting:
            began = time.perf_counter()
            status = await exchange(reader, writer, waiting.pop())
            answers.append((status, time.perf_counter() - began))
        writer.close()

    async def all_connections():
        await asyncio.gather(*(one_connection() for _ in range(CONNECTIONS)))

    asyncio.run(all_connections())
    return answers


async def exchange(reader, writer, request):
    """Sends a request and reads the whole answer. Returns its status."""
    writer.write(request)
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    return int(head.split()[1])


def cpu_seconds(process):
    """Of a process and all of its children, living or ended."""
    leader = psutil.Process(process.pid)
    total = 0.0
    for member in (leader, *leader.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def delivery(github, event):
    """The bytes of a signed request for this event, with a new GUID."""
    body = json.dumps(event.payload).encode()
    headers = github.webhooks.headers(event, body) | {
        "Host": "127.0.0.1",
        "X-GitHub-Delivery": uuid.uuid4(),
        "Content-Length": len(body),
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST /webhook HTTP/1.1\r\n{head}\r\n".encode() + body
