"""Turns a model's files into a folder that the ONNX network loads, once."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from valuescope.core.errors import InputError
from valuescope.models.local.architecture import read_architecture
from valuescope.models.local.chat import Chat
from valuescope.models.local.progress import announce, byte_progress, raise_if_stopped
from valuescope.models.local.room import check_disk, check_memory
from valuescope.models.local.source import SETTINGS_FILES, Source, fetch_weights, read_config
from valuescope.models.local.weights import list_tensors


def ensure_converted(source: Source, folder: Path, stop: threading.Event) -> None:
    """`folder` gets its name in the last step, so if it exists, it is complete."""
    if folder.is_dir():
        return
    draft = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _locked(folder.with_name(f"{folder.name}.lock"), stop):
            if folder.is_dir():
                return
            try:
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                _convert(source, draft, stop)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise InputError(
            f"Cannot convert {source.name} into {folder.parent}: {error}. "
            "Make room there, or set VALUESCOPE_CACHE to another folder."
        ) from error


def _convert(source: Source, draft: Path, stop: threading.Event) -> None:
    from valuescope.models.local.graph import write_graph

    # Whatever rules the model out should do so before gigabytes are downloaded.
    settings = source.fetch(["config.json"], stop)
    shape = read_architecture(read_config(settings, source.name), source.name)
    source.fetch(list(SETTINGS_FILES), stop)
    Chat(settings, source.name)
    check_memory(shape, source.name)
    check_disk(shape, source.name, settings, draft)

    tensors = list_tensors(fetch_weights(source, settings, stop))
    unused = "lm_head.weight" if shape.tie_word_embeddings else "model.embed_tokens.weight"
    total = sum(tensor.size for name, tensor in tensors.items() if name != unused)
    with byte_progress(f"Converting {source.name}", total, stop) as advance:
        write_graph(shape, tensors, draft, advance)
    for file in SETTINGS_FILES:
        if (settings / file).is_file():
            shutil.copyfile(settings / file, draft / file)
    # A power cut must not leave the final name on files that never reached the disk.
    for path in draft.iterdir():
        with path.open("r+b") as written:
            os.fsync(written.fileno())


@contextmanager
def _locked(path: Path, stop: threading.Event) -> Iterator[None]:
    lock = FileLock(path)
    announced = False
    while not lock.is_locked:
        raise_if_stopped(stop)
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            if not announced:
                announce("Waiting for another run that is preparing the same model.")
            announced = True
    try:
        yield
    finally:
        lock.release()
