"""A Hugging Face repository, pinned to the commit that it had when it was first used."""

import io
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from valuescope.core.errors import InputError
from valuescope.core.folders import cache_folder
from valuescope.models.local.progress import Advance, Stopped, byte_progress, raise_if_stopped
from valuescope.models.local.source import Folder, Source

_REPOSITORY_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_QUIET_BYTES = 20_000_000
_TIMEOUT_SECONDS = 30


def find_source(model_id: str) -> Source:
    path = Path(os.path.expanduser(model_id))  # noqa: PTH111 (Path's version can raise)
    if os.path.isdir(path):  # noqa: PTH112
        return Folder(path.resolve(), cache_folder() / "models" / "folders")
    if not _REPOSITORY_ID.fullmatch(model_id):
        raise InputError(
            f"'{model_id}' is neither a folder nor a Hugging Face id such as "
            "HuggingFaceTB/SmolLM3-3B."
        )
    return Repository(model_id)


class Pin(msgspec.Struct, frozen=True):
    commit: str
    files: list[str]


class Repository:
    def __init__(self, name: str) -> None:
        self.name = name
        self.home = cache_folder() / "models" / name.replace("/", "--")

    @property
    def revision(self) -> str:
        return self._pin.commit

    @cached_property
    def _pin(self) -> Pin:
        path = self.home / "pin.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=Pin)
        except (OSError, msgspec.DecodeError):
            pin = self._look_up()
        try:
            self.home.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_bytes(msgspec.json.encode(pin))
            draft.replace(path)
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.home}: {error}. Set VALUESCOPE_CACHE to another folder."
            ) from error
        return pin

    def _look_up(self) -> Pin:
        import huggingface_hub as hub

        try:
            with self._explained():
                info = hub.HfApi().model_info(self.name, timeout=_TIMEOUT_SECONDS)
        except InputError:
            # A model that another program downloaded in full is usable without a network.
            config = hub.try_to_load_from_cache(self.name, "config.json")
            if not isinstance(config, str) or not any(Path(config).parent.glob("*.safetensors")):
                raise
            snapshot = Path(config).parent
            return Pin(snapshot.name, sorted(file.name for file in snapshot.iterdir()))
        return Pin(str(info.sha), [file.rfilename for file in info.siblings or []])

    def fetch(self, files: list[str], stop: threading.Event) -> Path:
        import huggingface_hub as hub
        from huggingface_hub import constants

        def cached(file: str) -> bool:
            found = hub.try_to_load_from_cache(self.name, file, revision=self.revision)
            return isinstance(found, str)

        missing = [file for file in files if file in self._pin.files and not cached(file)]
        with self._explained():
            for file in missing:
                raise_if_stopped(stop)
                self._download(file, stop)
        repository = "--".join(["models", *self.name.split("/")])
        return Path(constants.HF_HUB_CACHE, repository, "snapshots", self.revision)

    def _download(self, file: str, stop: threading.Event) -> None:
        import huggingface_hub as hub

        def download(advance: Advance) -> None:
            hub.hf_hub_download(
                self.name, file, revision=self.revision, tqdm_class=_reporting_to(advance)
            )

        size = 0
        if file.endswith(".safetensors"):
            url = hub.hf_hub_url(self.name, file, revision=self.revision)
            size = hub.get_hf_file_metadata(url, timeout=_TIMEOUT_SECONDS).size or 0
        if size < _QUIET_BYTES:
            download(lambda size: raise_if_stopped(stop))
            return
        with byte_progress(f"Downloading {self.name}/{file}", size, stop) as advance:
            download(advance)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from huggingface_hub import errors

        try:
            yield
        except Stopped:
            raise
        except errors.GatedRepoError as error:
            raise InputError(
                f"{self.name} is gated. Accept its terms on huggingface.co and set HF_TOKEN."
            ) from error
        # The hub client raises the errors of whichever HTTP library its version is built on.
        except Exception as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            if status in (401, 403, 404):
                raise InputError(
                    f"There is no folder {self.name}, and Hugging Face has no such model for you "
                    f"(HTTP {status}). Check the spelling; for a private model, set HF_TOKEN."
                ) from error
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise InputError(
                f"Cannot download {self.name}: {cause}\nThe first use needs a connection to "
                "Hugging Face and room on the disk. Try again, or name a folder with the model."
            ) from error


def _reporting_to(advance: Advance) -> Any:
    """The hub client reports progress only to a subclass of tqdm."""
    from huggingface_hub.utils.tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc, unused-ignore]
        def __init__(self, *args: Any, **settings: Any) -> None:
            super().__init__(*args, **{**settings, "file": io.StringIO()})  # type: ignore[no-untyped-call, unused-ignore]
            advance(settings.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            advance(int(n or 0))

    return Reporter
