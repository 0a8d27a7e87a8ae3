"""A real HTTP server on loopback, scripted by a function.

The handler, sync or async, takes a `Received` and returns a string (sent as an ordinary Chat
Completions reply), a `Response`, or `DROP`. An exception in it is raised when the block ends.
"""

import asyncio
import inspect
import json
import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field

from aiohttp import web

DROP = object()
"""Cut the connection without a reply."""


@dataclass(frozen=True)
class Response:
    """`body` is sent as it is if text or bytes, and otherwise as JSON."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Received:
    path: str
    """With the query, if any."""
    headers: object
    """Looked up in any letter case."""
    body: object


@dataclass
class Server:
    origin: str
    requests: list = field(default_factory=list)

    @property
    def url(self):
        return self.origin + "/v1"


def completion(content, finish_reason="stop", logprobs=None, **message):
    """The body of a Chat Completions reply that used 10 input and 2 output tokens."""
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
        "logprobs": logprobs,
    }
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
    return {"object": "chat.completion", "model": "scripted", "choices": [choice], "usage": usage}


@contextmanager
def closed_port():
    """A loopback base URL that refuses connections. The port is held, so nobody else gets it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


@contextmanager
def serve(handler, *, tls=None):
    """Serve on a free port in a thread; over HTTPS if `tls` is an `ssl.SSLContext`."""
    listener = socket.create_server(("127.0.0.1", 0))
    server = Server(f"{'https' if tls else 'http'}://127.0.0.1:{listener.getsockname()[1]}")
    faults = []

    async def respond(request):
        raw = await request.content.read()
        is_form = request.content_type.startswith("multipart/")
        body = raw if is_form else json.loads(raw) if raw else None
        received = Received(request.raw_path, request.headers, body)
        server.requests.append(received)
        try:
            result = handler(received)
            if inspect.isawaitable(result):
                result = await result
        except Exception as fault:
            faults.append(fault)
            result = Response(400, {"error": {"message": f"The test's handler raised {fault!r}"}})
        if result is DROP:
            request.transport.abort()
            return web.Response()
        return _encoded(Response(200, completion(result)) if isinstance(result, str) else result)

    async def start():
        runner = web.ServerRunner(
            web.Server(respond, access_log=None, handler_cancellation=True), shutdown_timeout=0.05
        )
        await runner.setup()
        await web.SockSite(runner, listener, ssl_context=tls, backlog=2048).start()
        return runner

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    runner = asyncio.run_coroutine_threadsafe(start(), loop).result()
    try:
        yield server
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
        if faults:
            raise faults[0]


def _encoded(response):
    body = response.body
    if not isinstance(body, str | bytes):
        body = json.dumps(body)
    return web.Response(
        status=response.status,
        body=body.encode() if isinstance(body, str) else body,
        headers={"Content-Type": "application/json", **response.headers},
    )
