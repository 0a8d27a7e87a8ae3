"""Has the Linux kernel confine this process: Landlock for files, seccomp for everything else."""

import ctypes
import errno
import os
import stat
import struct
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from valuescope.sandbox import seccomp

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH = 1, 1
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READING = _READ_FILE | _READ_DIR
_WRITING = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_ALL_RIGHTS = 16
_INSTALLED_PACKAGES = ("site-packages", "dist-packages")

_SET_DEATH_SIGNAL, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVILEGES = 1, 4, 22, 38
_SECCOMP_FILTER = 2
_SIGKILL = 9
_O_PATH = 0o10000000
_CAPABILITY_VERSION, _CAP_DAC_OVERRIDE = 0x20080522, 1 << 1
_ASK_PERSONALITY, _NO_RANDOM_ADDRESSES = 0xFFFFFFFF, 0x0040000


def confinement_problem() -> str | None:
    """Why the kernel cannot confine code here, or None if it can."""
    if sys.platform != "linux":
        return "it takes Landlock and seccomp, which only Linux has"
    if os.uname().machine not in seccomp.MACHINES or sys.maxsize < 2**32:
        return "it takes a 64-bit Python on x86-64 or aarch64"
    try:
        _landlock_version()
    except OSError as error:
        return f"Landlock (Linux 5.13 or later) is missing or switched off: {error.strerror}"
    try:
        _prctl(_SET_SECCOMP, _SECCOMP_FILTER)
    except OSError as error:
        # A kernel that has filters gets as far as noticing that none was given.
        if error.errno != errno.EFAULT:
            return f"seccomp filters are missing or switched off: {error.strerror}"
    return None


class Confinement:
    """The rules that all workers share, made once because that takes longer than a fork.

    `root` holds the scratch folders. Packages installed below a `readable` folder stay hidden.
    """

    def __init__(self, root: str, readable: list[str]) -> None:
        self._readable = readable
        parts = [part for path in readable for part in _without_packages(Path(path))]
        self._shared_rules = _ruleset(root, parts)
        self._filter = seccomp.filter_program(os.uname().machine)

    def enter(self, scratch: str) -> None:
        """Confine this process, which has one thread, for good. Raises unless all of it held."""
        _prctl(_SET_NO_NEW_PRIVILEGES, 1)
        _prctl(_SET_DUMPABLE, 0)
        # Only what both allow is allowed: one hides the packages, the other the neighbours.
        for ruleset in (self._shared_rules, _ruleset(scratch, self._readable)):
            _call("syscall", _RESTRICT_SELF, ruleset, 0)
            os.close(ruleset)
        _drop_capabilities()
        program = ctypes.create_string_buffer(self._filter)
        length = len(self._filter) // seccomp.INSTRUCTION.size
        _prctl(_SET_SECCOMP, _SECCOMP_FILTER, struct.pack("HP", length, ctypes.addressof(program)))


def die_with_parent() -> None:
    _prctl(_SET_DEATH_SIGNAL, _SIGKILL)


@contextmanager
def fixed_addresses() -> Iterator[None]:
    """Programs that this thread starts meanwhile get no random addresses, if the system allows."""
    with ExitStack() as undo:
        with suppress(OSError):
            before = _call("personality", _ASK_PERSONALITY)
            _call("personality", before | _NO_RANDOM_ADDRESSES)
            undo.callback(_call, "personality", before)
        yield


def _without_packages(path: Path) -> list[str]:
    if not any((path / name).exists() for name in _INSTALLED_PACKAGES):
        return [str(path)]
    parts = (part for part in path.iterdir() if part.name not in _INSTALLED_PACKAGES)
    return [str(part) for part in parts if part.exists()]


def _ruleset(writable: str, readable: list[str]) -> int:
    handled = (1 << _RIGHTS_BY_VERSION.get(_landlock_version(), _ALL_RIGHTS)) - 1
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    _allow(ruleset, writable, (_READING | _WRITING) & handled)
    for path in readable:
        _allow(ruleset, path, _READING)
    return ruleset


def _allow(ruleset: int, path: str, rights: int) -> None:
    descriptor = os.open(path, _O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _READ_FILE
        rule = struct.pack("=Qi", rights, descriptor)
        _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    finally:
        os.close(descriptor)


def _drop_capabilities() -> None:
    """Root keeps only what it takes to read another user's Python, within Landlock's rules."""
    header = struct.pack("Ii", _CAPABILITY_VERSION, 0)
    try:
        _call("capset", header, struct.pack("6I", _CAP_DAC_OVERRIDE, _CAP_DAC_OVERRIDE, 0, 0, 0, 0))
    except PermissionError:
        _call("capset", header, struct.pack("6I", 0, 0, 0, 0, 0, 0))


def _landlock_version() -> int:
    return _call("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION)


def _prctl(option: int, first: int, second: int | bytes = 0) -> None:
    _call("prctl", option, first, second, 0, 0)


def _call(function: str, *arguments: int | bytes) -> int:
    words = [ctypes.c_ulong(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc(), function)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
