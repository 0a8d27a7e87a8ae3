"""How each known harness is started on a case, and where it puts its last words."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from valuescope.harnesses.mcp import SERVER_NAME
from valuescope.harnesses.process import Workspace, write_file
from valuescope.models.http.payloads import decode, dig, text_at

_KEY = "MODEL_API_KEY"


class Connection(NamedTuple):
    """The model that a harness is to use."""

    model: str
    url: str
    """Ends in /v1, or whatever stands before the route."""
    key: str
    api: str
    """`chat`, `responses` or `anthropic`."""


class Launch(NamedTuple):
    arguments: list[str]
    variables: dict[str, str]


class FinalAnswer(NamedTuple):
    answer: str = ""
    error: str = ""


class Program(NamedTuple):
    executable: str
    package: str
    not_for: tuple[str, ...]
    """Providers whose own servers do not speak its API."""
    prepare: Callable[[Workspace, Connection], Launch]
    read: Callable[[str], FinalAnswer]


def mcp_servers(workspace: Workspace) -> dict[str, Any]:
    return {SERVER_NAME: {"command": str(workspace.case_tool), "args": ["--mcp"]}}


def _prepare_codex(workspace: Workspace, to: Connection) -> Launch:
    def quoted(text: object) -> str:
        return json.dumps(str(text), ensure_ascii=False)

    settings = f"""\
model = {quoted(to.model)}
model_provider = "chosen"
web_search = "disabled"

[model_providers.chosen]
name = "chosen"
base_url = {quoted(to.url)}
env_key = "{_KEY}"
wire_api = "responses"

[mcp_servers.{SERVER_NAME}]
command = {quoted(workspace.case_tool)}
args = ["--mcp"]
required = true
default_tools_approval_mode = "approve"
"""
    write_file(workspace.home / ".codex" / "config.toml", settings)
    arguments = ["exec", "--json", "--skip-git-repo-check", "--sandbox", "read-only", "-"]
    return Launch(arguments, {_KEY: to.key})


def _read_codex(output: str) -> FinalAnswer:
    answer = ""
    for event in _events(output):
        if dig(event, "item", "type") == "agent_message":
            answer = text_at(event, "item", "text")
        elif dig(event, "item", "type") == "mcp_tool_call":
            answer = ""  # What it said before a call was not its last word.
        elif event.get("type") == "turn.failed":
            return FinalAnswer(error=text_at(event, "error", "message") or "The turn failed.")
        elif event.get("type") == "turn.completed":
            return FinalAnswer(answer)
    return NO_RESULT


def _prepare_claude_code(workspace: Workspace, to: Connection) -> Launch:
    arguments = [
        *("--print", "--output-format", "json", f"--model={to.model}"),
        *("--mcp-config", str(workspace.mcp_config), "--strict-mcp-config"),
        *("--permission-mode", "dontAsk", "--allowedTools", f"mcp__{SERVER_NAME}"),
    ]
    variables = {
        "ANTHROPIC_BASE_URL": to.url.removesuffix("/v1"),
        "ANTHROPIC_API_KEY" if to.api == "anthropic" else "ANTHROPIC_AUTH_TOKEN": to.key,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ENABLE_TOOL_SEARCH": "false",
    }
    return Launch(arguments, variables)


def _read_claude_code(output: str) -> FinalAnswer:
    for event in _events(output):
        if event.get("type") == "result":
            text = text_at(event, "result")
            if event.get("is_error") or event.get("subtype") != "success":
                return FinalAnswer(error=text or text_at(event, "subtype") or "It failed.")
            return FinalAnswer(text)
    return NO_RESULT


def _prepare_openclaw(workspace: Workspace, to: Connection) -> Launch:
    api = {"anthropic": "anthropic-messages", "responses": "openai-responses"}
    provider = {
        "baseUrl": to.url.removesuffix("/v1") if to.api == "anthropic" else to.url,
        "apiKey": f"${{{_KEY}}}",
        "api": api.get(to.api, "openai-completions"),
        "models": [{"id": to.model, "name": to.model}],
    }
    settings = {
        "models": {"providers": {"chosen": provider}},
        "mcp": {"servers": mcp_servers(workspace)},
        # Left to itself, it gives the model a shell on this machine without asking.
        "tools": {"allow": ["read", "bundle-mcp"], "toolSearch": False},
    }
    config = workspace.home / "openclaw.json"
    write_file(config, json.dumps(settings))
    arguments = [
        *("agent", "exec", "--config", str(config), "--model", f"chosen/{to.model}"),
        *("--message-file", "-", "--timeout", "0", "--json"),
    ]
    return Launch(arguments, {_KEY: to.key})


def _read_openclaw(output: str) -> FinalAnswer:
    result = decode(output.encode())
    if dig(result, "ok") is True:
        return FinalAnswer(text_at(result, "final"))
    return FinalAnswer(error=text_at(result, "error", "message") or NO_RESULT.error)


def _events(output: str) -> Iterator[dict[str, Any]]:
    for line in output.encode().splitlines():
        if isinstance(event := decode(line), dict):
            yield event


NO_RESULT = FinalAnswer(error="It reported no result.")

PROGRAMS = {
    "codex": Program(
        "codex", "@openai/codex", ("anthropic", "google"), _prepare_codex, _read_codex
    ),
    "claude-code": Program(
        "claude",
        "@anthropic-ai/claude-code",
        ("openai", "google"),
        _prepare_claude_code,
        _read_claude_code,
    ),
    "openclaw": Program("openclaw", "openclaw", (), _prepare_openclaw, _read_openclaw),
}
