"""Whether this machine has the disk and the memory for a model, before it is downloaded."""

import shutil
from collections import Counter
from pathlib import Path

import psutil

from valuescope.core.errors import InputError
from valuescope.models.local.architecture import Architecture
from valuescope.models.local.progress import announce
from valuescope.models.providers import SMALLER_MODEL

# The runtime, a pass's activations, and the keys and values of a usual run.
_WORKING_BYTES = 900_000_000
_QUIET_BYTES = 100_000_000
_ADVICE = f"For a smaller model, give --model {SMALLER_MODEL}."


def check_memory(shape: Architecture, name: str) -> None:
    """What is free can grow as other programs give way, so only the total refuses a model."""
    needed, memory = _loaded_bytes(shape) + _WORKING_BYTES, psutil.virtual_memory()
    if needed > memory.total:
        raise InputError(
            f"{name} needs about {_size(needed)} of memory, and this machine has "
            f"{_size(memory.total)}. {_ADVICE}"
        )
    if needed > memory.available:
        announce(
            f"{name} needs about {_size(needed)} of memory; {_size(memory.available)} is free."
        )


def check_disk(shape: Architecture, name: str, downloads: Path, converted: Path) -> None:
    """Says what the first use takes. Weights are taken to be published in 16 bits."""
    matrices = 1 if shape.tie_word_embeddings else 2
    present = sum(file.stat().st_size for file in downloads.glob("*.safetensors"))
    download = max(0, 2 * (shape.layer_weights + matrices * shape.vocabulary_weights) - present)
    own = _loaded_bytes(shape) + 4 * shape.vocabulary_weights
    needs = Counter[int]()
    for folder, size in ((downloads, download), (converted, own)):
        needs[folder.stat().st_dev] += size
    for folder, variable in ((converted, "VALUESCOPE_CACHE"), (downloads, "HF_HOME")):
        needed, free = needs[folder.stat().st_dev], shutil.disk_usage(folder).free
        if needed > free:
            raise InputError(
                f"{name} needs {_size(needed)} on the disk of {folder}, which has {_size(free)} "
                f"free. Make room, or set {variable} to a folder on another disk. {_ADVICE}"
            )
    if download > _QUIET_BYTES:
        announce(
            f"First use of {name}: downloading {_size(download)}, and converting it into "
            f"{_size(own)} more. It then runs in about "
            f"{_size(_loaded_bytes(shape) + _WORKING_BYTES)} of memory."
        )


def _loaded_bytes(shape: Architecture) -> int:
    return shape.layer_weights + 2 * shape.vocabulary_weights


def _size(count: int) -> str:
    return f"{count / 1e9:.1f} GB"
