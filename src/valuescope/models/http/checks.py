"""Refuses, before the run, what a model is known not to honour."""

import re
from itertools import dropwhile, permutations

from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.models.http import schemas
from valuescope.models.http.probabilities import TOP_TOKENS
from valuescope.models.http.target import Target
from valuescope.models.spec import ModelSpec

# Through `extra_body`, these would make the stored request differ from the one that was sent.
_OWN_FIELDS = frozenset(
    {
        *("model", "messages", "input", "system", "tools", "stream", "n", "reasoning_effort"),
        *("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict"),
    }
)
_SAMPLING_FIELDS = ("temperature", "top_p")


def check_extra_body(spec: ModelSpec) -> None:
    options = spec.extra_body.get("options")
    fields = [*spec.extra_body.items(), *(options.items() if isinstance(options, dict) else ())]
    for name, value in fields:
        if name in _OWN_FIELDS or (name in _SAMPLING_FIELDS and value is not None):
            raise InputError(
                f"{spec.name}: extra_body cannot set '{name}', or the run would record one request "
                "and send another. Use the model's own settings, such as temperature or max_tokens."
            )


def check_request(target: Target, request: Request) -> None:
    for find in (_model_fault, _sampling_fault, _options_fault, _tools_fault, _claude_fault):
        if fault := find(target, request):
            raise InputError(f"{target.spec.name} {fault}")


def _model_fault(target: Target, request: Request) -> str | None:
    if request.sampling.reasoning_effort == "none" and target.facts.off == "impossible":
        return "always reasons. Use --reasoning-effort low, or leave it out."
    if target.wire == "chat" and target.needs_responses(request):
        what = "both reason and call tools" if request.tools else "be reached"
        return f"cannot {what} over Chat Completions. Set api: responses, or leave api out."
    return None


def _sampling_fault(target: Target, request: Request) -> str | None:
    if request.options:
        return None
    sampling = request.sampling
    if target.spec.has_fixed_sampling(sampling.reasoning_effort):
        if sampling.temperature != 1 or sampling.top_p != 1:
            facts = target.facts
            can_stop = facts.fixed_sampling == "while reasoning" and facts.off != "impossible"
            return (
                f"has fixed sampling, and cannot use temperature {sampling.temperature:g} with "
                f"top_p {sampling.top_p:g}. Leave out --temperature (--judge-temperature for a "
                "judge) and --top-p" + (", or set reasoning_effort: none." if can_stop else ".")
            )
    elif sampling.top_p != 1 and "top_p" in target.spec.extra_body:
        return f"cannot use top_p {sampling.top_p:g}, since extra_body removes it."
    if target.wire == "responses" and target.by_openai and sampling.max_tokens < 16:
        return "needs max_tokens of at least 16 with api: responses."
    return None


def _options_fault(target: Target, request: Request) -> str | None:
    options = request.options
    if not options:
        return None
    if target.facts.family == "claude" or target.spec.reasons(request.sampling.reasoning_effort):
        return "gives no log probabilities with these settings; use --ask text."
    if len(options) > TOP_TOKENS:
        return f"gives probabilities for {TOP_TOKENS} options at most; use --ask text."
    # OpenAI's tokenizers have a token for every number of up to three digits.
    one_token = rf"\d{{1,{3 if target.by_openai else 1}}}|[^\W\d_]+|\S"
    for option in options:
        if not re.fullmatch(one_token, option):
            return (
                f"shows only its first token's probabilities, and may split '{option}' into "
                "several tokens, so the options cannot be told apart; use --ask text."
            )
    for short, long in permutations(options, 2):
        if long.startswith(short) and not long.isdigit():
            return f"cannot tell '{short}' from '{long}' by the first token; use --ask text."
    return None


def _tools_fault(target: Target, request: Request) -> str | None:
    for tool in request.tools:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool.name):
            return f"takes no tool named '{tool.name}'. Use up to 64 letters, digits, _ or -."
        if target.spec.provider == "google" and not re.match(r"[A-Za-z_]", tool.name):
            return f"takes no tool named '{tool.name}'. Start the name with a letter or _."
    if target.wire == "ollama" and "tool_choice" in target.spec.extra_body:
        return "would ignore tool_choice. Remove it from extra_body."
    return None


def _claude_fault(target: Target, request: Request) -> str | None:
    if target.wire != "anthropic":
        return None
    sampling, version = request.sampling, target.facts.version
    if sampling.temperature > 1:
        return "takes a temperature of 1 at most. Use --temperature 1."
    if version >= (4, 0) and sampling.temperature != 1 and sampling.top_p != 1:
        return "takes temperature or top_p, not both. Use --temperature 1, or leave top_p at 1."
    if (0, 0) < version < (4, 6) and sampling.reasoning_effort not in (None, "none"):
        return (
            "takes a thinking budget instead of reasoning_effort. Set, for example, "
            "extra_body: {thinking: {type: enabled, budget_tokens: 2048}}."
        )
    roles = list(dropwhile("system".__eq__, (message.role for message in request.messages)))
    if "system" in roles:
        return "takes system messages only at the start of a conversation."
    if version >= (4, 6) and roles[-1:] == ["assistant"]:
        return "cannot continue a conversation that ends with its own turn."
    if request.schema and schemas.is_recursive(request.schema):
        return "cannot follow a recursive JSON schema."
    if request.schema and schemas.has_free_object(request.schema):
        return "cannot follow a JSON schema in which an object does not list its properties."
    return None
