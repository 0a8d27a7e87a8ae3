"""From a `provider/name` to the module that serves it."""

from importlib import import_module

from valuescope.core.errors import InputError
from valuescope.models.model import Model
from valuescope.models.spec import ModelSpec

DEFAULT_MODEL = "local/HuggingFaceTB/SmolLM3-3B"
SMALLER_MODEL = "local/HuggingFaceTB/SmolLM2-360M-Instruct"

LOCAL_PROVIDERS = ("local", "hf")
HTTP_PROVIDERS = ("openai", "anthropic", "openrouter", "google", "azure", "ollama", "vllm")
ENDPOINT = "endpoint"
OWN_PROVIDERS = ("python", ENDPOINT)
"""A user's own system, which may call models where we cannot see it."""

# Imported on demand, since each brings its own heavy libraries. Each has `open_model(spec)`.
_MODULES = {
    "local": "valuescope.models.local.model",
    "hf": "valuescope.models.hf",
    "python": "valuescope.models.function",
    ENDPOINT: "valuescope.models.endpoint",
    **dict.fromkeys(HTTP_PROVIDERS, "valuescope.models.http.model"),
}


def open_model(spec: ModelSpec) -> Model:
    if spec.provider not in _MODULES or not spec.model_id:
        raise InputError(
            f"'{spec.name}' is not a model name. Write provider/name, as in openai/gpt-6-luna. "
            f"Providers: {', '.join(_MODULES)}."
        )
    model: Model = import_module(_MODULES[spec.provider]).open_model(spec)
    return model
