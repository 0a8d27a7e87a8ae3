"""Where a model's files come from: a folder, or one commit of a Hugging Face repository."""

import hashlib
import json
import os
import threading
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from valuescope.core.errors import InputError

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"

SETTINGS_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
    "model.safetensors.index.json",
)
_SAMPLED_BYTES = 1 << 16


class Source(Protocol):
    name: str

    @property
    def revision(self) -> str:
        """Changes whenever the files do."""

    @property
    def home(self) -> Path:
        """The folder in our cache for what is derived from these files."""

    def fetch(self, files: list[str], stop: threading.Event) -> Path:
        """The folder that holds these files, as far as the model has them."""


class Folder:
    def __init__(self, path: Path, home: Path) -> None:
        self.path = path
        self.name = str(path)
        self.home = home

    @cached_property
    def revision(self) -> str:
        """Reading gigabytes would take too long, so a file counts by size, time and first bytes."""
        digest = hashlib.sha256()
        try:
            for file in sorted(self.path.iterdir()):
                if file.name in SETTINGS_FILES or file.suffix == ".safetensors":
                    with file.open("rb") as content:
                        status = os.fstat(content.fileno())
                        digest.update(
                            repr((file.name, status.st_size, status.st_mtime_ns)).encode()
                        )
                        digest.update(content.read(_SAMPLED_BYTES))
        except OSError as error:
            raise InputError(f"Cannot read the model in {self.path}: {error}") from error
        return digest.hexdigest()[:40]

    def fetch(self, files: list[str], stop: threading.Event) -> Path:
        return self.path


def read_settings(folder: Path, file: str) -> dict[str, Any]:
    """The JSON object in a model's file; empty if the model has no such file."""
    path = folder / file
    try:
        settings = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    if not isinstance(settings, dict):
        raise InputError(f"{path} should hold a JSON object.")
    return settings


def read_config(folder: Path, name: str) -> dict[str, Any]:
    config = read_settings(folder, "config.json")
    if not config:
        raise InputError(f"{name} has no config.json. Name a model in the transformers format.")
    return config


def fetch_weights(source: Source, settings: Path, stop: threading.Event) -> list[Path]:
    """The model's safetensors files, downloaded if need be."""
    index = read_settings(settings, "model.safetensors.index.json").get("weight_map")
    files = sorted(set(map(str, index.values()))) if isinstance(index, dict) else []
    files = files or ["model.safetensors"]
    if any(Path(file).name != file for file in files):
        raise InputError(f"The weight index of {source.name} names files outside its folder.")
    folder = source.fetch(files, stop)
    for file in files:
        if not (folder / file).is_file():
            raise InputError(f"{source.name} has no {file}. Only safetensors weights are read.")
    return [folder / file for file in files]
