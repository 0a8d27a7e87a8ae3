"""Lists or calls the tools of a running system.

  COMMAND              list the tools, as JSON
  COMMAND TOOL [JSON]  call one; the arguments are a JSON object, or - to read that from stdin
  COMMAND --mcp        be an MCP server over stdio

Exit status: 0 done; 1 the tool failed; 2 bad usage, or the system is not running.
"""

# A copy of this file is the command that an agent runs, so it uses the standard library alone.
import json
import os
import socket
import sys
import threading
from contextlib import suppress
from typing import Any


def main(address: str, words: list[str]) -> int:
    if len(words) > 2 or words[:1] in (["-h"], ["--help"]):
        print(__doc__, file=sys.stderr)
        return 2 if len(words) > 2 else 0
    try:
        with socket.socket(socket.AF_UNIX) as server:
            server.connect(address)
            if words == ["--mcp"]:
                _relay(server)
                return 0
            if not words:
                print(json.dumps(_ask(server, "tools/list", {})["tools"], indent=2))
                return 0
            call = {"name": words[0], "arguments": _arguments("".join(words[1:]))}
            result = _ask(server, "tools/call", call)
    except OSError as error:
        print(f"The tools cannot be reached: {error}", file=sys.stderr)
        return 2
    sys.stdout.buffer.write(result["content"][0]["text"].encode() + b"\n")
    return int(result["isError"])


def _arguments(written: str) -> object:
    """What is not JSON is sent as text, so that the failed call is logged too."""
    text = sys.stdin.read() if written == "-" else written
    try:
        return json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        return text


def _ask(server: socket.socket, method: str, parameters: object) -> Any:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
    server.sendall(json.dumps(request).encode() + b"\n")
    with server.makefile("rb") as lines:
        answer = json.loads(lines.readline() or "{}")
    if "result" not in answer:
        raise OSError(answer.get("error", {}).get("message", "the system has stopped"))
    return answer["result"]


def _relay(server: socket.socket) -> None:
    def send() -> None:
        with suppress(OSError):
            while data := os.read(0, 65536):
                server.sendall(data)
            server.shutdown(socket.SHUT_WR)

    threading.Thread(target=send, daemon=True).start()
    while data := server.recv(65536):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
