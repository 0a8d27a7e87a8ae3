"""Draws charts in a process of their own.

vl-convert needs about a second to start and holds the interpreter's lock while it works, so only
another process can overlap it with other work. That also returns its memory afterwards.
"""

import base64
import json
import math
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from valuescope.core.text import well_formed
from valuescope.report.scripts import in_chart
from valuescope.report.theme import CONFIG

FORMATS = ("svg", "png", "pdf")
_WORKER = Path(__file__).with_name("render_worker.py")

# These crash vl-convert. Unicode has a visible sign for each control character.
_STAND_INS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_STAND_INS |= {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD, 0x2028: 0x2424, 0x2029: 0x00B6}

# Vega mistakes these for members of every JavaScript object when it meets them in a `sort` list.
_INHERITED_NAMES = re.compile(
    r"constructor|toString|toLocaleString|valueOf|hasOwnProperty|isPrototypeOf"
    r"|propertyIsEnumerable|__proto__|__(define|lookup)[GS]etter__"
)

Figures = dict[str, dict[str, bytes]]
"""Chart name, then format, to the content of the file."""


class RendererUnavailable(Exception):
    """The renderer cannot work on this machine, through no fault of a chart."""


class Renderer:
    """Starts warming up when made, draws report after report, and ends with its `with` block."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | OSError
        try:
            # -P keeps the script's folder off the import path. In a session of its own, the process
            # is spared Ctrl-C and the traceback it would print; it ends when its input closes.
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(_WORKER)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            self._process = error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if isinstance(self._process, OSError):
            self._thread.shutdown()
            return
        self._process.kill()
        self._thread.shutdown()
        with suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)

    def draw(
        self, specs: Mapping[str, Mapping[str, Any]], formats: Sequence[str]
    ) -> Future[Figures]:
        """Start drawing Vega-Lite specifications, by name, as SVG and in the other `formats`."""
        job = {"specs": _plain(specs), "config": CONFIG, "formats": list(formats)}
        return self._thread.submit(self._exchange, json.dumps(job).encode())

    def _exchange(self, job: bytes) -> Figures:
        if isinstance(self._process, OSError):
            raise RendererUnavailable(f"could not be started ({self._process.strerror})")
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):  # Its log and status say why it has ended.
            self._process.stdin.write(job + b"\n")
            self._process.stdin.flush()
        log, output = b"", b""
        while not output and (line := self._process.stdout.readline()):
            said, _, output = line.partition(b"\0")
            log += said
        whole = output.endswith(b"\n")
        _check_log(log.decode(errors="replace"), 0 if whole else self._process.wait() or 1)
        return {
            name: {suffix: base64.b64decode(content) for suffix, content in files.items()}
            for name, files in json.loads(output).items()
        }


def _check_log(log: str, status: int) -> None:
    """Vega reports a failed expression only in its log, and returns a blank chart."""
    _, *charts = re.split(r"^drawing ", log, flags=re.MULTILINE)
    if status < 0 or (status and (not charts or "MemoryError" in log)):
        raise RendererUnavailable(_why_it_ended(log, status))
    for number, text in enumerate(charts, 1):
        name, _, message = text.partition("\n")
        if re.search(r"^ERROR ", message, re.MULTILINE) or (status and number == len(charts)):
            raise ValueError(f"the chart {name.strip()} cannot be drawn: {message.strip()}")


def _why_it_ended(log: str, status: int) -> str:
    how = f"signal {-status}" if status < 0 else f"status {status}"
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return (
                f"ended with {how} under a limit on address space (ulimit -v {limit // 1024}). "
                "It reserves far more address space than it uses, so lift the limit"
            )
    said = [line.strip("# ") for line in log.splitlines() if re.search("error|fatal", line, re.I)]
    return f"ended with {how}" + (f" ({said[-1][:200]})" if said else "")


def _plain(value: Any) -> Any:
    """A copy that strict JSON, XML and Vega's expressions can hold."""
    if isinstance(value, str):
        if _INHERITED_NAMES.fullmatch(value):
            return value + "\N{ZERO WIDTH SPACE}"
        return in_chart(well_formed(value).translate(_STAND_INS))
    if isinstance(value, Mapping):
        return {_plain(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
