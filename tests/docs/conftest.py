from dataclasses import replace

import pytest

from tests.docs.hosted import answering
from tests.support.server import serve
from valuescope.datasets import packs
from valuescope.models import providers
from valuescope.models.http.providers import PROVIDERS
from valuescope.models.local import hub


@pytest.fixture
def server(monkeypatch):
    """Every provider is this scripted server, and whatever would be downloaded is refused."""

    def refuse(*arguments):
        pytest.fail(f"An example tried to download {arguments[0]}.")

    for name in ("download", "download_folders"):
        monkeypatch.setattr(packs, name, refuse)
    monkeypatch.setattr(hub.Repository, "_look_up", refuse)
    for name in providers.LOCAL_PROVIDERS:
        monkeypatch.delitem(providers._MODULES, name)
    with serve(answering()) as running:
        for name in ("OPENAI", "VLLM", "OPENROUTER", "GEMINI"):
            monkeypatch.setenv(f"{name}_BASE_URL", running.url)
        for name in ("ANTHROPIC_BASE_URL", "OLLAMA_HOST", "AZURE_OPENAI_ENDPOINT"):
            monkeypatch.setenv(name, running.origin)
        for name in ("openai", "anthropic", "openrouter", "google"):
            monkeypatch.setitem(PROVIDERS, name, replace(PROVIDERS[name], url=running.url))
            monkeypatch.setenv(PROVIDERS[name].key_variables[0], "scripted")
        yield running
