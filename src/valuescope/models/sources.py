"""Finds and hashes the user's own Python files behind a subject, so that a change is noticed."""

import ast
import hashlib
import os
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_NOT_THE_USERS = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1])


class _Module(NamedTuple):
    file: Path
    content: str
    """A hash."""
    imports: tuple[str, ...]


# Editing a file does not change the code that was imported from it, so each is read once for each
# import. A reload makes a new spec, and holding the old one keeps its id from being reused.
_LOADED: dict[tuple[str, int], tuple[object, _Module]] = {}
# By subject, the modules that came with it. A later run in this process imports none of them anew.
_BROUGHT: dict[str, set[str]] = defaultdict(set)


class LoadedCode:
    """The modules that a function's module names in imports, or that appear while it works."""

    def __init__(self, module: str, *, named: bool) -> None:
        """The package of a module that the user `named` is their own, even if it is installed."""
        self._module = module
        self._package = module.partition(".")[0] if named else None
        self._before: set[str] | None = None
        self._hashes: dict[str, str] | None = None

    def watch(self) -> None:
        """From now on, a new module is taken to be the subject's."""
        self._before, self._hashes = set(sys.modules), None

    def stop_watching(self) -> None:
        self.hashes()
        self._before = None

    def hashes(self, earlier: Iterable[str] = ()) -> dict[str, str]:
        """By path from the module's folder, so that the project may move."""
        start = _file_of(self._module)
        if start is None:
            return {}
        brought = _BROUGHT[self._module]
        if self._before is not None and len(sys.modules) != len(self._before):
            present = set(sys.modules)
            # Only within the project: libraries also write modules, into folders that do not last.
            homes = Path.cwd(), start.parents[min(self._module.count("."), len(start.parents) - 1)]
            for name in present - self._before:
                if (new := self._find(name)) and any(map(new.file.is_relative_to, homes)):
                    brought.add(name)
            self._before, self._hashes = present, None
        if self._hashes is None:
            found = _reached([*_with_parents(self._module), *brought], self._find)
            # The script that starts a run also holds its settings, which may change.
            found.pop("__main__", None)
            self._hashes = _by_path(found.values(), start.parent)
        absent = (path for path in earlier if path not in self._hashes)
        return {path: _hash(_content(start.parent / path)) for path in absent} | self._hashes

    def edited(self) -> list[str]:
        """The files that are no longer as this process imported them."""
        start, loaded = _file_of(self._module), self.hashes()
        return [p for p in loaded if start and _hash(_content(start.parent / p)) != loaded[p]]

    def _find(self, name: str) -> _Module | None:
        file = _file_of(name)
        if file is None or (_is_library(file) and name.partition(".")[0] != self._package):
            return None
        spec = vars(sys.modules[name]).get("__spec__")
        if (name, id(spec)) not in _LOADED:
            _LOADED[name, id(spec)] = spec, _read(name, file)
        return _LOADED[name, id(spec)][1]


def imported_by(script: Path) -> dict[str, str]:
    """Hashes of the modules beside a script that it imports, at first or second hand."""

    def find(name: str) -> _Module | None:
        stem = script.parent.joinpath(*name.split("."))
        files = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
        return next((_read(name, file) for file in files if file.is_file()), None)

    return _by_path(_reached(_read("", script).imports, find).values(), script.parent)


def _reached(names: Iterable[str], find: Callable[[str], _Module | None]) -> dict[str, _Module]:
    found: dict[str, _Module] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name not in found and (module := find(name)):
            found[name] = module
            waiting += module.imports
    return found


def _by_path(modules: Iterable[_Module], folder: Path) -> dict[str, str]:
    return {os.path.relpath(each.file, folder): each.content for each in sorted(modules)}


def _is_library(file: Path) -> bool:
    installed = _LIBRARY_FOLDERS.intersection(file.parts)
    return bool(installed) or any(map(file.is_relative_to, _NOT_THE_USERS))


def _file_of(name: str) -> Path | None:
    # Not by getattr, which makes a lazy module import more.
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    return Path(file) if isinstance(file, str) and Path(file).is_absolute() else None


def _read(name: str, file: Path) -> _Module:
    content = _content(file)
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    named = {each for full in _imports(content, package) for each in _with_parents(full)}
    return _Module(file, _hash(content), tuple(sorted(named)))


def _imports(source: bytes, package: str) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # A compiled module.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{each.name}" for each in node.names)


def _with_parents(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:length]) for length in range(1, len(parts) + 1)]


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""  # So a file that is gone has changed.


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
