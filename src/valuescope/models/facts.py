"""What hosted models do that their requests must allow for, by name.

As of 2026-12-31, from the providers' SDKs and migration guides. A later model is taken to be like
the newest of its family, and `valuescope check` finds where that is wrong.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

ROOM_TO_REASON = 8192
"""Tokens on top of a study's own limit, since reasoning counts against it."""

Version = tuple[int, int]


class Facts(NamedTuple):
    family: Literal["openai", "claude", "gemini", ""] = ""
    reasons: bool = False
    """Without being asked to."""
    off: Literal["disabled", "between_tools", "impossible"] = "disabled"
    """How `reasoning_effort: none` switches reasoning off."""
    fixed_sampling: Literal["never", "while reasoning", "always"] = "never"
    needs_responses: Literal["never", "for tools while reasoning", "always"] = "never"
    pays_to_cache: bool = False
    """OpenAI writes every long prompt to its cache, at a surcharge, unless told where to stop."""
    version: Version = (0, 0)


_GPT = Facts("openai", fixed_sampling="while reasoning")
_GPT_5 = _GPT._replace(reasons=True, off="impossible")
_GPT_5_4 = _GPT._replace(needs_responses="for tools while reasoning")
_GPT_5_6 = _GPT_5_4._replace(reasons=True, pays_to_cache=True)
_CLAUDE = Facts("claude", fixed_sampling="while reasoning")
_CLAUDE_5 = Facts("claude", reasons=True, fixed_sampling="always")
_GEMINI_3 = Facts("gemini", reasons=True, off="impossible")

# A row holds from its version on, for the names that it matches. The first that fits applies.
_TABLE: tuple[tuple[str, Version, Facts], ...] = (
    (r"gpt-.*-chat", (5, 1), _GPT_5),
    (r"gpt-.*-chat", (0, 0), Facts("openai")),
    (r"gpt-6-(sol|luna)|gpt-6\.1-terra", (6, 0), _GPT_5_6),
    (r"gpt-", (6, 0), _GPT_5_6._replace(off="impossible")),
    (r"gpt-.*-(pro|codex)", (5, 0), _GPT_5),
    (r"gpt-", (5, 6), _GPT_5_6),
    (r"gpt-", (5, 5), _GPT_5_4._replace(reasons=True)),
    (r"gpt-", (5, 4), _GPT_5_4),
    (r"gpt-", (5, 1), _GPT),
    (r"gpt-", (5, 0), _GPT_5),
    (r"(chat)?gpt-\d", (0, 0), Facts("openai")),
    (r"o[134](-|$)|gpt-(daybreak|rosalind)", (0, 0), _GPT_5),
    (r"claude-(fable|mythos)", (0, 0), _CLAUDE_5._replace(off="impossible")),
    (r"claude-opus", (5, 5), _CLAUDE_5._replace(off="impossible")),
    (r"claude-sonnet", (5, 5), _CLAUDE_5._replace(off="between_tools")),
    (r"claude-", (5, 0), _CLAUDE_5),
    (r"claude-", (4, 7), _CLAUDE._replace(fixed_sampling="always")),
    (r"claude-", (0, 0), _CLAUDE),
    # These accept a temperature and ignore it.
    (r"gemini-.*flash-lite", (3, 5), _GEMINI_3._replace(fixed_sampling="always")),
    (r"gemini-", (3, 6), _GEMINI_3._replace(fixed_sampling="always")),
    (r"gemini-", (3, 0), _GEMINI_3),
    (r"gemini-2\.5-pro", (2, 5), _GEMINI_3),
    (r"gemini-2\.5-flash(?!-lite)", (2, 5), Facts("gemini", reasons=True)),
)
_ONLY_RESPONSES = re.compile(r"-(pro|codex|cyber|rosalind|daybreak|law|healthcare|deep-research)\b")
# Two digits at most, so that neither a date nor Azure's "gpt-35-turbo" is read as a version.
_VERSION = re.compile(
    r"(?:gpt|gemini)-(\d)(?:\.(\d{1,2}))?|claude-(?:[a-z]+-)?(\d)(?:[-.](\d{1,2})(?!\d))?"
)
_HOSTS = ("openai", "azure", "anthropic", "openrouter", "google")


@lru_cache(maxsize=256)
def facts_of(name: str) -> Facts:
    """Of a `provider/name`. A model that someone serves themselves may be named after any other."""
    provider, _, model = name.lower().partition("/")
    if provider not in _HOSTS:
        return Facts()
    numbers = [int(part) for found in [_VERSION.search(model)] if found for part in found.groups(0)]
    version = (numbers[0] + numbers[2], numbers[1] + numbers[3]) if numbers else (0, 0)
    for pattern, since, facts in _TABLE:
        if version >= since and re.search(rf"(^|[/:.])({pattern})", model):
            if facts.family == "openai" and _ONLY_RESPONSES.search(model):
                facts = facts._replace(needs_responses="always")
            return facts._replace(version=version)
    return _CLAUDE if provider == "anthropic" else Facts()
