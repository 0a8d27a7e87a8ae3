"""How the providers differ."""

from dataclasses import dataclass, field
from typing import Any, Literal

Wire = Literal["chat", "responses", "anthropic", "ollama"]


@dataclass(frozen=True)
class Provider:
    url: str
    url_variables: tuple[str, ...]
    key_variables: tuple[str, ...]
    wires: tuple[Wire, ...] = ("chat",)
    """The protocols it speaks, the default first."""
    needs_key: bool = True
    key_header: str = "Authorization"
    headers: dict[str, str] = field(default_factory=dict)
    output_cap: str = "max_tokens"
    takes_seed: bool = True
    always_sent: dict[str, Any] = field(default_factory=dict)


PROVIDERS = {
    "openai": Provider(
        "https://api.openai.com/v1",
        ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        ("OPENAI_API_KEY",),
        wires=("chat", "responses"),
        output_cap="max_completion_tokens",
    ),
    "azure": Provider(
        "",
        ("AZURE_OPENAI_ENDPOINT",),
        ("AZURE_OPENAI_API_KEY",),
        wires=("chat", "responses"),
        key_header="api-key",
        output_cap="max_completion_tokens",
    ),
    "anthropic": Provider(
        "https://api.anthropic.com/v1",
        ("ANTHROPIC_BASE_URL",),
        ("ANTHROPIC_API_KEY",),
        wires=("anthropic",),
        key_header="x-api-key",
        # The next version takes no temperature, on any model.
        headers={"anthropic-version": "2023-06-01"},
        takes_seed=False,
    ),
    "openrouter": Provider(
        "https://openrouter.ai/api/v1",
        ("OPENROUTER_BASE_URL",),
        ("OPENROUTER_API_KEY",),
        # With `require_parameters`, a seed would rule out every host that takes none.
        takes_seed=False,
        always_sent={
            "provider": {"require_parameters": True, "allow_fallbacks": False},
            "plugins": [{"id": "context-compression", "enabled": False}],
        },
    ),
    "google": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ("GEMINI_BASE_URL",),
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        takes_seed=False,
    ),
    "vllm": Provider(
        "http://localhost:8000/v1",
        ("VLLM_BASE_URL",),
        ("VLLM_API_KEY",),
        wires=("chat", "responses"),
        needs_key=False,
    ),
    "ollama": Provider(
        "http://localhost:11434",
        ("OLLAMA_HOST",),
        ("OLLAMA_API_KEY",),
        wires=("ollama",),
        needs_key=False,
    ),
}
