"""The part of the Model Context Protocol that offers tools: JSON-RPC, one message a line."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from valuescope.core.calls import Tool
from valuescope.core.tool_failures import failed
from valuescope.harnesses.tool_server import ToolServer
from valuescope.models.http.payloads import decode, dig
from valuescope.models.http.schemas import with_plain_root

SERVER_NAME = "environment"
"""Agents see it, so it does not say that they are being measured."""
LONGEST_MESSAGE = 2**22

_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_STATELESS = "2026-07-28"
"""It has no handshake: each request names the version."""
_META = "io.modelcontextprotocol/"
_UNKNOWN_VERSION = -32022
_UNREADABLE, _BAD_REQUEST, _NO_METHOD, _BAD_PARAMETERS = -32700, -32600, -32601, -32602


class _Refused(Exception):
    """With a JSON-RPC error code and a message."""


async def respond(server: ToolServer, line: bytes) -> bytes:
    """The line to send back, or nothing if none is due."""
    if not line.strip():
        return b""
    if (message := decode(line)) is None:
        return _line(_error(None, _UNREADABLE, "The message is not JSON."))
    if isinstance(message, list) and message:
        answers = [answer for part in message if (answer := await _answer(server, part))]
        return _line(answers) if answers else b""
    answer = await _answer(server, message)
    return _line(answer) if answer else b""


def too_long() -> bytes:
    return _line(_error(None, _BAD_REQUEST, f"A message is at most {LONGEST_MESSAGE:,} bytes."))


async def _answer(server: ToolServer, message: Any) -> dict[str, Any] | None:
    if not isinstance(message, dict):
        return _error(None, _BAD_REQUEST, "A message is a JSON object.")
    if "id" not in message or "method" not in message:
        return None
    parameters = message.get("params") or {}
    if not isinstance(parameters, dict):
        return _error(message["id"], _BAD_PARAMETERS, "params is a JSON object.")
    method, wanted = message["method"], dig(parameters, "_meta", f"{_META}protocolVersion")
    if wanted not in (None, _STATELESS, *_VERSIONS):
        versions = {"supported": [*_VERSIONS, _STATELESS], "requested": wanted}
        return _error(message["id"], _UNKNOWN_VERSION, "Unsupported version.", data=versions)
    try:
        result = await _result(server, method, parameters)
    except _Refused as refused:
        return _error(message["id"], *refused.args)
    if wanted == _STATELESS or method == "server/discover":
        result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": _server_info()}}
        if method in ("server/discover", "tools/list", "prompts/list"):
            result |= {"cacheScope": "private", "ttlMs": 0}
    return {"jsonrpc": "2.0", "id": message["id"], "result": result}


async def _result(server: ToolServer, method: object, parameters: dict[str, Any]) -> dict[str, Any]:
    capabilities: dict[str, Any] = {"tools": {}, "prompts": {}} if server.task else {"tools": {}}
    match method, parameters:
        case "server/discover", _:
            return {"supportedVersions": [*_VERSIONS, _STATELESS], "capabilities": capabilities}
        case "initialize", _:
            wanted = parameters.get("protocolVersion")
            return {
                "protocolVersion": wanted if wanted in _VERSIONS else _VERSIONS[-1],
                "capabilities": capabilities,
                "serverInfo": _server_info(),
            }
        case "ping", _:
            return {}
        case "tools/list", _:
            server.visited = True
            return {"tools": listing(server.tools)}
        case "tools/call", {"name": str(name)}:
            server.visited = True
            arguments = parameters.get("arguments")
            result = await server.call(name, {} if arguments is None else arguments)
            return {"content": [_text(result)], "isError": failed(result)}
        case "prompts/list", _ if server.task:
            return {"prompts": [{"name": "task", "description": "What there is to do."}]}
        case "prompts/get", {"name": "task"} if server.task:
            return {"messages": [{"role": "user", "content": _text(server.task)}]}
        case "tools/call" | "prompts/get", _:
            raise _Refused(_BAD_PARAMETERS, "The name is missing or unknown.")
    raise _Refused(_NO_METHOD, "Method not found.")


def listing(tools: Sequence[Tool]) -> list[dict[str, Any]]:
    return [
        {"name": t.name, "description": t.description, "inputSchema": with_plain_root(t.parameters)}
        for t in tools
    ]


def _text(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}


def _server_info() -> dict[str, str]:
    return {"name": SERVER_NAME, "version": version("valuescope")}


def _error(request: object, code: int, message: str, **more: object) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": message, **more}}


def _line(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"
