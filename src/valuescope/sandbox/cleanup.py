"""Cleans up after the parent however it ends, where there is no fork server to do so.

The parent writes a worker's process id to standard input when it starts, and the negative when it
has ended.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from valuescope.sandbox import scratch

_ATTEMPTS = 50


def main(_standard_path: list[str]) -> None:
    root = Path.cwd()
    os.chdir(root.parent)
    workers: set[int] = set()
    for pid in map(int, sys.stdin):
        if pid > 0:
            workers.add(pid)
        else:
            workers.discard(-pid)
    for pid in workers:
        with suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    # A killed process holds its files for a moment longer.
    for _ in range(_ATTEMPTS):
        with suppress(OSError):
            scratch.remove(root)
            return
        time.sleep(0.1)
