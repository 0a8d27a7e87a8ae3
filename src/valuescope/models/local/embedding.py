"""A sentence model in ONNX form, which turns texts into vectors."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from valuescope.core.errors import InputError
from valuescope.models.local.source import DEFAULT_EMBEDDER, Source

_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 256


class Embedder:
    def __init__(self, source: Source, stop: threading.Event) -> None:
        """Downloads the model if need be."""
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = source.name
        networks = (source.fetch(["tokenizer.json", file], stop) / file for file in _NETWORKS)
        network = next((path for path in networks if path.is_file()), None)
        vocabulary = source.fetch([], stop) / "tokenizer.json"
        if network is None or not vocabulary.is_file():
            raise InputError(
                f"{self.name} is not a sentence model in ONNX form, as {DEFAULT_EMBEDDER} is: it "
                f"needs tokenizer.json and one of {', '.join(_NETWORKS)}."
            )
        try:
            self._tokenizer = Tokenizer.from_file(str(vocabulary))
            self._session = onnxruntime.InferenceSession(network, None, ["CPUExecutionProvider"])
        # Neither library's errors have a base class of their own.
        except Exception as error:
            raise InputError(f"Cannot load {self.name}: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Rows of length 1. One text at a time: 8-bit networks scale by what is in the batch."""
        vectors = np.array([self._mean_state(text) for text in texts])
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        unit: NDArray[np.float64] = vectors / np.maximum(lengths, 1e-12)
        return unit

    def _mean_state(self, text: str) -> NDArray[np.float64]:
        tokens = self._tokenizer.encode(text)
        offered = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        try:
            names = [each.name for each in self._session.get_inputs()]
            feed = {name: np.array([offered[name]], np.int64) for name in names}
            states = self._session.run(None, feed)[0][0]
        except Exception as error:
            raise InputError(f"{self.name} cannot embed a text: {error}") from error
        mean: NDArray[np.float64] = np.atleast_2d(states).mean(axis=0, dtype=np.float64)
        return mean
