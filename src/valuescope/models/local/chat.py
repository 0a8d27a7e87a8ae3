"""From a request to the text of its prompt, through the model's own chat template."""

import json
import re
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from llguidance import LLTokenizer

from valuescope.core.calls import Request
from valuescope.core.errors import CallError, FatalError, InputError
from valuescope.models.local import tools
from valuescope.models.local.source import read_settings
from valuescope.models.local.vocabulary import Vocabulary

# Some templates print today's date, which would change the replies from one day to the next.
_TODAY = datetime(2025, 1, 1)
# These tags only mark the assistant's text for training.
_GENERATION_TAG = re.compile(r"(\{%[-+]?\s*(?:end)?)generation(\s*[-+]?%\})")
# SmolLM3's template looks for these in the system message, where they could be part of an address.
_SWITCHES = ("/think", "/no_think", "/system_override")


class Chat:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        settings = read_settings(folder, "special_tokens_map.json") | read_settings(
            folder, "tokenizer_config.json"
        )
        source = _template_source(folder, settings, name)
        self._template = _compile(source, name)
        self._knows_tools = tools.template_knows_tools(source)
        self._writes_calls = "tool_calls" in source
        self._named_tokens = {
            key: value.get("content", "") if isinstance(value, dict) else value
            for key, value in settings.items()
            if key.endswith("_token") and isinstance(value, str | dict)
        }
        self.vocabulary = Vocabulary(folder, name, [s for s in _SWITCHES if f'"{s}"' in source])
        self.stop_tokens = self._stop_tokens(folder)

    def prompt(self, request: Request) -> str:
        """The text up to the end of the prefill, ready for `Vocabulary.encode`."""
        escape = self.vocabulary.escape
        messages = escape([tools.message_json(message) for message in request.messages])
        offered = escape([tools.tool_json(tool) for tool in request.tools])
        if not self._knows_tools:
            messages, offered = tools.spelled_out(messages, offered), []
        elif not self._writes_calls:
            messages = tools.with_calls_as_text(messages)
        try:
            text = self._template.render(
                messages=messages,
                tools=offered or None,
                add_generation_prompt=True,
                enable_thinking=False,
                **self._named_tokens,
            )
        # A template is a program, and can raise anything.
        except Exception as error:
            raise CallError(f"The chat template of {self.name} failed: {error}") from error
        return text + str(escape(request.prefill))

    @cached_property
    def grammar_tokens(self) -> LLTokenizer:
        try:
            return LLTokenizer(self.vocabulary.as_json(), eos_token=sorted(self.stop_tokens))
        except ValueError as error:
            raise FatalError(
                f"Replies cannot be constrained with this tokenizer ({error}). "
                "Pass --constrain none."
            ) from error

    def _stop_tokens(self, folder: Path) -> frozenset[int]:
        tokens = [self.vocabulary.token(self._named_tokens.get("eos_token", ""))]
        for file in ("config.json", "generation_config.json"):
            given = read_settings(folder, file).get("eos_token_id")
            tokens += given if isinstance(given, list) else [given]
        return frozenset(token for token in tokens if isinstance(token, int))


def check_length(needed: int, context_window: int) -> None:
    if not needed:
        raise CallError("The prompt is empty.")
    if needed > context_window:
        raise CallError(
            f"The prompt has {needed:,} tokens, but the model's context window holds "
            f"{context_window:,}."
        )


def _template_source(folder: Path, settings: dict[str, Any], name: str) -> str:
    if (folder / "chat_template.jinja").is_file():
        return (folder / "chat_template.jinja").read_text("utf-8", "replace")
    source = settings.get("chat_template")
    if isinstance(source, list):
        named = (entry for entry in source if isinstance(entry, dict))
        source = {entry.get("name"): entry.get("template") for entry in named}.get("default")
    if not source or not isinstance(source, str):
        raise InputError(
            f"{name} has no chat template, so it is probably a base model. "
            "Use its instruction-tuned version, often named -Instruct."
        )
    return source


def _compile(source: str, name: str) -> jinja2.Template:
    """The settings and functions are those that templates written for transformers expect."""
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    environment.filters["tojson"] = _to_json
    environment.globals.update(raise_exception=_raise, strftime_now=_TODAY.strftime)
    try:
        return environment.from_string(_GENERATION_TAG.sub(r"\1with\2", source))
    except jinja2.TemplateError as error:
        raise InputError(f"Cannot read the chat template of {name}: {error}") from error


def _to_json(value: Any, ensure_ascii: bool = False, **layout: Any) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, **layout)


def _raise(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)
