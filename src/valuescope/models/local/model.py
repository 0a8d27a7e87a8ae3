"""`local/<hub id or folder>`: a Llama-family model on ONNX Runtime, with 8-bit weights."""

import threading
from functools import cached_property
from pathlib import Path

from valuescope.models.local.chat import Chat
from valuescope.models.local.progress import raise_if_stopped
from valuescope.models.local.step import Network
from valuescope.models.local.worker import PROMPT_VERSION, WorkerModel
from valuescope.models.model import Model
from valuescope.models.spec import ModelSpec

FORMAT = "onnx-int8-v2"
"""Names converted folders, and is part of the identity. Change it when the graph changes."""


class LocalModel(WorkerModel):
    concurrency = 32

    @property
    def identity(self) -> str:
        return f"local/{self.source.name}@{self.source.revision} {FORMAT} prompts-v{PROMPT_VERSION}"

    @cached_property
    def folder(self) -> Path:
        """Where the converted model is, or will be."""
        return self.source.home / f"{self.source.revision}-{FORMAT}"

    def load(self, stop: threading.Event) -> tuple[Chat, Network]:
        from valuescope.models.local.convert import ensure_converted
        from valuescope.models.local.network import OnnxNetwork

        ensure_converted(self.source, self.folder, stop)
        raise_if_stopped(stop)
        return Chat(self.folder, self.source.name), OnnxNetwork(self.folder, self.source.name)


def open_model(spec: ModelSpec) -> Model:
    return LocalModel(spec)
