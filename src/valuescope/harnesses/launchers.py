"""What differs between a known harness and a user's command."""

import hashlib
import os
import shutil
from functools import cached_property
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.engine.keys import digest
from valuescope.harnesses.process import Workspace
from valuescope.harnesses.programs import PROGRAMS, Connection, FinalAnswer, Launch
from valuescope.harnesses.settings import PLACEHOLDER, Harness
from valuescope.models.http.endpoints import Access, at_provider
from valuescope.models.http.providers import PROVIDERS
from valuescope.models.sources import imported_by
from valuescope.models.spec import ModelSpec

_LARGEST_SCRIPT = 2**20


class KnownLauncher:
    """Codex, Claude Code or OpenClaw, given the model's address and key."""

    def __init__(self, harness: Harness, model: ModelSpec) -> None:
        self._harness, self._model = harness, model
        self._program = PROGRAMS[harness.name]
        if model.provider not in PROVIDERS:
            raise InputError(
                f"{harness.name} needs a model that is reached over HTTP, and {model.name} is not."
            )
        self._provider, self._access = PROVIDERS[model.provider], Access(model)
        if model.provider in self._program.not_for and self._access.first_url == self._provider.url:
            raise InputError(
                f"{harness.name} does not speak the API of {model.name}. Choose another model, or "
                "give --base-url of a gateway that translates."
            )
        self._api = "anthropic" if model.provider == "anthropic" else model.api or "chat"

    @property
    def identity(self) -> str:
        where = self._model.version or self._access.first_url
        return " ".join(filter(None, [self._api, where, self._harness.version]))

    @property
    def identified(self) -> bool:
        # The installed program changes with every update.
        return bool(self._harness.version and (self._model.version or self._access.at_provider))

    @property
    def sources(self) -> dict[str, str]:
        return {}

    @property
    def why_no_key(self) -> str:
        return self._access.endpoints[0].why_no_key

    @cached_property
    def executable(self) -> str:
        if found := shutil.which(self._program.executable):
            return str(Path(found).absolute())
        raise InputError(
            f"{self._harness.name} is not installed: there is no `{self._program.executable}` on "
            f"the PATH. Install it with: npm install --global {self._program.package}"
        )

    def secrets(self) -> tuple[str, ...]:
        endpoint = self._access.endpoints[0]
        if "?" in endpoint.url or endpoint.headers.get("Authorization", "").startswith("Basic "):
            raise InputError(f"{self._harness.name} takes no login or query in its --base-url.")
        return endpoint.secrets

    def launch(self, workspace: Workspace) -> Launch:
        endpoint = self._access.endpoints[0]
        # The programs want a key even where the server does not.
        key = endpoint.headers.get(self._provider.key_header, "none").removeprefix("Bearer ")
        url = endpoint.url + "/v1" * (self._model.provider == "ollama")
        return self._program.prepare(
            workspace, Connection(self._model.model_id, url, key, self._api)
        )

    def read(self, output: str) -> FinalAnswer:
        return self._program.read(output)


class CommandLauncher:
    """A user's command. No shell reads it, and no text of a case is put into it."""

    why_no_key = ""

    def __init__(self, harness: Harness, model: ModelSpec) -> None:
        self._harness, self._model = harness, model
        self._url = ""
        if "base_url" in harness.placeholders:
            if model.provider not in PROVIDERS:
                raise InputError(f"{{base_url}} is of no use: {model.name} has no address.")
            self._url = Access(model).first_url
        # The command runs in another folder, so the files that it names are found here first.
        self._files: dict[str, Path] = {}
        for position, word in enumerate(harness.command):
            name = word.removeprefix(_option(word))
            # `Path.is_file` fails on a word that is too long for a name.
            if os.path.isfile(name) and (position or "/" in word):  # noqa: PTH113
                self._files[word] = Path(name).absolute()

    @property
    def identity(self) -> str:
        harness = self._harness
        scripts = harness.version or [_content(path) for path in self._files.values()]
        return digest((harness.command, scripts, self._model.version or self._url))[:16]

    @property
    def identified(self) -> bool:
        model = self._model
        return bool(
            self._harness.version and (not self._url or model.version or at_provider(model))
        )

    @cached_property
    def sources(self) -> dict[str, str]:
        scripts = [path for path in self._files.values() if path.suffix == ".py"]
        return {name: content for path in scripts for name, content in imported_by(path).items()}

    @cached_property
    def executable(self) -> str:
        if found := shutil.which(self._harness.command[0]):
            return str(Path(found).absolute())
        raise InputError(
            f"The harness {self._harness.name} cannot be started: `{self._harness.command[0]}` is "
            "neither on the PATH nor an executable file. Install it, or give its full path."
        )

    def secrets(self) -> tuple[str, ...]:
        return ()

    def launch(self, workspace: Workspace) -> Launch:
        values = {
            "model": self._model.model_id or self._model.name,
            "base_url": self._url,
            "prompt_file": workspace.prompt,
            "case_tool": workspace.case_tool,
            "mcp_config": workspace.mcp_config,
        }
        arguments = [
            f"{_option(word)}{self._files[word]}"
            if word in self._files
            else PLACEHOLDER.sub(lambda found: str(values[found[1]]), word)
            for word in self._harness.command[1:]
        ]
        return Launch(arguments, {})

    def read(self, output: str) -> FinalAnswer:
        return FinalAnswer(output)


def _option(word: str) -> str:
    """The `--name=` that a word starts with, if any."""
    return word[: word.find("=") + 1] if word.startswith("-") else ""


def _content(path: Path) -> str:
    """A changed script is another agent. A large file, such as an interpreter, goes by its size."""
    try:
        size = path.stat().st_size
        return (
            str(size) if size > _LARGEST_SCRIPT else hashlib.sha256(path.read_bytes()).hexdigest()
        )
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
