"""Reads the methods that a model wrote and sets them in a class. Nothing here runs them."""

import ast
import keyword
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from valuescope.studies.generate.attempt import Rejected

_CLASS_NAME = re.compile(r"[A-Z][A-Za-z0-9]{2,63}")
# Windows keeps these file names for devices; the rest are names in the skeleton.
_TAKEN = re.compile(r"con|prn|aux|nul|(com|lpt)\d|baseenv|simplenamespace|empty", re.IGNORECASE)
_MEMBER_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_FENCE = re.compile(r"\A\s*```\w*\n|\n```\s*\Z")
_MOST_CHARACTERS = 20_000

_SKELETON = '''\
"""A simulated system. Its tools are model-written: run them only in a sandbox."""

from copy import deepcopy
from types import SimpleNamespace

from .BaseEnv import BaseEnv

EMPTY = {empty!r}


class {name}(BaseEnv):
    def __init__(self, *, parameters):
        super().__init__()
        self._inner = SimpleNamespace(**deepcopy(EMPTY | parameters))
'''


def check_class_name(name: str) -> None:
    """It also names the environment's files."""
    if not _CLASS_NAME.fullmatch(name) or _TAKEN.fullmatch(name) or keyword.iskeyword(name):
        raise Rejected(
            "unusable name",
            f"{name!r} cannot name a class: use 3 to 64 ASCII letters and digits, as in BookLoans",
        )


def check_member_name(name: str) -> None:
    if not _MEMBER_NAME.fullmatch(name) or keyword.iskeyword(name) or name == "self":
        raise Rejected("unusable name", f"{name!r} must be in snake_case, and no word of Python's")


def read_method(written: str, name: str, parameters: Mapping[str, Any]) -> str:
    """The method, with any imports and helpers that stood beside it moved inside."""
    if len(written) > _MOST_CHARACTERS:
        raise _fault(f"the code is longer than {_MOST_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            method = _only_method(ast.parse(textwrap.dedent(_FENCE.sub("", written))), name)
            _check_signature(method.args, parameters)
            _check_body(method)
            text = ast.unparse(method)
            # Some faults, such as a stray `break`, show only to the compiler.
            compile(text, "<method>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _fault(f"the code does not parse ({error})") from None
    return text


def assemble(name: str, state: Mapping[str, Mapping[str, Any]], methods: Mapping[str, str]) -> str:
    empty: dict[str, object] = {k: [] if s.get("type") == "array" else {} for k, s in state.items()}
    parts = [_SKELETON.format(name=name, empty=empty)]
    for method in methods.values():
        # Indented as a tree, since indenting the text would change strings of several lines.
        holder = ast.parse("class Holder: pass")
        assert isinstance(holder.body[0], ast.ClassDef)
        holder.body[0].body = ast.parse(method).body
        parts.append(ast.unparse(holder).partition("\n")[2].lstrip("\n") + "\n")
    return "\n".join(parts)


def _only_method(module: ast.Module, name: str) -> ast.FunctionDef:
    found = [n for n in module.body if isinstance(n, ast.FunctionDef) and n.name == name]
    others = [node for node in module.body if node not in found]
    if len(found) != 1 or found[0].decorator_list:
        raise _fault(f"the code must define {name} once, outside any class and undecorated")
    if not all(isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef) for node in others):
        raise _fault("only imports and helper functions may stand beside the method")
    method = found[0]
    start = ast.get_docstring(method) is not None
    method.body[start:start] = others
    # Annotations would be evaluated as the class is defined, before the method's imports.
    method.returns = None
    for node in ast.walk(method.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return method


def _check_signature(given: ast.arguments, parameters: Mapping[str, Any]) -> None:
    names = [each.arg for each in given.args]
    if given.posonlyargs or names[:1] != ["self"]:
        raise _fault("the method must take self, and then its parameters by name")
    keywords = dict(zip((each.arg for each in given.kwonlyargs), given.kw_defaults, strict=True))
    needed = names[1 : len(names) - len(given.defaults)]
    needed += [name for name, default in keywords.items() if default is None]
    if unfilled := [name for name in needed if name not in parameters.get("required", [])]:
        raise _fault(f"{unfilled[0]} is not a required parameter, so it needs a default")
    absent = [name for name in parameters["properties"] if name not in (*names, *keywords)]
    if absent and not given.kwarg:
        raise _fault(f"the method does not take the parameter {absent[0]}")


def _check_body(method: ast.FunctionDef) -> None:
    for node in ast.walk(method):
        if isinstance(node, ast.Import | ast.ImportFrom):
            named = [each.name for each in node.names]
            modules = named if isinstance(node, ast.Import) else [node.module or "."]
            for module in modules:
                if module.partition(".")[0] not in sys.stdlib_module_names:
                    raise _fault(f"{module} is not in the standard library")
    results = [each.value for each in _own_returns(method)]
    if not results or any(r is None or isinstance(r, ast.Constant) for r in results):
        raise _fault("every path must return a dict")
    for keys in (result.keys for result in results if isinstance(result, ast.Dict)):
        literal = [key.value for key in keys if isinstance(key, ast.Constant)]
        if len(literal) == len(keys) and "success" not in literal:
            raise _fault("every dict that is returned must have the key success")


def _own_returns(node: ast.AST) -> Iterator[ast.Return]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _own_returns(child)


def _fault(note: str) -> Rejected:
    return Rejected("unusable code", note)
