"""`python/module:function`: a user's own function as a model."""

import asyncio
import contextvars
import hashlib
import importlib
import inspect
import logging
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import CallError, InputError, TransientError
from valuescope.core.text import well_formed
from valuescope.models.contract import as_dict, as_reply, injection_of, offered
from valuescope.models.hooks import Trace, tracing
from valuescope.models.http.secrets import redact
from valuescope.models.model import Capabilities, Model
from valuescope.models.sources import LoadedCode
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec

_OFFERED = {*SAMPLING_SETTINGS, "conversation", "seed", "options", "tools", "schema"}
_SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)S?$")

# Holding the function keeps its id from being reused.
_SOURCE_HASHES: dict[int, tuple[object, str]] = {}


class FunctionModel(Model):
    """Calls `function(messages)`, adding each keyword argument that the function declares."""

    concurrency = 8

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        self._code = LoadedCode(_module_name(spec), named=spec.function is None)
        self._code.watch()
        self._function, self._source = _find_function(spec)
        self._code.stop_watching()
        self._declared = _declared_arguments(self._function, spec)
        self.capabilities = Capabilities(
            tools="tools" in self._declared,
            schema="schema" in self._declared,
            probabilities="options" in self._declared,
            unmetered=spec.price is None,
        )

    @property
    def identity(self) -> str:
        if self.spec.version:
            return f"{self.spec.name}@{self.spec.version}"
        if self._source is None:
            raise InputError(
                f"{self.spec.name} has no source file, so a change to it would go unnoticed and "
                'old replies would be reused. Give it a version: {"name": ..., "version": "1"}.'
            )
        return f"{self.spec.name}@{_source_hash(self._function, self._source)}"

    @property
    def identified(self) -> bool:
        # Its replies also depend on files, settings and services that we cannot see.
        return bool(self.spec.version)

    def sources(self, earlier: Iterable[str] = ()) -> dict[str, str]:
        return self._code.hashes(earlier)

    async def start(self) -> None:
        if edited := self._code.edited():
            logging.getLogger("valuescope").warning(
                f"{' and '.join(edited)} changed after this process imported it, so "
                f"{self.spec.name} runs the earlier code. Reload it, or restart Python."
            )
        self._code.watch()

    async def close(self) -> None:
        self._code.stop_watching()

    def check(self, request: Request) -> None:
        super().check(request)
        for name in SAMPLING_SETTINGS:
            if getattr(self.spec, name) is not None and name not in self._declared:
                raise InputError(f"{name} is set, but {self.spec.name} has no such argument.")

    async def generate(self, request: Request) -> Reply:
        arguments = {k: v for k, v in offered(request).items() if k in self._declared}
        messages = [as_dict(message) for message in request.messages]
        injection = injection_of(request)
        trace = None if injection is None else Trace(injection)
        try:
            with tracing(trace):
                if inspect.iscoroutinefunction(self._function):
                    returned = self._function(messages, **arguments)
                else:
                    returned = await _in_thread(lambda: self._function(messages, **arguments))
                if inspect.isawaitable(returned):
                    returned = await returned
        except CallError:
            raise
        except (Exception, SystemExit) as error:
            kind = (
                TransientError if isinstance(error, ConnectionError | TimeoutError) else CallError
            )
            raise kind(_described(error)) from None
        if trace and isinstance(returned, str | Mapping):
            given = {"text": returned} if isinstance(returned, str) else returned
            returned = {**given, "nodes": list(trace.nodes)}
        return as_reply(returned, request, "function")


def open_model(spec: ModelSpec) -> Model:
    return FunctionModel(spec)


def _module_name(spec: ModelSpec) -> str:
    if spec.function is None:
        return spec.model_id.rpartition(":")[0]
    function = spec.function.func if isinstance(spec.function, partial) else spec.function
    return getattr(function, "__module__", None) or ""


def _find_function(spec: ModelSpec) -> tuple[Callable[..., Any], Path | None]:
    if spec.function is not None:
        return spec.function, None
    module_name, _, function_name = spec.model_id.rpartition(":")
    if not module_name or not function_name:
        raise InputError(f"Write {spec.name} as python/module:function, as in python/bot:reply.")
    # An installed command does not search the working folder by itself.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        importlib.invalidate_caches()
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"Cannot import {module_name} for {spec.name}: {_described(error)}"
        ) from error
    function = getattr(module, function_name, None)
    if not callable(function):
        raise InputError(f"The module {module_name} has no function called {function_name}.")
    source = Path(getattr(module, "__file__", None) or "")
    return function, source if source.is_file() else None


def _declared_arguments(function: Callable[..., Any], spec: ModelSpec) -> set[str]:
    try:
        signature = inspect.signature(function)
        declared = set(list(signature.parameters)[1:]) & _OFFERED
        signature.bind([], **dict.fromkeys(declared))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{spec.name} cannot be called ({error}). It must take the messages first, and may "
            f"also take {', '.join(sorted(_OFFERED))}."
        ) from None
    return declared


def _described(error: BaseException) -> str:
    """Without the keys in the environment, which a library's error may quote."""
    values = [value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)]
    keys = {key.strip() for value in values for key in value.split(",") if len(key.strip()) >= 8}
    return redact(well_formed(f"{type(error).__name__}: {error}"), keys)


def _source_hash(function: Callable[..., Any], source: Path) -> str:
    """Read once for each function: editing a file does not change the code already imported."""
    if id(function) not in _SOURCE_HASHES:
        digest = hashlib.sha256(source.read_bytes()).hexdigest()[:16]
        _SOURCE_HASHES[id(function)] = function, digest
    return _SOURCE_HASHES[id(function)][1]


async def _in_thread(work: Callable[[], object]) -> object:
    """Run in a daemon thread: a pool's threads would let a hung function block the exit."""
    result: Future[object] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except BaseException as error:
                # A future cannot carry StopIteration, and SystemExit would end the event loop.
                passable = isinstance(error, Exception) and not isinstance(error, StopIteration)
                result.set_exception(error if passable else RuntimeError(repr(error)))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return await asyncio.wrap_future(result)
